"""A facilitator runs a simulation, and keeps it."""
