"""Where the robot may be, when it can hit a wall and not feel it: multi-hypothesis tracking.

A move that may have failed splits a hypothesis in two. Every percept adds to a hypothesis's
surprisal, which is its negative log-likelihood, and the least likely are pruned, as in a beam
search. There is one grid, which holds the leader's map. When another hypothesis takes the lead,
its edits are written to the grid, and that repairs the map back to the missed contact.
"""

from gridvac_fw.agent import ABSENT, LAST_MOVE, MOVES, Briefing, Percept
from gridvac_fw.agents.cleaner.hypothesis import SEEN_TWICE, Hypothesis
from gridvac_fw.agents.cleaner.sensor_model import (
    KNOWN_FLOOR,
    KNOWN_WALL,
    READ_ONCE,
    READ_TWICE,
    SensorModel,
    by_noise,
)
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import DIRT_LEFT, FLOOR, MARGIN_CELLS, OPEN, TERRAIN, VISITED, WALL
from gridvac_fw.mapping.probability import BIT, beacon_surprisal, distance_tenths

# These were tuned on seeds below 3,000 of the cases in benchmarks/stranding.py. The first four
# bound the heap and the time of a step, whatever the size of the floor. A pair is for `by_noise`.
_MAX_CONTACT_HYPOTHESES = (16, 32)
_MAX_AROUND_HYPOTHESES = 24
_MAX_EDITS = 100  # of one hypothesis
_MAX_OFFSET_CELLS = 4  # of one hypothesis from the likeliest
_DROPPED_AT = (15 * BIT, 19 * BIT)  # more surprisal than the likeliest has
_PLAUSIBLE_WITHIN = 8 * BIT
_LEAD_OVER_LAST = 2 * BIT  # in a full set, a copy is made only if it is about as good as the last
_MAX_BEFORE_PRUNING = 48
_INDEX_BITS = 7  # hold the index of any hypothesis, in a sort key

# A slip is an offset of up to two cells from where a hypothesis puts the robot.
_SLIP_CELLS = 2
_SLIPS = [
    (east, south)
    for east in range(-_SLIP_CELLS, _SLIP_CELLS + 1)
    for south in range(-_SLIP_CELLS, _SLIP_CELLS + 1)
    if 0 < abs(east) + abs(south) <= _SLIP_CELLS
]
_SLIP = 3 * BIT
_PER_SLIPPED_CELL = 2 * BIT
_SLIP_AGAIN = 6 * BIT  # or it would explain every bump away, and never learn a wall
_SLIP_FADE = BIT // 4  # for each move


