"""Spreadsheets and delimited text, from bytes to campaigns."""
