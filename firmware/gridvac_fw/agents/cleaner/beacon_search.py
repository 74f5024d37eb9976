"""Looks for a dock that is not on the map, or not where the map has it.

It repeats three things. The robot stands and listens, `DockEstimate` weighs the mean reading, and
the robot takes one move towards the likeliest cell. A charge ends the search.
"""

from gridvac_fw.agent import ABSENT, Briefing, Percept
from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate
from gridvac_fw.mapping.dead_reckoning import DeadReckoning

# These are judgements, which the `charger` and missed-contact cases of benchmarks/agents.py check.
_MAX_INEXACT_OBSERVATIONS = 24  # older ones mislead a robot whose position drifts
_MAX_READINGS_PER_CELL = 8
_STEPS_LEFT_PER_READING = 100  # it stands to listen only as far as the time left allows
_MIN_AGREEING_OBSERVATIONS = 12  # that pass for proof when a full battery cannot show a charge


class BeaconSearch:
    def __init__(self, briefing: Briefing, exact: bool, x: int, y: int, reading: int) -> None:
        self._briefing = briefing
        self._exact = exact
        self._enough_agreeing = _MIN_AGREEING_OBSERVATIONS + briefing.beacon_sigma_tenths**2 // 4
        self.estimate = DockEstimate(briefing, x, y, reading)
        self.begin_cell()

    def begin_cell(self) -> None:
        self._readings = 0
        self._reading_sum = 0
        self._agreeing = 0  # observations that put the dock here

    def is_sure_of_this_cell(self) -> bool:
        return self._agreeing >= self._enough_agreeing

    def next_goal(
        self, reckoning: DeadReckoning, percept: Percept, is_ruled_out: bool
    ) -> tuple[int, int] | None:
        """The cell to move towards, or None to idle. `is_ruled_out` is said of this cell."""
        place = (reckoning.x, reckoning.y)
        if not self.estimate.count:
            self.estimate = DockEstimate(self._briefing, place[0], place[1], percept.beacon)
        estimate = self.estimate
        if not estimate.busy:
            self._listen(place, percept, is_ruled_out)
        if not estimate.busy:
            return None
        exact_map = reckoning.grid if self._exact else None
        estimate.weigh_some(exact_map)
        while estimate.busy and self._briefing.idle_cost:  # standing to think would drain it
            estimate.weigh_some(exact_map)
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

    def _listen(self, place: tuple[int, int], percept: Percept, is_ruled_out: bool) -> None:
        """Standing still averages the noise away, and shows whether this cell charges."""
        estimate = self.estimate
        self._readings += 1
        self._reading_sum += percept.beacon
        wanted = 2 if estimate.best == place or not self._briefing.idle_cost else 1
        if percept.beacon != ABSENT and not self._briefing.idle_cost:
            # This many bring the noise of their mean down to two cells, which is 20 tenths.
            by_noise = min(self._briefing.beacon_sigma_tenths**2 // 400, _MAX_READINGS_PER_CELL)
            wanted = max(wanted, min(by_noise, percept.steps_left // _STEPS_LEFT_PER_READING))
        if self._readings < wanted:
            return
        if is_ruled_out:
            estimate.rule_out(place)
        reading = ABSENT if percept.beacon == ABSENT else self._reading_sum // self._readings
        estimate.observe(place[0], place[1], reading, self._readings)
        self._readings = self._reading_sum = 0
