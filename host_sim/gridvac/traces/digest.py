# cython: boundscheck=False, wraparound=False, nonecheck=False, initializedcheck=False
"""The hash of a run's percepts and actions."""

import hashlib
from array import array

from gridvac_fw.agent import Percept

_CHARACTERS = 16
_BUFFER_WORDS = 2048


class Digest:
    """SHA-256 over two 64-bit words for each action, which hold the percept and the action.

    A field that can be ABSENT, which is -1, has one added so that it is never negative.
    """

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self._words = self._buffer = array("q", [0]) * _BUFFER_WORDS  # a C array when compiled
        self._count = 0

    def add_percept(self, robot: int, percept: Percept) -> None:
        if self._count == _BUFFER_WORDS:
            self._flush()
        self._words[self._count] = (percept.steps_left << 32) | (percept.battery + 1)
        # No constant here is over 32 bits, or Cython would work it all out in Python's integers.
        self._words[self._count + 1] = (
            (((8 if percept.partly_cleaned else 0) | (percept.edge + 1)) << 59)
            | ((percept.x + 1) << 48)
            | ((percept.y + 1) << 32)
            | ((percept.beacon + 1) << 16)
            | (robot << 12)
            | (percept.dirt << 8)
            | (percept.walls << 4)
            | (percept.blocked << 3)  # the three bits below are for the action
        )
        self._count += 2

    def add_action(self, action: int) -> None:
        self._words[self._count - 1] |= action

    def text(self) -> str:
        self._flush()
        return self._hash.hexdigest()[:_CHARACTERS]

    def _flush(self) -> None:
        self._hash.update(self._buffer[: self._count])
        self._count = 0
