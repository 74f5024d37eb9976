"""Whether battery and time will still cover the way home."""

from gridvac_fw.agent import ABSENT, Briefing, Percept
from gridvac_fw.mapping.grid import FLOOR
from gridvac_fw.mapping.search import Route, route_to
from gridvac_fw.mapping.tracker import Tracker

_MAX_RESERVE_MOVES = 150


class Homing:
    """Works on the tracker that it is given each time."""

    def __init__(self, briefing: Briefing, may_stray: bool) -> None:
        self._briefing = briefing
        # With exact senses and the room to itself, the way home is known to the move.
        self._may_stray = may_stray
        self._reserve_moves = 0
        if may_stray:
            capacity = briefing.battery_capacity
            moves = capacity // max(briefing.move_cost, 1) // 4
            self._reserve_moves = (
                _MAX_RESERVE_MOVES if capacity == ABSENT else min(moves, _MAX_RESERVE_MOVES)
            )
        # Never below the true distance. It is searched for afresh only when it would say no.
        self._moves_bound = 0

    def update(self, tracker: Tracker, revised: bool) -> None:
        if tracker.dock == (tracker.x, tracker.y):
            self._moves_bound = 0
        elif tracker.moved or revised:
            self._moves_bound += 1

    def allows(self, tracker: Tracker, percept: Percept, trip: Route | None, sucks: int) -> bool:
        """Whether it can follow `trip`, suck there and still get home."""
        moves, briefing = trip.length if trip else 0, self._briefing
        if tracker.dock is None:
            energy = moves * briefing.move_cost + sucks * briefing.suck_cost
            return not ABSENT < percept.battery < energy
        if self._covers(percept, self._moves_bound + 2 * moves, sucks):
            return True
        if trip is None:
            self._moves_bound = _moves_home(tracker, tracker.here)
            return self._covers(percept, self._moves_bound, sucks)
        grid = tracker.grid
        end = grid.cell(trip.x, trip.y)
        if grid.cells[end] & FLOOR:
            back = _moves_home(tracker, end)
        else:  # it may be a wall, and the way back then starts from the cell before
            back = _moves_home(tracker, end - grid.offsets[trip.last()])
            if not self._covers(percept, moves + back + 1, sucks):
                back = max(back, _moves_home(tracker, end))
            else:
                back += 1
        self._moves_bound = min(self._moves_bound, back + moves)
        return self._covers(percept, moves + back, sucks)

    def _covers(self, percept: Percept, moves: int, sucks: int) -> bool:
        briefing, spare_steps = self._briefing, 0
        if self._may_stray:
            moves += moves // 2 + self._reserve_moves
            spare_steps = self._reserve_moves  # to stand and listen for the dock
        if moves + sucks + spare_steps > percept.steps_left:
            return False
        energy = moves * briefing.move_cost + sucks * briefing.suck_cost
        return percept.battery == ABSENT or energy <= percept.battery


def _moves_home(tracker: Tracker, cell: int) -> int:
    grid = tracker.grid
    dock_x, dock_y = tracker.dock or (0, 0)
    route = route_to(grid, cell, grid.cell(dock_x, dock_y))
    if route:
        return route.length
    # A robot, or a wall that is not there, has cut the map in two.
    return 2 * (abs(grid.x_of(cell) - dock_x) + abs(grid.y_of(cell) - dock_y))
