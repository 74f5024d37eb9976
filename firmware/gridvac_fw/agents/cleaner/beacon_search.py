"""Looks for a dock that is not on the map, or not where the map has it.

It repeats three things. The robot stands and listens, `DockEstimate` weighs the mean reading, and
the robot takes one move towards the likeliest cell. A charge ends the search.
"""

from gridvac_fw.agent import ABSENT, Briefing, Percept
from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import WALL
from gridvac_fw.mapping.probability import BIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.old_map import OldMap

# These are judgements, which the `charger` and carried cases of benchmarks/stranding.py check.
_MAX_INEXACT_OBSERVATIONS = 24  # older ones mislead a robot whose position drifts
_MIN_AGREEING_OBSERVATIONS = 12  # that pass for proof when a full battery cannot show a charge
_WALL_SURPRISAL = 2 * BIT  # at each observation, and no more, as the wall may be a robot
# It listens until the noise of the mean is two cells, or a fifth of a cell to place an old map.
_COARSE_NOISE_TENTHS, _MAX_COARSE_READINGS = 20, 16
_FINE_NOISE_TENTHS, _MAX_FINE_READINGS = 2, 32
# The steps left are shared among the moves that the battery has left, and this many more.
_EXTRA_MOVES = 20
_MAX_SHARING_MOVES = 100


class BeaconSearch:
    """With an `old_map`, it first looks for the robot's place on that, and drops it if it fails."""

    def __init__(
        self,
        briefing: Briefing,
        exact: bool,
        reckoning: DeadReckoning,
        reading: int,
        old_map: "OldMap | None",
    ) -> None:
        self._reckoning = reckoning
        self.old_map = old_map
        self._briefing = briefing
        self._exact = exact
        self._enough_agreeing = _MIN_AGREEING_OBSERVATIONS + briefing.beacon_sigma_tenths**2 // 4
        self.estimate = DockEstimate(briefing, reckoning.x, reckoning.y, reading)
        self.begin_cell()

    def begin_cell(self) -> None:
        self._readings = 0
        self._reading_sum = 0
        self._agreeing = 0  # observations that put the dock here

    def is_sure_of_this_cell(self) -> bool:
        return self._agreeing >= self._enough_agreeing

    def next_goal(self, percept: Percept, is_ruled_out: bool) -> tuple[int, int] | None:
        """The cell to move towards, or None to idle. `is_ruled_out` is said of this cell."""
        place = (self._reckoning.x, self._reckoning.y)
        if not self.estimate.count:
            self.old_map = None
            self.estimate = DockEstimate(self._briefing, place[0], place[1], percept.beacon)
        estimate = self.estimate
        if not estimate.busy:
            self._listen(place, percept, is_ruled_out)
        if not estimate.busy:
            return None
        estimate.weigh_some(self._surprisal_by_map)
        while estimate.busy and self._briefing.idle_cost:  # standing to think would drain it
            estimate.weigh_some(self._surprisal_by_map)
        if estimate.busy:
            return None

        cells_away = abs(estimate.best[0] - place[0]) + abs(estimate.best[1] - place[1])
        is_too_coarse = estimate.pitch > 1 and cells_away <= 2 * estimate.pitch
        is_stale = not self._exact and estimate.observations > _MAX_INEXACT_OBSERVATIONS
        if is_too_coarse or (is_stale and percept.beacon != ABSENT):
            estimate.count = 0  # the next step starts a new estimate from here
        if estimate.best == place or not estimate.count:
            self._agreeing += not is_ruled_out
            return None
        return estimate.best

    def _surprisal_by_map(self, dock: tuple[int, int]) -> int:
        grid = self._reckoning.grid
        is_wall = self._exact and grid.holds(*dock) and grid.cells[grid.cell(*dock)] == WALL
        return _WALL_SURPRISAL * is_wall + (self.old_map.surprisal(dock) if self.old_map else 0)

    def _listen(self, place: tuple[int, int], percept: Percept, is_ruled_out: bool) -> None:
        """Standing still averages the noise away, and shows whether this cell charges."""
        estimate = self.estimate
        self._readings += 1
        self._reading_sum += percept.beacon
        if self._readings < self._readings_wanted(place, percept):
            return
        if is_ruled_out:
            estimate.rule_out(place)
        readings, reading = self._readings, ABSENT
        if percept.beacon != ABSENT:
            reading = (self._reading_sum + readings // 2) // readings
        if self.old_map and not estimate.observations and not self._narrow_to_ring(place, reading):
            self.old_map = None
        estimate.observe(place[0], place[1], reading, readings)
        self._readings = self._reading_sum = 0

    def _readings_wanted(self, place: tuple[int, int], percept: Percept) -> int:
        briefing, estimate = self._briefing, self.estimate
        if briefing.idle_cost:
            return 2 if estimate.best == place else 1
        if percept.beacon == ABSENT:
            return 2
        noise_tenths, most = _COARSE_NOISE_TENTHS, _MAX_COARSE_READINGS
        if self.old_map and estimate.count > 1:
            noise_tenths, most = _FINE_NOISE_TENTHS, _MAX_FINE_READINGS
        moves = _MAX_SHARING_MOVES
        if percept.battery != ABSENT:
            moves = min(moves, percept.battery // max(briefing.move_cost, 1))
        by_time = percept.steps_left // (moves + _EXTRA_MOVES)
        return max(2, min(briefing.beacon_sigma_tenths**2 // noise_tenths**2, most, by_time))

    def _narrow_to_ring(self, place: tuple[int, int], mean_tenths: int) -> bool:
        """To the cells within four standard errors of the mean, and its rounding."""
        root = max(n for n in range(1, self._readings + 1) if n * n <= self._readings)
        error = 4 * self._briefing.beacon_sigma_tenths // root + 2
        return mean_tenths != ABSENT and self.estimate.narrow_to_ring(
            place[0], place[1], mean_tenths - error, mean_tenths + error
        )
