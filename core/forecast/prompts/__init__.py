"""The forecasters that ask an LLM."""
