"""One run of a robot with wheels, driven by the firmware's own drivers."""
