"""Where the dock is, from the beacon's noisy distances: a histogram (grid) Bayes filter.

The candidates lie on a square lattice round the robot, `pitch` cells apart. Each observation adds
to a candidate's surprisal, and those far less likely than the best are dropped.
"""

from array import array

from gridvac_fw.agent import ABSENT, Briefing
from gridvac_fw.mapping.grid import WALL, Grid
from gridvac_fw.mapping.probability import BIT, beacon_surprisal, distance_tenths

_SPAN_CELLS = 14  # candidates lie this many pitches to each side; all 841 take 3.4 KB
_SIDE = 2 * _SPAN_CELLS + 1
_MAX_PITCH_CELLS = 70  # the lattice then spans about the widest map
_CANDIDATES_PER_STEP = 128  # bounds the time of one step
_NOT_YET = 1 << 16  # above any surprisal
_DROPPED_AT = 14 * BIT  # more than the best candidate has, so 16,000 times less likely
_WALL_SURPRISAL = 2 * BIT  # at each observation, and no more, as the wall may be a robot


class DockEstimate:
    """`best` is the likeliest cell. `count` candidates are left; with none, make a new one."""

    def __init__(self, briefing: Briefing, x: int, y: int, reading: int) -> None:
        self._briefing = briefing
        reach_cells = (reading + briefing.beacon_sigma_tenths) // 10 if reading != ABSENT else 0
        self.pitch = max(1, min((reach_cells + _SPAN_CELLS - 1) // _SPAN_CELLS, _MAX_PITCH_CELLS))
        self._left, self._top = x - _SPAN_CELLS * self.pitch, y - _SPAN_CELLS * self.pitch
        self.count = _SIDE * _SIDE
        self._places = array("H", range(self.count))  # row * _SIDE + column
        self._surprisals = array("H", bytes(2 * self.count))
        self.best = (x, y)
        self.observations = 0
        self.busy = False  # an observation is still being weighed
        self._observation = (x, y, reading, 0)
        self._ruled_out: list[tuple[int, int]] = []
        # The pass over the candidates, which drops some and moves the rest up.
        self._next = self._kept = 0
        self._least = self._least_rank = 0
        self._previous_least = 0  # taken off every surprisal, to keep them small

    def rule_out(self, place: tuple[int, int]) -> None:
        """It takes effect with the next observation."""
        self._ruled_out.append(place)

    def observe(self, x: int, y: int, reading: int, times: int) -> None:
        """Takes the mean of several readings made at (x, y). `weigh_some` then works it in."""
        self._observation = (x, y, reading, times)
        self._next = self._kept = 0
        self._previous_least, self._least, self._least_rank = self._least, _NOT_YET, _NOT_YET
        self.observations += 1
        self.busy = True

    def weigh_some(self, exact_map: Grid | None) -> None:
        """Weighs some of the candidates, so that no one step takes long."""
        briefing, places, surprisals = self._briefing, self._places, self._surprisals
        left, top, pitch = self._left, self._top, self.pitch
        x, y, reading, times = self._observation
        # How far the dock may be from the nearest candidate, in tenths. Half a diagonal is 7 for
        # each cell of pitch. At a pitch of 1 every cell is a candidate, and only rounding is left.
        slack = 7 * pitch - 5
        end = min(self._next + _CANDIDATES_PER_STEP, self.count)
        for index in range(self._next, end):
            total = surprisals[index] - self._previous_least
            place = (left + (places[index] % _SIDE) * pitch, top + (places[index] // _SIDE) * pitch)
            if total >= _DROPPED_AT or place in self._ruled_out:
                continue
            distance = distance_tenths(place[0] - x, place[1] - y)
            total += beacon_surprisal(briefing, distance, reading, times, slack)
            if pitch == 1 and exact_map and _is_wall(exact_map, place):
                total += _WALL_SURPRISAL
            places[self._kept], surprisals[self._kept] = places[index], total
            self._kept += 1
            self._least = min(self._least, total)
            rank = total + (distance >> 3)  # of two that are about as likely, try the nearer
            if rank < self._least_rank:
                self._least_rank, self.best = rank, place
        self._next = end
        if end == self.count:
            self.count, self.busy = self._kept, False
            self._ruled_out.clear()


def _is_wall(grid: Grid, place: tuple[int, int]) -> bool:
    return grid.holds(place[0], place[1]) and grid.cells[grid.cell(place[0], place[1])] == WALL
