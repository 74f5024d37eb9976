"""The emulated parts of a robot, as their wires show them.

A constant that names no source is a plausible value for such a part. None was measured.
"""
