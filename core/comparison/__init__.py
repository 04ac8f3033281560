"""An organizer compares models on a finished campaign, and keeps what they forecast."""
