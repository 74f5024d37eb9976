"""Plain passes over a floor of any size, each from the cell where the first began."""

from gridvac_fw.agent import IDLE
from gridvac_fw.mapping.grid import OPEN, VISITED
from gridvac_fw.mapping.search import Route, route_to, route_to_work
from gridvac_fw.mapping.tracker import Tracker

_MAX_LAP_MOVES = 16_000
_MAX_CELLS_FOR_TWO_SEARCHES = 900  # in one step


class Passes:
    """The first pass explores. The second is recorded, and replayed from then on.

    Replaying costs no search, and keeps the gaps between a cell's visits even.
    """

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._route: Route | None = None
        self._closing = False  # on the way back to the first cell
        self._lap: bytearray | None = None
        self._replayed_moves = -1  # of this lap; negative until one has been recorded
        self.explored = False

    def forget_route(self) -> None:
        """Call after a bump."""
        self._route = None

    def next_move(self) -> int:
        """IDLE when the floor is a single cell, or a long search has taken the step."""
        if self._replayed_moves < 0:
            move = self._search()
            if self._replayed_moves < 0:
                self._record(move)
                return move
        assert self._lap
        move = self._lap[self._replayed_moves]
        self._replayed_moves = (self._replayed_moves + 1) % len(self._lap)
        return move

    def _search(self) -> int:
        tracker, grid, route = self._tracker, self._tracker.grid, self._route
        if route and route.length and not tracker.is_wall(route.peek()):
            return route.pop()
        if not self._closing:
            route = route_to_work(grid, tracker.here)
            if route is None:
                self.explored = self._closing = True
                if len(grid.cells) > _MAX_CELLS_FOR_TWO_SEARCHES:
                    self._route = None
                    return IDLE
        if self._closing:
            route = route_to(grid, tracker.here, grid.cell(0, 0))
            if not (route and route.length):
                self._start_pass()
                route = route_to_work(grid, tracker.here)
        self._route = route
        return route.pop() if route else IDLE

    def _start_pass(self) -> None:
        self._closing = False
        if self._lap:
            self._replayed_moves = 0
        else:
            self._lap = bytearray()
        self._tracker.grid.replace(VISITED, OPEN)
        self._tracker.grid.set_terrain(self._tracker.here, VISITED)

    def _record(self, move: int) -> None:
        if self._lap is None or move == IDLE:
            return
        try:
            self._lap.append(move)
        except MemoryError:
            self._lap = None
        if self._lap and len(self._lap) > _MAX_LAP_MOVES:
            self._lap = None
