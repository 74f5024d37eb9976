"""The belief about where the dock is, from the beacon's noisy distances."""

from array import array

from gridvac_fw.agent import ABSENT, Briefing
from gridvac_fw.mapping.grid import TERRAIN, WALL, Grid
from gridvac_fw.mapping.odds import BIT, beacon_surprise, distance_tenths

_SPAN_CELLS = 14  # candidates lie this many pitches to each side
_MAX_PITCH_CELLS = 70
_DROPPED_AT = 14 * BIT  # more surprise than the best candidate has
_WALL_SURPRISE = 2 * BIT  # each time; in a map that may be wrong, not at once for good


class DockBelief:
    """Candidate cells on a lattice round the robot. When none is left, make a new belief."""

    def __init__(self, briefing: Briefing, x: int, y: int, reading: int) -> None:
        self._briefing = briefing
        reach_cells = (reading + briefing.beacon_sigma_tenths) // 10 if reading != ABSENT else 0
        self.pitch = max(1, min((reach_cells + _SPAN_CELLS - 1) // _SPAN_CELLS, _MAX_PITCH_CELLS))
        self._origin = (x, y)
        side = 2 * _SPAN_CELLS + 1
        self._places = array("H", range(side * side))  # row * side + column
        self._surprises = array("H", bytes(2 * side * side))
        self.count = side * side
        self.best = (x, y)

    def observe(self, grid: Grid, x: int, y: int, reading: int, times: int, not_here: bool) -> None:
        """Take in the mean of several readings made at (x, y)."""
        briefing, places, surprises = self._briefing, self._places, self._surprises
        side, pitch = 2 * _SPAN_CELLS + 1, self.pitch
        left, top = self._origin[0] - _SPAN_CELLS * pitch, self._origin[1] - _SPAN_CELLS * pitch
        slack = 7 * pitch - 5  # how far the dock may be from the nearest candidate, in tenths
        least = least_rank = 1 << 29
        for index in range(self.count):
            dock_x, dock_y = (
                left + places[index] % side * pitch,
                top + places[index] // side * pitch,
            )
            distance = distance_tenths(dock_x - x, dock_y - y)
            total = surprises[index] + beacon_surprise(briefing, distance, reading, times, slack)
            if distance == 0 and not_here:
                surprises[index] = 0xFFFF
                continue
            if (
                grid.holds(dock_x, dock_y)
                and grid.cells[grid.cell(dock_x, dock_y)] & TERRAIN == WALL
            ):
                total += _WALL_SURPRISE
            surprises[index] = total
            least = min(least, total)
            rank = total + (distance >> 3)  # of two that are about as likely, try the nearer
            if rank < least_rank:
                least_rank, self.best = rank, (dock_x, dock_y)
        kept = 0
        for index in range(self.count):
            if surprises[index] != 0xFFFF and surprises[index] - least < _DROPPED_AT:
                places[kept], surprises[kept] = places[index], surprises[index] - least
                kept += 1
        self.count = kept
