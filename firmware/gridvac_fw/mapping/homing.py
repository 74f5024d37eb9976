"""The way home, and whether battery and time will still cover it."""

from gridvac_fw.agent import ABSENT, Briefing, Percept
from gridvac_fw.mapping.grid import FLOOR
from gridvac_fw.mapping.search import Route, route_to
from gridvac_fw.mapping.tracker import Tracker


class Homing:
    """For a robot that started on its dock."""

    def __init__(self, briefing: Briefing, tracker: Tracker) -> None:
        self._briefing = briefing
        self._tracker = tracker
        # Never below the true distance. It is searched for afresh only when it would say no.
        self._moves_bound = 0

    def update(self) -> None:
        if self.at_dock():
            self._moves_bound = 0
        elif self._tracker.moved:
            self._moves_bound += 1

    def at_dock(self) -> bool:
        return self._tracker.x == 0 and self._tracker.y == 0

    def route(self) -> Route | None:
        return self._route_from(self._tracker.here)

    def allows_suck(self, percept: Percept) -> bool:
        if self._covers(percept, self._moves_bound, 1):
            return True
        self._tighten()
        return self._covers(percept, self._moves_bound, 1)

    def allows_trip(self, percept: Percept, trip: Route, sucks: int) -> bool:
        """Whether it can follow `trip`, suck there and still get home."""
        if self._covers(percept, self._moves_bound + 2 * trip.length, sucks):
            return True
        self._tighten()
        if self._covers(percept, self._moves_bound + 2 * trip.length, sucks):
            return True
        grid = self._tracker.grid
        end = grid.cell(trip.x, trip.y)
        back = self._route_from(end)
        if back is None:
            return False
        moves = trip.length + back.length
        if not grid.cells[end] & FLOOR:  # it may be a wall, and the way back is then another
            back = self._route_from(end - grid.offsets[trip.last()])
            moves = max(moves, trip.length + (back.length if back else 0))
        return self._covers(percept, moves, sucks)

    def _tighten(self) -> None:
        route = self.route()
        if route is not None:
            self._moves_bound = route.length

    def _route_from(self, cell: int) -> Route | None:
        grid = self._tracker.grid
        return route_to(grid, cell, grid.cell(0, 0))

    def _covers(self, percept: Percept, moves: int, sucks: int) -> bool:
        if moves + sucks > percept.steps_left:
            return False
        energy = moves * self._briefing.move_cost + sucks * self._briefing.suck_cost
        return percept.battery == ABSENT or energy <= percept.battery
