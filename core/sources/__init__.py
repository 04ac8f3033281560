"""Where campaigns come from: files, the public catalogue and the organizer's own."""
