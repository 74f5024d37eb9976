"""The public import path of the emulated Create 2."""

from gridvac_hil.emulators.create2 import emulated_create2

__all__ = ["emulated_create2"]
