"""Where the robot may be, when it can hit a wall and not feel it.

Each track is one account of which moves went through, with its own map. A move that may have
failed splits a track in two. Every percept adds to a track's surprisal, and the most surprised
are dropped, so the map that survives is the repaired one.
"""

from gridvac_fw.agent import ABSENT, MOVES, SUCK, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import DIRT_LEFT, MARGIN_CELLS, OPEN, TERRAIN, UNKNOWN, VISITED, WALL
from gridvac_fw.mapping.probability import (
    BIT,
    CERTAIN,
    beacon_surprisal,
    distance_tenths,
    surprisal,
)

_MAX_TRACKS = 24
_MAX_CONTACT_TRACKS = 10  # touch seldom tells tracks apart, so more of them cost time for nothing
_MAX_MAP_BYTES = 24_000  # all tracks together, and twice this while they split
_DROPPED_AT = 15 * BIT  # more surprisal than the best track has
_PLAUSIBLE_WITHIN = 8 * BIT
_CONTRADICTION = CERTAIN >> 12  # the chance allowed for a map being wrong, so that none is lost
_SLIP = 3 * BIT
_PER_SLIPPED_CELL = 2 * BIT
_SLIP_AGAIN = 6 * BIT  # or it would explain every bump away, and never learn a wall
_SLIP_FADE = BIT // 4
_SLIPS = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if 0 < abs(x) + abs(y) <= 2]

_SEEN_TWICE = 0x04  # in an OPEN cell, which has no dirt bits
_WALL_PERMILLE = (130, 400, 650)  # of an unknown cell with 0, 1, or more walls beside it
# What a track knows of a cell: unknown, read as open once, or twice, each by the walls beside it.
_READ_ONCE, _READ_TWICE, _KNOWN_WALL, _KNOWN_FLOOR = 3, 6, 9, 10


class Hypothesis(DeadReckoning):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.surprisal = 0
        self.contradicted = False  # its map has been proved wrong somewhere
        self.done = False  # its map shows no work
        self.slip_surprisal = 0  # of slipping again; it fades as the robot moves

    def split(self) -> "Hypothesis":
        twin = Hypothesis(self._briefing)
        twin.grid.copy_from(self.grid)
        twin.x, twin.y, twin.here, twin.dock = self.x, self.y, self.here, self.dock
        twin.map_is_full, twin.slip_surprisal = self.map_is_full, self.slip_surprisal
        twin._wall_columns, twin._wall_rows = self._wall_columns, self._wall_rows
        twin.surprisal, twin.contradicted, twin.done = self.surprisal, self.contradicted, self.done
        return twin

    def knowledge(self, move: int) -> int:
        cells, width, cell = self.grid.cells, self.grid.width, self.here + self.grid.offsets[move]
        terrain = cells[cell] & TERRAIN
        if terrain == VISITED:
            return _KNOWN_FLOOR
        if terrain == WALL:
            return _KNOWN_WALL
        walls = (cells[cell - 1] == WALL) + (cells[cell + 1] == WALL)
        walls = min(walls + (cells[cell - width] == WALL) + (cells[cell + width] == WALL), 2)
        if terrain == UNKNOWN:
            return walls
        return walls + (_READ_TWICE if cells[cell] & _SEEN_TWICE else _READ_ONCE)


