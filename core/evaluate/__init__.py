"""Metrics and backtests."""
