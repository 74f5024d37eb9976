"""How surprising each outcome is, given what a hypothesis knows of the cell concerned.

Walls tend to run on in straight lines, by how much depends on the home. So the chance of a wall
in an unknown cell is learned, for each context: what is known of the cells on its left and right,
and of the one beyond it.
"""

from gridvac_fw.agent import Briefing
from gridvac_fw.mapping.probability import CERTAIN, surprisal

# A context is the sum of these for the cells on each side and beyond, each indexed by terrain.
BESIDE = (0, 3, 1, 1)  # the two sides sum to 0, 1, 2, 3, 4 or 6
BEYOND = (0, 7, 14, 14)
_CONTEXTS = 21

# What is known of a cell, as an index into the tables. To the first three, add its context.
UNREAD = 0
READ_ONCE = _CONTEXTS  # the wall sensor has called it open
READ_TWICE = 2 * _CONTEXTS
KNOWN_WALL = 3 * _CONTEXTS
KNOWN_FLOOR = KNOWN_WALL + 1

_CONTRADICTION = CERTAIN >> 12  # the chance that a map is wrong, so one error is not fatal
_ROBOT_ON_FLOOR = CERTAIN >> 4
# Each context starts as if it had been seen this often, with so many walls for 0, 1 or 2 beside it.
_PRIOR_CELLS = 16
_PRIOR_WALLS = (2, 6, 10)
_MAX_COUNTED_CELLS = 512  # then the counts are halved, which keeps them small
_CELLS_PER_UPDATE = 4  # an update takes logarithms, which are slow
_MIN_DIRTY_PERMILLE = 2  # so that no dirt reading is impossible


def by_noise(briefing: Briefing, pair: tuple[int, int]) -> int:
    """Between a value tuned for 2% of missed walls, or fewer, and one for 10% or more."""
    missed = min(max(briefing.missed_wall_permille, 20), 100)
    return pair[0] + (pair[1] - pair[0]) * (missed - 20) // 80


class SensorModel:
    def __init__(self, briefing: Briefing) -> None:
        self._missed_permille = missed = briefing.missed_wall_permille
        self._senses_around = briefing.wall_sensor == "around"
        self.if_unfelt = 0 if self._senses_around else surprisal(CERTAIN * missed // 1000)
        self.if_dirt = _dirt_surprisals(briefing)
        self.if_wall, self.if_floor, self.if_read_open = ([0] * (KNOWN_FLOOR + 1) for _ in range(3))
        self._set_chance(KNOWN_WALL, CERTAIN - _CONTRADICTION)
        self._set_chance(KNOWN_FLOOR, _CONTRADICTION if briefing.robots == 1 else _ROBOT_ON_FLOOR)
        self._cells = [_PRIOR_CELLS] * _CONTEXTS
        self._walls = [_PRIOR_WALLS[context % 7 // 3] for context in range(_CONTEXTS)]
        for context in range(_CONTEXTS):
            self._update(context)

    def learn(self, context: int, is_wall: bool) -> None:
        """Counts the first reading of a cell."""
        cells, walls = self._cells, self._walls
        cells[context] += 1
        walls[context] += is_wall
        if cells[context] == _MAX_COUNTED_CELLS:
            cells[context], walls[context] = cells[context] // 2, walls[context] // 2
        if cells[context] % _CELLS_PER_UPDATE == 0:
            self._update(context)

    def _update(self, context: int) -> None:
        # Laplace's rule of succession.
        chance = CERTAIN * (self._walls[context] + 1) // (self._cells[context] + 2)
        self._set_chance(UNREAD + context, chance)
        for readings in (READ_ONCE, READ_TWICE) if self._senses_around else ():
            # Bayes' rule. Its scaling by CERTAIN is two shifts, to stay below 2**30.
            unread = chance * self._missed_permille // 1000
            chance = ((unread << 12) // (CERTAIN - chance + unread)) << 4
            self._set_chance(readings + context, chance)

    def _set_chance(self, known: int, of_wall: int) -> None:
        self.if_wall[known], self.if_floor[known] = surprisal(of_wall), surprisal(CERTAIN - of_wall)
        if self._senses_around:
            of_reading = of_wall * (1000 - self._missed_permille) // 1000
            self.if_read_open[known] = surprisal(CERTAIN - of_reading)


def _dirt_surprisals(briefing: Briefing) -> list[tuple[int, int]]:
    """Of reading no dirt, and then dirt. Each pair is for a cleaned cell and a fresh one."""
    if briefing.dirt_sensor == "none" or briefing.dirt_regrows or briefing.robots > 1:
        return [(0, 0)] * 2
    wrong, cap = briefing.wrong_dirt_permille, briefing.dirt_cap
    fresh_permille = briefing.dirt_rate_permille * (cap - briefing.drive_pickup) // cap
    cleaned, fresh = (
        CERTAIN * (wrong + max(dirty, _MIN_DIRTY_PERMILLE) * (1000 - 2 * wrong) // 1000) // 1000
        for dirty in (0, fresh_permille)
    )
    return [
        (surprisal(CERTAIN - cleaned), surprisal(CERTAIN - fresh)),
        (surprisal(cleaned), surprisal(fresh)),
    ]
