"""How fast dirt comes back to each node, learned from what each visit finds."""

from gridvac_fw.mapping.probability import CERTAIN

# The three limits keep every product below 2**30.
_MAX_GAP_STEPS = 8000
_MAX_EXPOSURE = 1 << 19  # beyond this or the next, old evidence is halved
_MAX_UNITS = 1000
_TICKS_PER_STEP = 4  # the unit of exposure
_CLOCK_MASK = (1 << 29) - 1


class RegrowthEstimate:
    """Estimates a Poisson rate: the units found, over the time in which they could appear.

    That time is the exposure. Every chance here is out of CERTAIN.
    """

    def __init__(self, dirt_cap: int) -> None:
        self._cap = dirt_cap
        self._now = 0
        self._left_at: list[int] = []
        self._units: list[int] = []
        self._exposures: list[int] = []

    def tick(self) -> None:
        self._now = (self._now + 1) & _CLOCK_MASK

    def age_steps(self, node: int) -> int:
        if node == len(self._left_at):
            return 0  # still on its first visit
        return min((self._now - self._left_at[node]) & _CLOCK_MASK, _MAX_GAP_STEPS)

    def leave(self, node: int, units: int, stay_steps: int) -> None:
        """Ends a visit that found `units`. Spots make their first visits in order."""
        if node == len(self._left_at):
            # What lay there at first may be older than the run, and says nothing.
            self._left_at.append(self._now)
            self._units.append(0)
            self._exposures.append(0)
            return
        gap_steps = max(self.age_steps(node) - stay_steps, 0)
        self._left_at[node] = self._now
        exposure = gap_steps * _TICKS_PER_STEP
        if units >= self._cap and gap_steps:
            exposure = self._time_to_fill(node, gap_steps)
        self._units[node] += min(units, gap_steps)
        self._exposures[node] += exposure
        if self._units[node] > _MAX_UNITS or self._exposures[node] > _MAX_EXPOSURE:
            self._units[node] >>= 1
            self._exposures[node] >>= 1

    def _time_to_fill(self, node: int, gap_steps: int) -> int:
        """A full node stopped growing at some point. This is close to that point's mean."""
        cap = self._cap
        expected = (self.chance(node) * gap_steps) >> 12  # in sixteenths of a unit
        base = 16 * (cap + 1)
        divisor = expected + base * base // (expected + base)
        ticks = (16 * _TICKS_PER_STEP * cap * (gap_steps + 1) + divisor // 2) // divisor
        return max(ticks, cap * _TICKS_PER_STEP)

    def chance(self, node: int) -> int:
        """Of a new unit in a step, from this node's evidence alone."""
        return _chance(self._units[node], self._exposures[node])

    def uneven_chances(self) -> list[int] | None:
        """Each node's likeliest chance, or None while luck explains all their differences.

        A chi-square test decides that. The chances are then shrunk, as in empirical Bayes: quiet
        and busy nodes are each drawn towards their own kind's mean. One mean would suit neither.
        """
        nodes = list(range(len(self._units)))
        if sum(self._units) < len(nodes):
            return None
        units, ticks_per_unit, excess = self._pool(nodes)
        if min(max(excess, 0), 1000) ** 2 <= 32 * len(nodes):  # four standard deviations
            return None
        busy = [self._units[s] > self._exposures[s] // ticks_per_unit + 1 for s in nodes]
        chances = [0] * len(nodes)
        for kind in (False, True):
            members = [node for node in nodes if busy[node] == kind]
            units, ticks_per_unit, excess = self._pool(members)
            prior_units = min(units // max(excess, 1) + 1, _MAX_UNITS)
            for node in members:
                exposure = self._exposures[node] + prior_units * ticks_per_unit
                chances[node] = _chance(self._units[node] + prior_units, exposure)
        return chances

    def _pool(self, nodes: list[int]) -> tuple[int, int, int]:
        """Their units, their ticks for each unit, and how far their chi-square exceeds luck's."""
        units = ticks = 0
        for node in nodes:
            units += self._units[node]
            ticks += self._exposures[node]
        ticks_per_unit = max(min(ticks // max(units, 1), _MAX_EXPOSURE), 1)
        chi_square = 0  # in sixteenths, as `expected` is
        for node in nodes:
            expected = min(16 * self._exposures[node] // ticks_per_unit, 32 * _MAX_UNITS)
            chi_square += min((16 * self._units[node] - expected) ** 2 // (expected + 4), 1 << 20)
        return units, ticks_per_unit, chi_square // 16 - len(nodes)


def _chance(units: int, exposure: int) -> int:
    return min(units * CERTAIN * _TICKS_PER_STEP // max(exposure, 1), CERTAIN)
