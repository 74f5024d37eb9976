"""Chances and distances in small integers.

The surprisal of an outcome is -log2 of its chance, here in sixteenths of a bit. Surprisals add
where chances multiply, and the less surprisal a hypothesis has gathered, the likelier it is.
"""

from gridvac_fw.agent import ABSENT, Briefing

CERTAIN = 1 << 16  # a chance of one
BIT = 16  # the surprisal of an even chance
_MAX_BEACON_SURPRISAL = 12 * BIT  # one wild reading must not outweigh all the others
_MAX_SIGMA_TENTHS = 1000  # keeps the squares below 2**30


def surprisal(chance: int) -> int:
    """Of a chance out of CERTAIN. It doubles the chance for whole bits, then for sixteenths."""
    chance, total = max(chance, 1), 0
    while chance <= CERTAIN >> 1:
        chance, total = chance << 1, total + BIT
    while chance < CERTAIN - (CERTAIN >> 6):
        chance, total = chance + chance // 23, total + 1  # 24/23 is the 16th root of 2
    return total


def distance_tenths(east: int, south: int) -> int:
    """Within 0.3% and a tenth: a first guess from an octagon, then one step of Newton's method."""
    east, south = abs(east), abs(south)
    guess = (10 * east + 4 * south) if east > south else (10 * south + 4 * east)
    if not guess:
        return 0
    return (guess + 100 * (east * east + south * south) // guess) >> 1


def beacon_surprisal(
    briefing: Briefing, distance: int, reading: int, times: int = 1, slack: int = 2
) -> int:
    """Of `reading`, the mean of `times` readings, under Gaussian noise.

    The dock is taken to be at `distance`, give or take `slack`. All three are in tenths of a cell.
    """
    reach = briefing.beacon_range_tenths
    if reading == ABSENT:
        return _MAX_BEACON_SURPRISAL if distance + slack < reach else 0
    if reach != ABSENT and distance - slack > reach:
        return _MAX_BEACON_SURPRISAL
    sigma = min(max(briefing.beacon_sigma_tenths, slack + 1), _MAX_SIGMA_TENTHS)
    if distance < 2 * sigma:  # a reading is never below 0, which lifts its mean near the dock
        distance += (2 * sigma - distance) ** 2 // (10 * sigma)
    error = min(abs(reading - distance), 5 * sigma)
    z = (error << 6) // sigma  # in 64ths, as the mean of many readings shows a small error
    return min((z * z * times * 23) >> 13, _MAX_BEACON_SURPRISAL)  # 23 / 32 is 1 / (2 ln 2)
