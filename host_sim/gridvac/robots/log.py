"""Reads the firmware's record of a run: its log in flash, and its reports to a simulator."""

import json
from typing import Any

from gridvac_fw.agent import Percept


def head_of(log: bytes | bytearray) -> dict[str, Any]:
    """`format`, `agent`, `briefing` and `steps`."""
    head: dict[str, Any] = json.loads(log.partition(b"\n")[0])
    return head


def decoded(flags: int, battery: int, beacon: int, steps_left: int) -> tuple[Percept, int]:
    """The percept and the action of one record."""
    percept = Percept()
    percept.blocked, percept.dirt = bool(flags & 8), flags >> 4
    percept.battery, percept.beacon, percept.steps_left = battery, beacon, steps_left
    return percept, flags & 7
