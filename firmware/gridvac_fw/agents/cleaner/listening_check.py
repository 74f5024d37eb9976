"""Tells a robot that has been carried from a beacon that has failed, while the robot stands still.

A sound beacon's readings scatter round their mean as its noise says. Those of a stuck, dead or
garbled one do not. If the beacon is sound and its mean denies the map, the robot has been moved.
"""

from gridvac_fw.agent import ABSENT, Briefing
from gridvac_fw.mapping.probability import BIT, beacon_surprisal

READINGS = 32  # their mean shows an error of three quarters of the noise's sigma
_DENIED_AT = 12 * BIT  # four standard errors
_MAX_SPREAD_SIGMAS = 7  # 32 true readings spread less, in all but 1 case of 3,000


class ListeningCheck:
    """`distance` is that to the dock on the map, in tenths of a cell."""

    def __init__(self, briefing: Briefing, distance: int) -> None:
        self._briefing = briefing
        self._distance = distance
        self._readings: list[int] = []

    def add(self, reading: int) -> bool:
        """True when it has heard enough."""
        self._readings.append(reading)
        return len(self._readings) == READINGS or reading == ABSENT

    def is_beacon_sound(self) -> bool:
        least, most = min(self._readings), max(self._readings)
        max_spread = _MAX_SPREAD_SIGMAS * self._briefing.beacon_sigma_tenths
        return least != ABSENT and 0 < most - least <= max_spread

    def denies_map(self) -> bool:
        mean = (sum(self._readings) + READINGS // 2) // READINGS
        return beacon_surprisal(self._briefing, self._distance, mean, READINGS) >= _DENIED_AT
