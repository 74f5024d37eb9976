"""Whether the battery and the time left would still cover the way home after some work."""

from gridvac_fw.agent import ABSENT, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import FLOOR
from gridvac_fw.mapping.search import Route, route_over_visited, route_to

# These are judgements, which benchmarks/stranding.py and faults.py check. More reserve strands the
# robot less often, and puts more floor out of its reach.

# On a map that may be wrong, it reserves moves to find the dock, and adds a share to each route for
# detours. Both grow with the chance of a missed wall, up to 10%.
_INEXACT_RESERVE_MOVES = 50  # and one more for each permille of that chance
_DETOUR_PERMILLE_PER_MISSED = 5
_MAX_MISSED_PERMILLE = 100
_GIVE_WAY_MOVES = 16  # reserved for getting round other robots and obstacles
_SHORT_DETOUR_MOVES = 5  # a bump, and the way round a block of two cells
_SPARE_SHARE = 8  # at most one part in this many of the battery is kept for a detour


class ReturnBudget:
    """The reserve is never spent on work. The spare energy is, if the work is otherwise too far."""

    def __init__(self, briefing: Briefing, exact: bool) -> None:
        self._briefing = briefing
        self._exact = exact
        self._move_cost, self._suck_cost = briefing.move_cost, briefing.suck_cost
        missed = 0 if exact else min(briefing.missed_wall_permille, _MAX_MISSED_PERMILLE)
        self._detour_permille = _DETOUR_PERMILLE_PER_MISSED * missed
        if not exact:
            self._reserve(_INEXACT_RESERVE_MOVES + missed)
        else:  # with the room to itself, it knows the way home to the move
            self._reserve(_GIVE_WAY_MOVES if briefing.robots > 1 else 0)
        self._obstacles = 0
        # With no reserve, one new obstacle would strand it. A run of fixed length takes that risk.
        self._usual_spare_energy = 0
        if not self._reserve_moves and briefing.until != "steps":
            detour = _GIVE_WAY_MOVES * briefing.move_cost
            capacity = max(briefing.battery_capacity, 0)
            self._usual_spare_energy = min(detour, capacity // _SPARE_SHARE)
        self._spare_energy = self._usual_spare_energy  # on this trip
        # An upper bound on the moves to the dock. A search tightens it only when it would refuse.
        self._moves_bound = 0
        self._searched: dict[int, int] = {}  # the moves home from a cell, while a search pauses

    def _reserve(self, moves: int) -> None:
        briefing = self._briefing
        if briefing.battery_capacity != ABSENT:
            moves = min(moves, briefing.battery_capacity // max(briefing.move_cost, 1) // 4)
        self._reserve_moves = moves

    def update(self, reckoning: DeadReckoning, revised: bool) -> None:
        if self._searched and not reckoning.grid.is_search_paused():
            self._searched = {}
        if len(reckoning.obstacles) > self._obstacles:
            # The way home may be longer now, and may change again.
            self._obstacles = len(reckoning.obstacles)
            self._reserve(_GIVE_WAY_MOVES)
            self._moves_bound = self._moves_home(reckoning, reckoning.here)
        if reckoning.is_on_dock():
            self._moves_bound = 0
        elif reckoning.moved or revised:
            self._moves_bound += 1

    def allows(
        self, reckoning: DeadReckoning, percept: Percept, trip: Route | None, sucks: int
    ) -> bool:
        """Whether it can follow `trip`, suck there and still get home."""
        if reckoning.is_on_dock() and self._usual_spare_energy:
            self._spare_energy = self._usual_spare_energy
            if self._allows(reckoning, percept, trip, sucks):
                return True
            if percept.battery < self._briefing.battery_capacity:
                return False
            # It keeps what this first work leaves, up to the energy of a short detour.
            moves = 2 * (trip.length if trip else 0) + self._reserve_moves
            left = percept.battery - moves * self._move_cost - sucks * self._suck_cost
            self._spare_energy = max(min(left, _SHORT_DETOUR_MOVES * self._move_cost), 0)
        return self._allows(reckoning, percept, trip, sucks)

    def _allows(
        self, reckoning: DeadReckoning, percept: Percept, trip: Route | None, sucks: int
    ) -> bool:
        moves = trip.length if trip else 0
        if reckoning.dock is None:
            energy = moves * self._move_cost + sucks * self._suck_cost
            return percept.battery == ABSENT or energy <= percept.battery
        if self._covers(percept, self._moves_bound + 2 * moves, sucks):
            return True
        if trip is None:
            self._moves_bound = self._moves_home(reckoning, reckoning.here)
            return self._covers(percept, self._moves_bound, sucks)
        grid = reckoning.grid
        end = grid.cell(trip.x, trip.y)
        if grid.cells[end] & FLOOR:
            back = self._moves_home(reckoning, end)
        else:  # it may be a wall, and the way back then starts from the cell before
            back = self._moves_home(reckoning, end - grid.offsets[trip.last()])
            if self._covers(percept, moves + back + 1, sucks):
                back += 1
            elif self._exact and self._covers(percept, moves + back, sucks):
                back = max(back, self._moves_home(reckoning, end))  # it comes down to this move
        self._moves_bound = min(self._moves_bound, back + moves)
        return self._covers(percept, moves + back, sucks)

    def surely_allows_a_move(self, percept: Percept) -> bool:
        """By the bound alone, with no search."""
        return self._covers(percept, self._moves_bound + 2, 0)

    def allows_waiting(self, reckoning: DeadReckoning, percept: Percept) -> bool:
        """Whether it can idle for a step and still get home."""
        if reckoning.dock is None:
            return True
        if not self._covers(percept, self._moves_bound, 0, idles=1):
            self._moves_bound = self._moves_home(reckoning, reckoning.here)
        return self._covers(percept, self._moves_bound, 0, idles=1)

    def _covers(self, percept: Percept, moves: int, sucks: int, idles: int = 0) -> bool:
        moves += moves * self._detour_permille // 1000 + self._reserve_moves
        spare_steps = self._reserve_moves  # to wait, or to stand and listen for the dock
        if moves + sucks + idles + spare_steps > percept.steps_left:
            return False
        energy = moves * self._move_cost + sucks * self._suck_cost
        energy += self._spare_energy
        if idles:
            energy += idles * self._briefing.idle_cost
        return percept.battery == ABSENT or energy <= percept.battery

    def _moves_home(self, reckoning: DeadReckoning, cell: int) -> int:
        if cell in self._searched:
            return self._searched[cell]
        grid = reckoning.grid
        dock_x, dock_y = reckoning.dock or (0, 0)
        find_route = route_to if self._exact else route_over_visited  # only this one can pause
        route = find_route(grid, cell, grid.cell(dock_x, dock_y))
        if route is None:  # a robot, or a wall that is not there, has cut the map in two
            moves = 2 * (abs(grid.x_of(cell) - dock_x) + abs(grid.y_of(cell) - dock_y))
        else:
            moves = route.length
        if not self._exact:
            self._searched[cell] = moves
        return moves