class Hypotheses:
    """It keeps `reckoning` at the position and the map of `leader`, the hypothesis to act on."""

    def __init__(self, briefing: Briefing, reckoning: DeadReckoning) -> None:
        self._briefing = briefing
        self._reckoning = reckoning
        self._model = SensorModel(briefing)
        self._around = briefing.wall_sensor == "around"
        self._capacity = by_noise(briefing, _MAX_CONTACT_HYPOTHESES)
        self._dropped_at = by_noise(briefing, _DROPPED_AT)
        if self._around:  # four readings a step settle doubt soon, at any noise
            self._capacity, self._dropped_at = _MAX_AROUND_HYPOTHESES, _DROPPED_AT[0]
        self._walls = 0  # as sensed at the last step
        self.leader = Hypothesis(reckoning.grid, reckoning.here)
        self.all = [self.leader]  # the likeliest first
        self.prefers_work = True
        reckoning.grid.set_terrain(reckoning.here, VISITED)
        self.make_room()

    def make_room(self) -> bool:
        """Grows the grid, so that every hypothesis can make a move. False if it cannot grow."""
        reckoning, reach = self._reckoning, _MAX_OFFSET_CELLS + 1
        grid, x, y = reckoning.grid, reckoning.x, reckoning.y
        if grid.holds(x, y, MARGIN_CELLS + reach):
            return True
        width, left, top = grid.width, grid.left, grid.top
        has_room = grid.make_room(x - reach, y - reach) and grid.make_room(x + reach, y + reach)
        reckoning.here = grid.cell(x, y)

        def moved(cell: int) -> int:
            return grid.cell(cell % width + left, cell // width + top)

        for each in self.all:
            each.here = moved(each.here)
            each.edits = {moved(cell): content for cell, content in each.edits.items()}
        return has_room

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`."""
        reckoning = self._reckoning
        if reckoning.robots_in_the_way:
            reckoning.age_robots()
        for hypothesis in self.all:
            hypothesis.moved = False
        walls = percept.walls
        if action <= LAST_MOVE:
            felt = percept.blocked or bool((self._walls >> action) & 1)
            self._follow_move(action, felt)
            walls |= percept.blocked << action
            self._weigh_dirt(percept.dirt)
        self._walls = percept.walls
        if self._around:
            self._weigh_walls(percept.walls)
        self._weigh_beacon(percept.beacon)
        self._prune()
        self._choose_leader()
        # The reckoning adds what only it knows of: other robots, and a room's size.
        for move in MOVES if walls else ():
            if (walls >> move) & 1:
                reckoning.note_wall(move)
        reckoning.fill_in_known_walls()

    def note_dock(self) -> None:
        """The robot is on the dock, which settles where it is."""
        reckoning = self._reckoning
        if reckoning.dock:
            dock = reckoning.grid.cell(*reckoning.dock)
            there = [each for each in self.all if each.here == dock]
            if not there:
                there = [self.leader.split()]
                there[0].here, there[0].contradicted = dock, True
                there[0].write(dock, VISITED)
            self._lead_with(there[0])
        self.all = [self.leader]
        self.leader.surprisal = 0
        reckoning.note_dock()

    def may_be_somewhere_new(self) -> bool:
        for hypothesis in self.all:  # noqa: SIM110  # any() would allocate at each step
            if hypothesis.moved and hypothesis.first_visit:
                return True
        return False

    def keep_only_the_leader(self) -> None:
        self.all = [self.leader]
        self.leader.surprisal = 0
        self.leader.done = self.leader.contradicted = False

    def follow_another(self) -> bool:
        """The leader has no work left. Turns to a plausible one that may have some, if any."""
        self.leader.done = True
        self._choose_leader()
        return not self.leader.done

    def _follow_move(self, move: int, felt: bool) -> None:
        """Each takes its likelier outcome. A copy takes the other, if that might survive."""
        model, offset = self._model, self._reckoning.grid.offsets[move]
        is_full = len(self.all) >= self._capacity
        limit = self.all[-1].surprisal + _LEAD_OVER_LAST if is_full else self._dropped_at
        for hypothesis in self.all[:]:
            ahead = hypothesis.here + offset
            known = hypothesis.knowledge(move)
            if known < READ_ONCE and hypothesis is self.leader:
                model.learn(known, felt)
            if felt:
                if known == KNOWN_FLOOR and hypothesis.surprisal < _PLAUSIBLE_WITHIN:
                    self._add_slips(hypothesis, offset)
                self._meet_wall(hypothesis, ahead, known, model.if_wall[known])
                continue
            if_blocked, if_moved = model.if_wall[known] + model.if_unfelt, model.if_floor[known]
            mover = stayer = hypothesis
            if hypothesis.surprisal + max(if_moved, if_blocked) < limit:
                self.all.append(hypothesis.split())
                if if_moved <= if_blocked:
                    stayer = self.all[-1]
                else:
                    mover = self.all[-1]
            if mover is not stayer or if_moved > if_blocked:
                self._meet_wall(stayer, ahead, known, if_blocked)
            if mover is not stayer or if_moved <= if_blocked:
                _enter(mover, ahead, known, if_moved)

    def _meet_wall(self, hypothesis: Hypothesis, cell: int, known: int, surprisal: int) -> None:
        hypothesis.surprisal += surprisal
        if known == KNOWN_FLOOR:
            hypothesis.contradicted = True
        may_be_a_robot = self._briefing.robots > 1 and hypothesis.content(cell) & FLOOR
        if known != KNOWN_WALL and not may_be_a_robot:
            hypothesis.write(cell, WALL)

    def _add_slips(self, hypothesis: Hypothesis, offset: int) -> None:
        """It has hit what its map calls floor. Perhaps it is a cell or two from where it thinks."""
        for east, south in _SLIPS:
            cell = hypothesis.here + south * hypothesis.grid.width + east
            if len(self.all) >= _MAX_BEFORE_PRUNING:
                return
            if (hypothesis.content(cell) & TERRAIN) != VISITED:
                continue
            ahead = hypothesis.content(cell + offset) & TERRAIN
            if ahead != VISITED:
                copy = hypothesis.split()
                copy.here, copy.contradicted = cell, True
                copy.surprisal += _SLIP + _PER_SLIPPED_CELL * (abs(east) + abs(south))
                copy.surprisal += hypothesis.slip_surprisal + (0 if ahead == WALL else BIT)
                copy.slip_surprisal += _SLIP_AGAIN
                copy.write(cell + offset, WALL)
                self.all.append(copy)

    def _weigh_walls(self, walls: int) -> None:
        model, offsets = self._model, self._reckoning.grid.offsets
        for hypothesis in self.all:
            for move in MOVES:
                cell = hypothesis.here + offsets[move]
                known = hypothesis.knowledge(move)
                if known < READ_ONCE and hypothesis is self.leader:
                    model.learn(known, bool((walls >> move) & 1))
                if (walls >> move) & 1:
                    self._meet_wall(hypothesis, cell, known, model.if_wall[known])
                    continue
                hypothesis.surprisal += model.if_read_open[known]
                if known < READ_TWICE:
                    hypothesis.write(cell, OPEN if known < READ_ONCE else OPEN | SEEN_TWICE)

    def _weigh_dirt(self, reading: int) -> None:
        if_cleaned, if_fresh = self._model.if_dirt[reading > 0]
        cells = self._reckoning.grid.cells
        for each in self.all:
            fresh = (each.moved and each.first_visit) or cells[each.here] & DIRT_LEFT
            each.surprisal += if_fresh if fresh else if_cleaned

    def _weigh_beacon(self, reading: int) -> None:
        briefing, dock, grid = self._briefing, self._reckoning.dock, self._reckoning.grid
        if len(self.all) == 1 or not dock or briefing.beacon_sigma_tenths == ABSENT:
            return
        width, column, row = grid.width, dock[0] - grid.left, dock[1] - grid.top
        for each in self.all:
            distance = distance_tenths(each.here % width - column, each.here // width - row)
            each.surprisal += beacon_surprisal(briefing, distance, reading)

    def _prune(self) -> None:
        """Sorts them, counts surprisal from the likeliest, and drops the least useful."""
        unsorted, width = self.all, self._reckoning.grid.width
        # The index settles ties, because MicroPython's sort is not stable.
        keys = sorted([(each.surprisal << _INDEX_BITS) | i for i, each in enumerate(unsorted)])
        least, index_mask = keys[0] >> _INDEX_BITS, (1 << _INDEX_BITS) - 1
        best = unsorted[keys[0] & index_mask]
        column, row = best.here % width, best.here // width
        self.all = []
        for key in keys[: self._capacity]:
            each = unsorted[key & index_mask]
            each.surprisal -= least
            if each.surprisal >= self._dropped_at:
                break
            cells_away = abs(each.here % width - column) + abs(each.here // width - row)
            if each is best or (cells_away <= _MAX_OFFSET_CELLS and len(each.edits) <= _MAX_EDITS):
                self.all.append(each)

    def _choose_leader(self) -> None:
        chosen = self.all[0]
        if self.prefers_work and chosen.done:
            for hypothesis in self.all:
                if not hypothesis.done and hypothesis.surprisal < _PLAUSIBLE_WITHIN:
                    chosen = hypothesis
                    break
        self._lead_with(chosen)

    def _lead_with(self, leader: Hypothesis) -> None:
        """Writes its edits to the grid. Each of the others gets edits that keep its own map."""
        reckoning = self._reckoning
        grid, cells = reckoning.grid, reckoning.grid.cells
        if leader.edits:
            for cell, content in leader.edits.items():
                before, cells[cell] = cells[cell], content
                for other in self.all:
                    if other is not leader:
                        other.write(cell, other.edits.get(cell, before))
            leader.edits = {}
        self.leader = leader
        reckoning.here = leader.here
        reckoning.x, reckoning.y = grid.x_of(leader.here), grid.y_of(leader.here)
        reckoning.moved, reckoning.first_visit = leader.moved, leader.first_visit


def _enter(hypothesis: Hypothesis, cell: int, known: int, surprisal: int) -> None:
    hypothesis.surprisal += surprisal
    hypothesis.here, hypothesis.moved, hypothesis.first_visit = cell, True, known != KNOWN_FLOOR
    if hypothesis.slip_surprisal:
        hypothesis.slip_surprisal -= _SLIP_FADE
    if known != KNOWN_FLOOR:
        hypothesis.write(cell, VISITED)
        hypothesis.done = False
        if known == KNOWN_WALL:
            hypothesis.contradicted = True
