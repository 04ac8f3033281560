"""An organizer brings a city's files, and looks after what is saved."""
