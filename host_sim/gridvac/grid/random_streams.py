"""Seeded random numbers for the simulator."""

from random import Random


def stream(seed: int, purpose: str) -> Random:
    """Each purpose draws from its own stream, so two agents on one seed meet the same room."""
    return Random(f"{seed}/{purpose}")
