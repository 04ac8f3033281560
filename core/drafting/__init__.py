"""A resident's draft, forecast against the last cycle. Nothing here stores a draft."""
