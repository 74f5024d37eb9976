"""The belief about where the dock is, from the beacon's noisy distances."""

from array import array

from gridvac_fw.agent import ABSENT, Briefing
from gridvac_fw.mapping.grid import WALL, Grid
from gridvac_fw.mapping.odds import BIT, beacon_surprise, distance_tenths

_SPAN_CELLS = 14  # candidates lie this many pitches to each side
_SIDE = 2 * _SPAN_CELLS + 1
_RULED_OUT = 0xFFFF
_MAX_PITCH_CELLS = 70
_DROPPED_AT = 14 * BIT  # more surprise than the best candidate has
_WALL_SURPRISE = 2 * BIT  # at each observation, as the wall may be a robot


class DockBelief:
    """Candidate cells on a lattice round the robot. When none is left, make a new belief."""

    def __init__(self, briefing: Briefing, x: int, y: int, reading: int) -> None:
        self._briefing = briefing
        reach_cells = (reading + briefing.beacon_sigma_tenths) // 10 if reading != ABSENT else 0
        self.pitch = max(1, min((reach_cells + _SPAN_CELLS - 1) // _SPAN_CELLS, _MAX_PITCH_CELLS))
        self._left, self._top = x - _SPAN_CELLS * self.pitch, y - _SPAN_CELLS * self.pitch
        self.count = _SIDE * _SIDE
        self._places = array("H", range(self.count))  # row * _SIDE + column
        self._surprises = array("H", bytes(2 * self.count))
        self.best = (x, y)
        self.age = 0  # in observations

    def observe(self, grid: Grid | None, x: int, y: int, reading: int, times: int) -> None:
        """Take in the mean of several readings made at (x, y), and the walls of a sure map."""
        self.age += 1
        briefing, places, surprises = self._briefing, self._places, self._surprises
        left, top, pitch = self._left, self._top, self.pitch
        slack = 7 * pitch - 5  # how far the dock may be from the nearest candidate, in tenths
        least = least_rank = _RULED_OUT
        for index in range(self.count):
            if surprises[index] == _RULED_OUT:
                continue
            place = left + places[index] % _SIDE * pitch, top + places[index] // _SIDE * pitch
            distance = distance_tenths(place[0] - x, place[1] - y)
            total = surprises[index] + beacon_surprise(briefing, distance, reading, times, slack)
            if grid and pitch == 1 and grid.holds(*place) and grid.cells[grid.cell(*place)] == WALL:
                total += _WALL_SURPRISE
            surprises[index] = total
            least = min(least, total)
            rank = total + (distance >> 3)  # of two that are about as likely, try the nearer
            if rank < least_rank:
                least_rank, self.best = rank, place
        kept = 0
        for index in range(self.count):
            if surprises[index] < min(least + _DROPPED_AT, _RULED_OUT):
                places[kept], surprises[kept] = places[index], surprises[index] - least
                kept += 1
        self.count = kept

    def rule_out(self, place: tuple[int, int]) -> None:
        left, top, pitch = self._left, self._top, self.pitch
        for index in range(self.count):
            row, column = divmod(self._places[index], _SIDE)
            if left + column * pitch == place[0] and top + row * pitch == place[1]:
                self._surprises[index] = _RULED_OUT
