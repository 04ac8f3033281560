"""Whether an idea is likely to pass the city's checks: its precedents, and an LLM's review. Saves nothing."""
