"""An organizer's forecast of a campaign that has not been voted on."""
