"""A cycle's submitted ideas, before the ballot. See docs/intake.md."""