class Hypotheses:
    """`leader` is the track to act on."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.all = [Hypothesis(briefing)]  # the least surprised first
        self.leader = self.all[0]
        self.seeking_work = True
        self._around = briefing.wall_sensor == "around"
        self._walls = 0
        missed = briefing.missed_wall_permille
        walls = _wall_chances(missed, briefing.robots)
        self._if_wall = [surprisal(chance) for chance in walls]
        self._if_floor = [surprisal(CERTAIN - chance) for chance in walls]
        self._if_read_open = [surprisal(CERTAIN - c * (1000 - missed) // 1000) for c in walls]
        self._if_unfelt = 0 if self._around else surprisal(CERTAIN * missed // 1000)
        self._if_dirt = _dirt_surprisals(briefing)

    def update(self, action: int, percept: Percept) -> None:
        """Take in the percept that followed `action`."""
        for track in self.all:
            track.moved = False
        if action < SUCK:
            self._follow_move(action, percept.blocked or bool(self._walls >> action & 1))
        self._walls = percept.walls
        for track in self.all:
            self._weigh(track, action, percept)
        self._rank()

    def note_dock(self) -> None:
        for track in self.all:
            if track.dock and track.dock != (track.x, track.y):
                track.surprisal += surprisal(_CONTRADICTION)
                track.contradicted = True
            track.note_dock()
        self._rank()

    def note_dirt(self, bits: int) -> None:
        for track in self.all:
            track.note_dirt(bits)

    def may_be_somewhere_new(self) -> bool:
        for track in self.all:  # noqa: SIM110  # any() would allocate at each step
            if track.moved and track.first_visit:
                return True
        return False

    def keep_only_the_leader(self) -> None:
        self.all.clear()
        self.all.append(self.leader)
        self.leader.done = self.leader.contradicted = False

    def follow_another(self) -> bool:
        """The leader has no work left. Turn to a plausible track that may have some, if any."""
        self.leader.done = True
        self._choose_leader()
        return not self.leader.done

    def _room(self) -> int:
        """For how many tracks."""
        if self.leader.map_is_full:
            return 1
        most = _MAX_TRACKS if self._around else _MAX_CONTACT_TRACKS
        return max(min(most, _MAX_MAP_BYTES // len(self.leader.grid.cells)), 1)

    def _follow_move(self, move: int, felt: bool) -> None:
        room = self._room()
        limit = self.all[-1].surprisal + 2 * BIT if len(self.all) >= room else _DROPPED_AT
        for track in self.all[:]:
            known = track.knowledge(move)
            if felt and known == _KNOWN_FLOOR and track.surprisal < _PLAUSIBLE_WITHIN and room > 1:
                self._add_slips(track, move, 2 * room)
            if_blocked = self._if_wall[known] + (0 if felt else self._if_unfelt)
            if_moved = self._if_floor[known]
            moved = not felt and if_moved <= if_blocked
            unlikelier = max(if_moved, if_blocked)
            if not felt and track.surprisal + unlikelier < limit and len(self.all) < 2 * room - 1:
                self.all.append(track.split())
                _take(self.all[-1], move, known, not moved, unlikelier)
            _take(track, move, known, moved, if_moved if moved else if_blocked)

    def _add_slips(self, track: Hypothesis, move: int, most_tracks: int) -> None:
        """It has hit what its map calls floor. Perhaps it is a cell or two from where it thinks."""
        grid = track.grid
        for east, south in _SLIPS:
            x, y = track.x + east, track.y + south
            cell = grid.cell(x, y)
            if len(self.all) >= most_tracks or not grid.holds(x, y, MARGIN_CELLS):
                continue
            ahead = grid.cells[cell + grid.offsets[move]] & TERRAIN
            if grid.cells[cell] & TERRAIN == VISITED and ahead != VISITED:
                twin = track.split()
                twin.x, twin.y, twin.here, twin.contradicted = x, y, cell, True
                twin.surprisal += _SLIP + _PER_SLIPPED_CELL * (abs(east) + abs(south))
                twin.surprisal += track.slip_surprisal + (0 if ahead == WALL else BIT)
                twin.slip_surprisal += _SLIP_AGAIN
                twin.note_wall(move)
                self.all.append(twin)

    def _weigh(self, track: Hypothesis, action: int, percept: Percept) -> None:
        cells, briefing = track.grid.cells, self._briefing
        if track.robots_in_the_way:
            track.age_robots()
        track.grid.set_terrain(track.here, VISITED)
        if self._around:
            for move in MOVES:
                known = track.knowledge(move)
                if percept.walls >> move & 1:
                    _take(track, move, known, False, self._if_wall[known])
                    continue
                track.surprisal += self._if_read_open[known]
                if known < _READ_TWICE:
                    seen = OPEN if known < _READ_ONCE else OPEN | _SEEN_TWICE
                    cells[track.here + track.grid.offsets[move]] = seen
        track.fill_in_known_walls()
        if action < SUCK:
            fresh = (track.moved and track.first_visit) or cells[track.here] & DIRT_LEFT
            track.surprisal += self._if_dirt[(2 if fresh else 0) + (percept.dirt > 0)]
        if track.dock and briefing.beacon_sigma_tenths != ABSENT:
            distance = distance_tenths(track.x - track.dock[0], track.y - track.dock[1])
            track.surprisal += beacon_surprisal(briefing, distance, percept.beacon) // 2

    def _rank(self) -> None:
        tracks = self.all
        # The index settles ties, because MicroPython's sort is not stable.
        order = sorted([track.surprisal << 6 | index for index, track in enumerate(tracks)])
        room = self._room()
        least = order[0] >> 6
        self.all = [tracks[key & 63] for key in order[:room] if (key >> 6) - least < _DROPPED_AT]
        for track in self.all:
            track.surprisal -= least
        self._choose_leader()

    def _choose_leader(self) -> None:
        chosen = self.all[0]
        if self.seeking_work:
            for track in self.all:
                if not track.done and track.surprisal < _PLAUSIBLE_WITHIN:
                    chosen = track
                    break
        self.leader = chosen


def _take(track: Hypothesis, move: int, known: int, moved: bool, surprisal: int) -> None:
    track.surprisal += surprisal
    if known == (_KNOWN_WALL if moved else _KNOWN_FLOOR):
        track.contradicted = True
    if moved:
        track.advance(move)
        track.slip_surprisal = max(track.slip_surprisal - _SLIP_FADE, 0)
        track.done = track.done and not track.first_visit
    else:
        track.note_wall(move)


def _wall_chances(missed_permille: int, robots: int) -> list[int]:
    """The chance of a wall, for each state of knowledge."""
    chances = [CERTAIN * permille // 1000 for permille in _WALL_PERMILLE]
    for index in range(_READ_TWICE):
        unread = chances[index] * missed_permille // 1000
        chances.append((unread << 12) // (CERTAIN - chances[index] + unread) << 4)
    on_floor = _CONTRADICTION if robots == 1 else CERTAIN >> 4
    return chances + [CERTAIN - on_floor, on_floor]


def _dirt_surprisals(briefing: Briefing) -> list[int]:
    """Of reading no dirt and dirt, on a cell that has been cleaned and then on a fresh one."""
    if briefing.dirt_sensor == "none" or briefing.dirt_regrows or briefing.robots > 1:
        return [0] * 4
    wrong, cap = briefing.wrong_dirt_permille, briefing.dirt_cap
    fresh = briefing.dirt_rate_permille * (cap - briefing.drive_pickup) // cap
    surprisals = []
    for dirty in (2, max(fresh, 2)):
        reads_dirty = CERTAIN * (wrong + dirty * (1000 - 2 * wrong) // 1000) // 1000
        surprisals += [surprisal(CERTAIN - reads_dirty), surprisal(reads_dirty)]
    return surprisals
