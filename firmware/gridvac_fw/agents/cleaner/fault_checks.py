"""The fault monitor's three checks. Each gathers one kind of evidence, and decides nothing.

Where a constant has no derivation beside it, it is a judgement that benchmarks/faults.py checks:
a smaller one finds a fault sooner, and raises more false alarms.
"""

from gridvac_fw.agent import ABSENT, LAST_MOVE, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.probability import BIT, beacon_surprisal, distance_tenths

# A true reading has a mean surprisal of 0.72 bits. One of 3 bits is two standard deviations off.
_CUSUM_DRIFT = 3 * BIT
_CUSUM_ALARM = 24 * BIT  # a reading's surprisal is capped at 12 bits, so this takes three
_IMPLAUSIBLE = 8 * BIT  # as one reading, this is 3.3 standard deviations off
_MOVE_TENTHS = 11  # the most that one move changes a rounded distance
_OUTLIER_SIGMAS = 6  # two true readings differ by less, in all but 1 case of 45,000

_POWER_WAIT_STEPS = 200
_LISTENING_STEPS = 64  # the mean of this many readings has an eighth of the noise

_MAX_STILL_STEPS = 400  # twice the longest wait that has a reason
_MAX_AIMLESS_MOVES = 48
_FAR_TENTHS = 1 << 15  # beyond any reading


class BeaconCheck:
    """A CUSUM test (Page, 1954) of the beacon's distance against the distance on the map.

    Each reading adds its surprisal, less a drift, to a sum that never falls below zero. Noise
    keeps the sum near zero, and a lasting disagreement takes it past the alarm level.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.works = briefing.beacon_sigma_tenths != ABSENT
        self._last_reading = ABSENT
        self.reset()

    def reset(self) -> None:
        self._sum = 0
        self._changed_in_alarm = False  # so the sensor is not simply stuck

    def denies_map(self, reckoning: DeadReckoning, reading: int) -> bool:
        """Takes in a step's reading."""
        dock = reckoning.dock
        if not (dock and self.works):
            return False
        change = abs(reading - self._last_reading)
        self._last_reading = reading
        # Silence proves nothing, as a dock without power is silent too. Nor does an outlier.
        is_outlier = change > _MOVE_TENTHS + _OUTLIER_SIGMAS * self._briefing.beacon_sigma_tenths
        if reading != ABSENT and not is_outlier:
            if change and self.is_alarmed():
                self._changed_in_alarm = True
            distance = distance_tenths(reckoning.x - dock[0], reckoning.y - dock[1])
            excess = beacon_surprisal(self._briefing, distance, reading) - _CUSUM_DRIFT
            # The cap lets the alarm end soon after the readings agree again.
            self._sum = min(max(self._sum + excess, 0), 2 * _CUSUM_ALARM)
        return self.is_alarmed()

    def is_alarmed(self) -> bool:
        return self._sum >= _CUSUM_ALARM

    def is_suspicious(self) -> bool:
        """Whether the sum is higher than noise usually takes it, alarm or not."""
        return self._sum >= _IMPLAUSIBLE

    def was_right(self, reading_on_dock: int) -> bool:
        """After an alarm: whether the sensor is sound, as it is not stuck and fits the dock."""
        fits = beacon_surprisal(self._briefing, 0, reading_on_dock) < _IMPLAUSIBLE
        return fits and self._changed_in_alarm


class ChargeCheck:
    """Tells a wrong cell from a power cut, while the robot idles on the map's dock uncharged."""

    def __init__(self, briefing: Briefing) -> None:
        self._sigma_tenths = max(briefing.beacon_sigma_tenths, 0)
        self.reset()

    def reset(self) -> None:
        self._steps = 0
        self._sum_tenths = 0

    def note_no_charge(self, beacon: int) -> None:
        self._steps += 1
        self._sum_tenths += max(beacon, 0)

    def is_wrong_cell(self, second_sign: bool) -> bool:
        """With a second sign, two steps are enough. With none, the beacon's mean decides."""
        if self._steps == _LISTENING_STEPS:
            # A reading is never below 0, so on the dock their mean is 0.4 of the noise's sigma.
            # The limit of 5/8 is three standard errors above that.
            return self._sum_tenths // _LISTENING_STEPS > 5 * self._sigma_tenths // 8
        return second_sign and self._steps >= 2

    def has_waited_enough(self) -> bool:
        return self._steps >= _POWER_WAIT_STEPS


class ProgressCheck:
    """Notices a robot that gets nowhere, off the dock."""

    def __init__(self, briefing: Briefing) -> None:
        # A noisier beacon takes longer to show that the dock is getting nearer.
        self._max_aimless_moves = _MAX_AIMLESS_MOVES + briefing.beacon_sigma_tenths
        self.reset()

    def reset(self) -> None:
        self._still_steps = 0
        self._aimless_moves = 0
        self._nearest_tenths = _FAR_TENTHS

    def is_stalled(self, moved_or_may_stand: bool) -> bool:
        """Takes in a step. True when it has stood for too long, whatever the cause."""
        self._still_steps = 0 if moved_or_may_stand else self._still_steps + 1
        return self._still_steps > _MAX_STILL_STEPS

    def is_aimless(self, action: int, moved: bool, percept: Percept) -> bool:
        """Takes in a step. True after many moves that met no wall and came no nearer the beacon.

        That is how a dead bumper shows: the robot pushes at a wall, and believes that it moves.
        """
        if action > LAST_MOVE or percept.beacon == ABSENT:
            return False
        self._aimless_moves += 1
        if not moved or percept.walls or percept.beacon < self._nearest_tenths:
            self._aimless_moves = 0
        self._nearest_tenths = min(self._nearest_tenths, percept.beacon)
        return self._aimless_moves > self._max_aimless_moves
