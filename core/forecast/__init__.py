"""Forecasters, and the intervals and funding chances that all of them share."""
