"""Drivers. Each is handed a `Chip` (see interfaces.py), and touches no pin by itself.

A new kind of robot is a subclass of `Base`, which `factory.open_base` makes.
"""
