"""The floor, the dock, the dirt, and a round body that moves among them.

A size that names no source is a plausible one for a robot like a Roomba. None was measured.
"""
