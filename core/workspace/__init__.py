"""All that is saved, and what a visitor may see of it. See docs/storage.md."""
