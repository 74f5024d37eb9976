"""Hardware in the loop: the serial link, the targets behind it, flashing and the bench."""

from gridvac_hil.targets.by_name import target

__all__ = ["target"]  # the entry point by which the simulator finds these targets
