"""A board's own firmware, driving its simulated robot."""
