"""A primer: invented proposals with expected votes, which a strong LLM writes once for a city."""
