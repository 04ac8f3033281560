"""One interface to language models, and its two back ends."""
