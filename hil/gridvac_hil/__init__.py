"""Targets behind a serial link: MicroPython's unix port, or a board."""

import re

from gridvac.errors import unknown
from gridvac.targets import Target
from gridvac_hil.board import BoardTarget
from gridvac_hil.unix_port import UnixPortTarget

__all__ = ["target"]

_PORT = re.compile(r".*[/\\].*|COM\d+", re.IGNORECASE)


def target(name: str) -> Target:
    """The target for "micropython", a serial port or a pyserial URL."""
    if name.lower() == UnixPortTarget.name:
        return UnixPortTarget()
    if _PORT.fullmatch(name):
        return BoardTarget(name)
    raise unknown("target", name, ["host", "micropython", "a port such as /dev/ttyACM0 or COM3"])
