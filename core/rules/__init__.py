"""Rules that turn votes into funded projects."""
