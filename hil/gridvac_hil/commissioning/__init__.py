"""What `gridvac robot` does with a robot, on a port or simulated."""
