"""The grid world: where things start, the rules, the sensors and the measures."""
