"""The connected parts of a floor. SciPy's `label` takes longer to import than a run takes."""

import re

import numpy as np
from numpy.typing import NDArray

_RUN = re.compile(b"\x01+")


def connected_part(floor: NDArray[np.bool_], place: tuple[int, int] | None) -> NDArray[np.bool_]:
    """What can be reached from `place`, or else the largest part."""
    padded, stride = np.pad(floor, 1).tobytes(), floor.shape[1] + 2
    rest = bytearray(padded)
    count = _flood_clear(
        rest, stride, (place[1] + 1) * stride + place[0] + 1 if place else rest.find(1)
    )
    if place is None and count < rest.count(1):
        rest = bytearray(padded)
        _flood_clear(rest, stride, _in_largest(padded, stride))
    elsewhere: NDArray[np.bool_] = np.frombuffer(rest, bool).reshape(-1, stride)
    return floor & ~elsewhere[1:-1, 1:-1]


def _in_largest(padded: bytes, stride: int) -> int:
    cells, start, best, most = bytearray(padded), 0, 0, 0
    while (start := cells.find(1, start)) >= 0:
        if (count := _flood_clear(cells, stride, start)) > most:
            best, most = start, count
    return best


def _flood_clear(cells: bytearray, stride: int, start: int) -> int:
    """Clears a part, a row's run of cells at a time, and counts it."""
    count, seeds = 0, [start]
    while seeds:
        if cells[seed := seeds.pop()]:
            first, end = cells.rfind(0, 0, seed) + 1, cells.find(0, seed)
            cells[first:end] = bytes(end - first)
            count += end - first
            for shift in (-stride, stride):
                seeds += [run.start() for run in _RUN.finditer(cells, first + shift, end + shift)]
    return count
