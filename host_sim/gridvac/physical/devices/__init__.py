"""The emulated parts of a robot, as their wires show them."""
