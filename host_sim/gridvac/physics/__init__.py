"""A robot with wheels in a continuous room, and its emulated devices."""
