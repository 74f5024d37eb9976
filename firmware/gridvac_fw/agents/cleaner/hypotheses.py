"""Where the robot may be, when it can hit a wall and not feel it: multi-hypothesis tracking.

A hypothesis says which moves went through, and so has its own position and its own map. A move
that may have failed splits a hypothesis in two. Every percept adds to its surprisal, which is its
negative log-likelihood. The least likely are pruned, as in a beam search, so the map that
survives is the repaired one.
"""

from gridvac_fw.agent import ABSENT, LAST_MOVE, MOVES, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import DIRT_LEFT, MARGIN_CELLS, OPEN, TERRAIN, UNKNOWN, VISITED, WALL
from gridvac_fw.mapping.probability import (
    BIT,
    CERTAIN,
    beacon_surprisal,
    distance_tenths,
    surprisal,
)

# The limits trade heap and time against keeping the true hypothesis. They and the surprisals
# below are judgements, which the missed-wall cases of benchmarks/agents.py check.
_MAX_HYPOTHESES = 24
_MAX_CONTACT_HYPOTHESES = 10  # touch seldom tells them apart, so more cost time for nothing
_MAX_MAP_BYTES = 24_000  # all maps together, and twice this while they split
_INDEX_BITS = 6  # hold the index of any hypothesis, in a sort key
_DROPPED_AT = 15 * BIT  # more surprisal than the likeliest has
_PLAUSIBLE_WITHIN = 8 * BIT
_CONTRADICTION = CERTAIN >> 12  # the chance that a map is wrong, so one error is not fatal

# A slip is an offset of up to two cells from where a hypothesis puts the robot.
_SLIPS = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if 0 < abs(x) + abs(y) <= 2]
_SLIP = 3 * BIT
_PER_SLIPPED_CELL = 2 * BIT
_SLIP_AGAIN = 6 * BIT  # or it would explain every bump away, and never learn a wall
_SLIP_FADE = BIT // 4  # for each move

_SEEN_TWICE = 0x04  # a flag in an OPEN cell, which has no dirt bits
_WALL_PERMILLE = (130, 400, 650)  # the prior of an unknown cell with 0, 1, or more walls beside it

# What a hypothesis knows of a cell, as an index into the tables of surprisal. To the first three,
# add the number of walls beside the cell: 0, 1, or 2 for more.
_UNREAD = 0
_READ_ONCE = 3  # the wall sensor has called it open
_READ_TWICE = 6
_KNOWN_WALL = 9
_KNOWN_FLOOR = 10


class Hypothesis(DeadReckoning):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.surprisal = 0
        self.contradicted = False  # its map has been proved wrong somewhere
        self.done = False  # its map shows no work
        self.slip_surprisal = 0  # of slipping again; it fades as the robot moves

    def split(self) -> "Hypothesis":
        copy = Hypothesis(self._briefing)
        copy.grid.copy_from(self.grid)
        copy.x, copy.y, copy.here, copy.dock = self.x, self.y, self.here, self.dock
        copy.map_is_full, copy.slip_surprisal = self.map_is_full, self.slip_surprisal
        copy._wall_columns, copy._wall_rows = self._wall_columns, self._wall_rows
        copy.surprisal, copy.contradicted, copy.done = self.surprisal, self.contradicted, self.done
        return copy

    def knowledge(self, move: int) -> int:
        """What it knows of the cell that `move` would enter."""
        cells, width, cell = self.grid.cells, self.grid.width, self.here + self.grid.offsets[move]
        terrain = cells[cell] & TERRAIN
        if terrain == VISITED:
            return _KNOWN_FLOOR
        if terrain == WALL:
            return _KNOWN_WALL
        walls = (cells[cell - 1] == WALL) + (cells[cell + 1] == WALL)
        walls = min(walls + (cells[cell - width] == WALL) + (cells[cell + width] == WALL), 2)
        if terrain == UNKNOWN:
            return _UNREAD + walls
        return walls + (_READ_TWICE if cells[cell] & _SEEN_TWICE else _READ_ONCE)


