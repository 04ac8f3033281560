"""Simulated electorates."""
