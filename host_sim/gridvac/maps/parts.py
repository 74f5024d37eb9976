"""The connected components of a floor, by scanline flood fill.

SciPy's `label` does the same, but takes longer to import than a run takes.
"""

import re

import numpy as np
from numpy.typing import NDArray

_RUN = re.compile(b"\x01+")


def connected_part(floor: NDArray[np.bool_], place: tuple[int, int] | None) -> NDArray[np.bool_]:
    """What can be reached from `place`, or else the largest part."""
    padded = np.pad(floor, 1).tobytes()
    stride = floor.shape[1] + 2
    rest = bytearray(padded)
    start = (place[1] + 1) * stride + place[0] + 1 if place else rest.find(1)
    count = _flood_clear(rest, stride, start)
    if place is None and count < rest.count(1):  # another part may be larger
        rest = bytearray(padded)
        _flood_clear(rest, stride, _in_largest(padded, stride))
    elsewhere: NDArray[np.bool_] = np.frombuffer(rest, bool).reshape(-1, stride)
    return floor & ~elsewhere[1:-1, 1:-1]


def _in_largest(padded: bytes, stride: int) -> int:
    """The index of a cell in the largest part."""
    cells = bytearray(padded)
    start = best = most = 0
    while (start := cells.find(1, start)) >= 0:
        if (count := _flood_clear(cells, stride, start)) > most:
            best, most = start, count
    return best


def _flood_clear(cells: bytearray, stride: int, start: int) -> int:
    """Clear the part that holds `start`, and return how many cells it had."""
    count, seeds = 0, [start]
    while seeds:
        if cells[seed := seeds.pop()]:
            first, end = cells.rfind(0, 0, seed) + 1, cells.find(0, seed)
            cells[first:end] = bytes(end - first)
            count += end - first
            for shift in (-stride, stride):
                seeds += [run.start() for run in _RUN.finditer(cells, first + shift, end + shift)]
    return count