class Hypotheses:
    """`leader` is the hypothesis to act on."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.all = [Hypothesis(briefing)]  # the likeliest first
        self.leader = self.all[0]
        self.prefers_work = True
        self._around = briefing.wall_sensor == "around"
        self._walls = 0  # as sensed at the last step
        missed = briefing.missed_wall_permille
        walls = _wall_chances(missed, briefing.robots)
        # The surprisal of each outcome, indexed by what is known of the cell.
        self._if_wall = [surprisal(chance) for chance in walls]
        self._if_floor = [surprisal(CERTAIN - chance) for chance in walls]
        self._if_read_open = [surprisal(CERTAIN - c * (1000 - missed) // 1000) for c in walls]
        self._if_unfelt = 0 if self._around else surprisal(CERTAIN * missed // 1000)
        self._if_dirt = _dirt_surprisals(briefing)

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`."""
        for hypothesis in self.all:
            hypothesis.moved = False
        if action <= LAST_MOVE:
            felt = percept.blocked or bool((self._walls >> action) & 1)
            self._follow_move(action, felt)
        self._walls = percept.walls
        for hypothesis in self.all:
            self._weigh(hypothesis, action, percept)
        self._rank()

    def note_dock(self) -> None:
        for hypothesis in self.all:
            if hypothesis.dock and hypothesis.dock != (hypothesis.x, hypothesis.y):
                hypothesis.surprisal += surprisal(_CONTRADICTION)
                hypothesis.contradicted = True
            hypothesis.note_dock()
        self._rank()

    def note_dirt(self, bits: int) -> None:
        for hypothesis in self.all:
            hypothesis.note_dirt(bits)

    def may_be_somewhere_new(self) -> bool:
        for hypothesis in self.all:  # noqa: SIM110  # any() would allocate at each step
            if hypothesis.moved and hypothesis.first_visit:
                return True
        return False

    def keep_only_the_leader(self) -> None:
        self.all.clear()
        self.all.append(self.leader)
        self.leader.done = self.leader.contradicted = False

    def follow_another(self) -> bool:
        """The leader has no work left. Turns to a plausible one that may have some, if any."""
        self.leader.done = True
        self._choose_leader()
        return not self.leader.done

    def _capacity(self) -> int:
        """How many hypotheses it may keep."""
        if self.leader.map_is_full:
            return 1
        most = _MAX_HYPOTHESES if self._around else _MAX_CONTACT_HYPOTHESES
        return max(min(most, _MAX_MAP_BYTES // len(self.leader.grid.cells)), 1)

    def _follow_move(self, move: int, felt: bool) -> None:
        """Each takes its likelier outcome. A copy takes the other, if that might survive."""
        capacity = self._capacity()
        is_full = len(self.all) >= capacity
        limit = self.all[-1].surprisal + 2 * BIT if is_full else _DROPPED_AT
        for hypothesis in self.all[:]:
            known = hypothesis.knowledge(move)
            hit_floor = felt and known == _KNOWN_FLOOR
            if hit_floor and hypothesis.surprisal < _PLAUSIBLE_WITHIN and capacity > 1:
                self._add_slips(hypothesis, move, 2 * capacity)
            if_blocked = self._if_wall[known] + (0 if felt else self._if_unfelt)
            if_moved = self._if_floor[known]
            moved = not felt and if_moved <= if_blocked
            unlikelier = max(if_moved, if_blocked)
            has_space = len(self.all) < 2 * capacity - 1
            if not felt and has_space and hypothesis.surprisal + unlikelier < limit:
                self.all.append(hypothesis.split())
                _apply_outcome(self.all[-1], move, known, not moved, unlikelier)
            _apply_outcome(hypothesis, move, known, moved, if_moved if moved else if_blocked)

    def _add_slips(self, hypothesis: Hypothesis, move: int, most: int) -> None:
        """It has hit what its map calls floor. Perhaps it is a cell or two from where it thinks."""
        grid = hypothesis.grid
        for east, south in _SLIPS:
            x, y = hypothesis.x + east, hypothesis.y + south
            cell = grid.cell(x, y)
            if len(self.all) >= most or not grid.holds(x, y, MARGIN_CELLS):
                continue
            ahead = grid.cells[cell + grid.offsets[move]] & TERRAIN
            if (grid.cells[cell] & TERRAIN) == VISITED and ahead != VISITED:
                copy = hypothesis.split()
                copy.x, copy.y, copy.here, copy.contradicted = x, y, cell, True
                copy.surprisal += _SLIP + _PER_SLIPPED_CELL * (abs(east) + abs(south))
                copy.surprisal += hypothesis.slip_surprisal + (0 if ahead == WALL else BIT)
                copy.slip_surprisal += _SLIP_AGAIN
                copy.note_wall(move)
                self.all.append(copy)

    def _weigh(self, hypothesis: Hypothesis, action: int, percept: Percept) -> None:
        cells, briefing = hypothesis.grid.cells, self._briefing
        if hypothesis.robots_in_the_way:
            hypothesis.age_robots()
        hypothesis.grid.set_terrain(hypothesis.here, VISITED)
        if self._around:
            for move in MOVES:
                known = hypothesis.knowledge(move)
                if (percept.walls >> move) & 1:
                    _apply_outcome(hypothesis, move, known, False, self._if_wall[known])
                    continue
                hypothesis.surprisal += self._if_read_open[known]
                if known < _READ_TWICE:
                    seen = OPEN if known < _READ_ONCE else OPEN | _SEEN_TWICE
                    cells[hypothesis.here + hypothesis.grid.offsets[move]] = seen
        hypothesis.fill_in_known_walls()
        if action <= LAST_MOVE:
            has_dirt_left = cells[hypothesis.here] & DIRT_LEFT
            fresh = (hypothesis.moved and hypothesis.first_visit) or has_dirt_left
            if_clean, if_dirty = self._if_dirt[1 if fresh else 0]
            hypothesis.surprisal += if_dirty if percept.dirt > 0 else if_clean
        if hypothesis.dock and briefing.beacon_sigma_tenths != ABSENT:
            distance = distance_tenths(
                hypothesis.x - hypothesis.dock[0], hypothesis.y - hypothesis.dock[1]
            )
            # At half weight, so that the beacon's noise alone seldom changes the leader.
            hypothesis.surprisal += beacon_surprisal(briefing, distance, percept.beacon) // 2

    def _rank(self) -> None:
        """Sorts and prunes them, and counts surprisal from the likeliest."""
        unsorted = self.all
        # The index settles ties, because MicroPython's sort is not stable.
        keys = sorted([(each.surprisal << _INDEX_BITS) | i for i, each in enumerate(unsorted)])
        least, index_mask = keys[0] >> _INDEX_BITS, (1 << _INDEX_BITS) - 1
        self.all = [
            unsorted[key & index_mask]
            for key in keys[: self._capacity()]
            if (key >> _INDEX_BITS) - least < _DROPPED_AT
        ]
        for hypothesis in self.all:
            hypothesis.surprisal -= least
        self._choose_leader()

    def _choose_leader(self) -> None:
        chosen = self.all[0]
        if self.prefers_work:
            for hypothesis in self.all:
                if not hypothesis.done and hypothesis.surprisal < _PLAUSIBLE_WITHIN:
                    chosen = hypothesis
                    break
        self.leader = chosen


def _apply_outcome(
    hypothesis: Hypothesis, move: int, known: int, moved: bool, surprisal: int
) -> None:
    hypothesis.surprisal += surprisal
    if known == (_KNOWN_WALL if moved else _KNOWN_FLOOR):
        hypothesis.contradicted = True
    if moved:
        hypothesis.advance(move)
        hypothesis.slip_surprisal = max(hypothesis.slip_surprisal - _SLIP_FADE, 0)
        hypothesis.done = hypothesis.done and not hypothesis.first_visit
    else:
        hypothesis.note_wall(move)


def _wall_chances(missed_permille: int, robots: int) -> list[int]:
    """The chance of a wall, for each state of knowledge."""
    chances = [CERTAIN * permille // 1000 for permille in _WALL_PERMILLE]
    # Bayes' rule gives the chance after one reading of "open", and from that after two. The
    # scaling by CERTAIN is split into shifts of 12 and 4 bits, to stay below 2**30.
    for index in range(2 * len(_WALL_PERMILLE)):
        unread = chances[index] * missed_permille // 1000
        chances.append(((unread << 12) // (CERTAIN - chances[index] + unread)) << 4)
    on_floor = _CONTRADICTION if robots == 1 else CERTAIN >> 4
    return chances + [CERTAIN - on_floor, on_floor]


def _dirt_surprisals(briefing: Briefing) -> list[tuple[int, int]]:
    """Of reading no dirt and dirt, on a cell that has been cleaned and then on a fresh one."""
    if briefing.dirt_sensor == "none" or briefing.dirt_regrows or briefing.robots > 1:
        return [(0, 0)] * 2
    wrong, cap = briefing.wrong_dirt_permille, briefing.dirt_cap
    fresh = briefing.dirt_rate_permille * (cap - briefing.drive_pickup) // cap
    surprisals = []
    for dirty in (2, max(fresh, 2)):
        reads_dirty = CERTAIN * (wrong + dirty * (1000 - 2 * wrong) // 1000) // 1000
        surprisals.append((surprisal(CERTAIN - reads_dirty), surprisal(reads_dirty)))
    return surprisals
