"""How fast dirt comes back to each spot, learned from what each visit finds."""

CERTAIN = 1 << 16  # a chance of one, in the units of every chance here

_MAX_GAP_STEPS = 8000
_MAX_EXPOSURE = 1 << 19  # beyond either of these, old evidence is halved
_MAX_UNITS = 1000
_TICKS_PER_STEP = 4  # the unit of exposure
_CLOCK_MASK = (1 << 29) - 1


class RegrowthEstimate:
    """A chance is the units found over the exposure: the time in which they could appear."""

    def __init__(self, dirt_cap: int) -> None:
        self._cap = dirt_cap
        self._now = 0
        self._left_at: list[int] = []
        self._units: list[int] = []
        self._exposures: list[int] = []

    def tick(self) -> None:
        self._now = self._now + 1 & _CLOCK_MASK

    def age_steps(self, spot: int) -> int:
        if spot == len(self._left_at):
            return 0  # still on its first visit
        return min(self._now - self._left_at[spot] & _CLOCK_MASK, _MAX_GAP_STEPS)

    def leave(self, spot: int, units: int, stay_steps: int) -> None:
        """End a visit that found `units`. Spots make their first visits in order."""
        if spot == len(self._left_at):
            # What lay there at first may be older than the run, and says nothing.
            self._left_at.append(self._now)
            self._units.append(0)
            self._exposures.append(0)
            return
        gap_steps = max(self.age_steps(spot) - stay_steps, 0)
        self._left_at[spot] = self._now
        exposure = gap_steps * _TICKS_PER_STEP
        if units >= self._cap and gap_steps:
            exposure = self._time_to_fill(spot, gap_steps)
        self._units[spot] += min(units, gap_steps)
        self._exposures[spot] += exposure
        if self._units[spot] > _MAX_UNITS or self._exposures[spot] > _MAX_EXPOSURE:
            self._units[spot] >>= 1
            self._exposures[spot] >>= 1

    def _time_to_fill(self, spot: int, gap_steps: int) -> int:
        """A full spot stopped growing at some point. This is close to that point's mean."""
        cap = self._cap
        expected = self.chance(spot) * gap_steps >> 12  # in sixteenths of a unit
        base = 16 * (cap + 1)
        divisor = expected + base * base // (expected + base)
        ticks = (16 * _TICKS_PER_STEP * cap * (gap_steps + 1) + divisor // 2) // divisor
        return max(ticks, cap * _TICKS_PER_STEP)

    def chance(self, spot: int) -> int:
        """Of a new unit in a step, from this spot's evidence alone."""
        return _chance(self._units[spot], self._exposures[spot])

    def uneven_chances(self) -> list[int] | None:
        """Each spot's likeliest chance, or None while luck explains all their differences.

        Quiet and busy spots are each drawn towards their own kind's mean, as far as luck
        explains the spread within the kind. One mean would suit neither.
        """
        spots = list(range(len(self._units)))
        if sum(self._units) < len(spots):
            return None
        units, ticks_per_unit, excess = self._pool(spots)
        if min(max(excess, 0), 1000) ** 2 <= 32 * len(spots):  # four standard deviations
            return None
        busy = [self._units[s] > self._exposures[s] // ticks_per_unit + 1 for s in spots]
        chances = [0] * len(spots)
        for kind in (False, True):
            members = [spot for spot in spots if busy[spot] == kind]
            units, ticks_per_unit, excess = self._pool(members)
            prior_units = min(units // max(excess, 1) + 1, _MAX_UNITS)
            for spot in members:
                exposure = self._exposures[spot] + prior_units * ticks_per_unit
                chances[spot] = _chance(self._units[spot] + prior_units, exposure)
        return chances

    def _pool(self, spots: list[int]) -> tuple[int, int, int]:
        """Their units, their ticks for each unit, and how far their chi-square exceeds luck's."""
        units = ticks = 0
        for spot in spots:
            units += self._units[spot]
            ticks += self._exposures[spot]
        ticks_per_unit = max(min(ticks // max(units, 1), _MAX_EXPOSURE), 1)
        chi_square = 0  # in sixteenths, as `expected` is
        for spot in spots:
            expected = min(16 * self._exposures[spot] // ticks_per_unit, 32 * _MAX_UNITS)
            chi_square += min((16 * self._units[spot] - expected) ** 2 // (expected + 4), 1 << 20)
        return units, ticks_per_unit, chi_square // 16 - len(spots)


def _chance(units: int, exposure: int) -> int:
    return min(units * CERTAIN * _TICKS_PER_STEP // max(exposure, 1), CERTAIN)
