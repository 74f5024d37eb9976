"""Turns what a user gives as --target into a target behind a link."""

import re
from typing import TYPE_CHECKING

from gridvac.errors import unknown

if TYPE_CHECKING:
    from gridvac_hil.targets.link_target import LinkTarget

_PORT = re.compile(r".*[/\\].*|COM\d+|usb:.+", re.IGNORECASE)


def target(name: str) -> "LinkTarget":
    """The target for "micropython", "rp2040", a serial port, a pyserial URL or usb:SERIAL."""
    # Imported here because pytest loads this package, for the plugin, in every user's test run.
    if name.lower() == "micropython":
        from gridvac_hil.targets.unix_port import UnixPortTarget

        return UnixPortTarget()
    if name.lower() == "rp2040":
        from gridvac_hil.targets.rp2040 import Rp2040Target

        return Rp2040Target()
    if _PORT.fullmatch(name):
        from gridvac_hil.targets.board import BoardTarget

        return BoardTarget(name)
    known = ["host", "micropython", "rp2040", "a port such as /dev/ttyACM0 or COM3"]
    raise unknown("target", name, known)
