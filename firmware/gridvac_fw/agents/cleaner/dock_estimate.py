"""Where the dock is, from the beacon's noisy distances: a histogram (grid) Bayes filter.

The candidates lie on a square lattice round the robot, `pitch` cells apart. Each observation adds
to a candidate's surprisal, and those far less likely than the best are dropped.
"""

from array import array

from gridvac_fw.agent import ABSENT, Briefing
from gridvac_fw.mapping.probability import BIT, beacon_surprisal, distance_tenths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SPAN_CELLS = 14  # candidates lie this many pitches to each side; all 841 take 3.4 KB
_MAX_CANDIDATES = (2 * _SPAN_CELLS + 1) ** 2
_MAX_RING_SPAN_CELLS = 127  # a candidate's index then fits in 16 bits
_MAX_PITCH_CELLS = 70  # the lattice then spans about the widest map
_CANDIDATES_PER_STEP = 128  # bounds the time of one step
_NOT_YET = 1 << 16  # above any surprisal
_DROPPED_AT = 14 * BIT  # more than the best candidate has, so 16,000 times less likely


class DockEstimate:
    """`best` is the likeliest cell. `count` candidates are left; with none, make a new one."""

    def __init__(self, briefing: Briefing, x: int, y: int, reading: int) -> None:
        self._briefing = briefing
        reach_cells = (reading + briefing.beacon_sigma_tenths) // 10 if reading != ABSENT else 0
        pitch = max(1, min((reach_cells + _SPAN_CELLS - 1) // _SPAN_CELLS, _MAX_PITCH_CELLS))
        self._lay_out(x, y, pitch, _SPAN_CELLS, array("H", range(_MAX_CANDIDATES)))
        self.best = (x, y)
        self.observations = 0
        self.busy = False  # an observation is still being weighed
        self._observation = (x, y, reading, 0)
        self._ruled_out: list[tuple[int, int]] = []
        # The pass over the candidates, which drops some and moves the rest up.
        self._next = self._kept = 0
        self._least = self._least_rank = 0
        self._previous_least = 0  # taken off every surprisal, to keep them small

    def _lay_out(self, x: int, y: int, pitch: int, span: int, places: "array[int]") -> None:
        self.pitch, self._side, self.count = pitch, 2 * span + 1, len(places)
        self._left, self._top = x - span * pitch, y - span * pitch
        self._places = places  # row * side + column
        self._surprisals = array("H", bytes(2 * self.count))

    def narrow_to_ring(self, x: int, y: int, inner_tenths: int, outer_tenths: int) -> bool:
        """Takes every cell between two distances as the candidates. False if they are too many."""
        span = south = outer_tenths // 10 + 1
        if span > _MAX_RING_SPAN_CELLS:
            return False
        places, side = array("H"), 2 * span + 1
        for east in range(span + 1):
            while south >= 0 and distance_tenths(east, south) > outer_tenths:
                south -= 1
            for row in range(south, -1, -1):
                if distance_tenths(east, row) < inner_tenths:
                    break
                if len(places) > _MAX_CANDIDATES:
                    return False
                for mirrored_row in (row, -row) if row else (0,):
                    for column in (east, -east) if east else (0,):
                        places.append((span + mirrored_row) * side + span + column)
        self._lay_out(x, y, 1, span, places)
        return True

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

    def weigh_some(self, by_map: "Callable[[tuple[int, int]], int]") -> None:
        """Weighs a few candidates, so that no step takes long. `by_map` adds to a surprisal."""
        briefing, places, surprisals = self._briefing, self._places, self._surprisals
        left, top, side, pitch = self._left, self._top, self._side, self.pitch
        x, y, reading, times = self._observation
        # How far the dock may be from the nearest candidate, in tenths. Half a diagonal is 7 for
        # each cell of pitch. At a pitch of 1 every cell is a candidate, and only rounding is left.
        slack = 7 * pitch - 5
        end = min(self._next + _CANDIDATES_PER_STEP, self.count)
        for index in range(self._next, end):
            total = surprisals[index] - self._previous_least
            place = (left + (places[index] % side) * pitch, top + (places[index] // side) * pitch)
            if total >= _DROPPED_AT or place in self._ruled_out:
                continue
            distance = distance_tenths(place[0] - x, place[1] - y)
            total += beacon_surprisal(briefing, distance, reading, times, slack)
            if pitch == 1:
                total += by_map(place)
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
