"""Plain passes over a floor of any size, each from the cell where the first began."""

from gridvac_fw.agent import IDLE
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import OPEN, VISITED
from gridvac_fw.mapping.search import Route, route_to, route_to_work

_MAX_CELLS_FOR_TWO_SEARCHES = 900  # on a larger map, two in one step would take a chip too long
_LAP_MOVES_PER_CELL = 2  # even a depth-first walk of the map takes no more


class Lap:
    """Recorded moves, four to a byte. A buffer that grew would break up the heap."""

    def __init__(self, max_moves: int) -> None:
        self._packed = bytearray(max_moves // 4 + 1)
        self._moves = self._position = 0

    def record(self, move: int) -> None:
        if self._moves < 4 * len(self._packed):
            self._packed[self._moves >> 2] |= move << (2 * (self._moves & 3))
            self._moves += 1

    def is_whole(self) -> bool:
        return 0 < self._moves < 4 * len(self._packed)

    def replay(self) -> int:
        position, self._position = self._position, (self._position + 1) % self._moves
        return (self._packed[position >> 2] >> (2 * (position & 3))) & 3


class Passes:
    """The first pass explores. The second is recorded, and replayed from then on.

    Replaying costs no search, and keeps the gaps between a cell's visits even.
    """

    def __init__(self, reckoning: DeadReckoning) -> None:
        self._reckoning = reckoning
        self._route: Route | None = None
        self._closing = False  # on the way back to the first cell
        self._lap: Lap | None = None
        self._replaying = False
        self.explored = False

    def forget_route(self) -> None:
        """Call after a bump."""
        self._route = None

    def next_move(self) -> int:
        """IDLE when the floor is a single cell, or a long search has taken the step."""
        move = IDLE if self._replaying else self._search()
        if self._lap and self._replaying:
            return self._lap.replay()
        if self._lap and move != IDLE:
            self._lap.record(move)
        return move

    def _search(self) -> int:
        reckoning, grid, route = self._reckoning, self._reckoning.grid, self._route
        if route and route.length and not reckoning.is_wall(route.peek()):
            return route.pop()
        if not self._closing:
            route = route_to_work(grid, reckoning.here)
            if route is None:
                self.explored = self._closing = True
                if len(grid.cells) > _MAX_CELLS_FOR_TWO_SEARCHES:
                    self._route = None
                    return IDLE
        if self._closing:
            route = route_to(grid, reckoning.here, grid.cell(0, 0))
            if not (route and route.length):
                self._start_pass()
                route = route_to_work(grid, reckoning.here)
        self._route = route
        return route.pop() if route else IDLE

    def _start_pass(self) -> None:
        grid = self._reckoning.grid
        self._closing = False
        if self._lap and self._lap.is_whole():
            self._replaying = True
        else:
            self._lap = Lap(_LAP_MOVES_PER_CELL * len(grid.cells))
        grid.replace(VISITED, OPEN)
        grid.set_terrain(self._reckoning.here, VISITED)
