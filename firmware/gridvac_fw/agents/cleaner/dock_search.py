"""Gets the robot onto the dock: by the map first, and by the beacon if the dock is not there."""

from gridvac_fw.agent import ABSENT, DX, DY, IDLE, LAST_MOVE, MOVES, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import UNKNOWN, WALL
from gridvac_fw.mapping.search import IMPASSABLE, Route, route_over_visited, route_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.beacon_search import BeaconSearch
    from gridvac_fw.agents.cleaner.old_map import OldMap

# The numbers here are judgements, which the `charger` and missed-contact cases of
# benchmarks/agents.py check.

# The extra moves that a route counts for an unknown, a wall, an open and a visited cell.
_COSTS_ON_AN_EXACT_MAP = (0, IMPASSABLE, 0, 0)
_COSTS_ON_AN_INEXACT_MAP = (5, 24, 0, 0)  # a wall there may be in the wrong place
_MAX_RECENT_WALLS = 48
_MAX_SILENT_MOVES = 32  # of a search for a beacon that should be heard everywhere


class DockSearch:
    """With `exact` localisation, the robot is where its map says."""

    def __init__(self, briefing: Briefing, exact: bool) -> None:
        self._briefing = briefing
        self._exact = exact
        self.docked = briefing.starts_on_dock  # as it believes; only a charge proves it
        self.failed_plans = 0  # in a row
        self._battery = ABSENT
        self._search: BeaconSearch | None = None
        self._goal: tuple[int, int] | None = None  # of that search
        self._route: Route | None = None
        self._floor_is_cut = False  # no route leads over known floor; kept while a search pauses
        self.old_map: OldMap | None = None  # for the next search by the beacon

        # The walls met on this trip. They are placed by a count of its own moves, because the
        # position on the map jumps whenever another hypothesis takes the lead.
        self._x = self._y = 0
        self._recent_walls: list[tuple[int, int]] = []
        self._bumped_side = 0  # the bit of the side that the last move hit

        self._is_ruled_out = True  # it has idled on this cell, and got no charge
        has_beacon = briefing.beacon_sigma_tenths != ABSENT
        self._expects_beacon = has_beacon and briefing.beacon_range_tenths == ABSENT
        self._silent_moves = 0

    def update(self, reckoning: DeadReckoning, action: int, percept: Percept) -> bool:
        """Takes in the percept that followed `action`. True when it has just reached the dock."""
        was_docked = self.docked
        charged = self._battery != ABSENT and percept.battery > self._battery
        self._battery = percept.battery
        self._bumped_side = 0
        if action <= LAST_MOVE:
            if percept.blocked:
                self._bumped_side = 1 << action
            else:
                self._x += DX[action]
                self._y += DY[action]
            self._is_ruled_out = False
            if self._search:
                self._search.begin_cell()
            self.docked = self._exact and reckoning.is_on_dock()
        elif action == IDLE and not was_docked:
            self.docked = charged
            has_battery = percept.battery != ABSENT
            self._is_ruled_out = has_battery and percept.battery < self._briefing.battery_capacity
        if self._search and self._search.is_sure_of_this_cell():
            self.docked = True

        if self.docked:
            self._search = self._route = self.old_map = None
            self._recent_walls.clear()
            if charged:
                self._silent_moves = 0
        elif percept.beacon != ABSENT or not (self._expects_beacon and reckoning.dock):
            self._silent_moves = 0
        elif self.is_searching():
            self._silent_moves += action <= LAST_MOVE
            if self.is_dock_silent():  # go back to where the map puts it
                self._search = self._route = None
        return self.docked and not was_docked

    def is_searching(self) -> bool:
        return self._search is not None

    def is_dock_silent(self) -> bool:
        """Whether it has given up a search because the beacon has stopped."""
        return self._silent_moves >= _MAX_SILENT_MOVES

    def forget_route(self) -> None:
        self._route = None

    def next_action(self, reckoning: DeadReckoning, percept: Percept) -> int:
        if not self._exact or self._search:
            self._note_walls(percept.walls | self._bumped_side)
        if self._search is None and reckoning.dock and not reckoning.is_on_dock():
            return self._move_towards(reckoning, reckoning.dock, percept.walls)
        if self._search is None:
            from gridvac_fw.agents.cleaner import beacon_search  # its code takes heap, so only here

            self._search = beacon_search.BeaconSearch(
                self._briefing, self._exact, reckoning, percept.beacon, self.old_map
            )
            self.old_map = None
        if not reckoning.grid.is_search_paused():  # or the route to the last goal is unfinished
            self._goal = self._search.next_goal(percept, self._is_ruled_out)
        if self._goal is None:
            return IDLE
        self._route = None
        return self._move_towards(reckoning, self._goal, percept.walls)

    def _move_towards(self, reckoning: DeadReckoning, goal: tuple[int, int], walls: int) -> int:
        route = self._route
        if route is None or not route.length or (walls >> route.peek()) & 1:
            route = self._plan(reckoning, goal)
            is_detour = bool(reckoning.obstacles) and self._search is None
            if route and is_detour and self._is_too_far(route):
                route = None  # the obstacle may yet go
            self._route = route
            self.failed_plans = 0 if route else self.failed_plans + 1
        if route is None or not route.length:
            return IDLE
        move = route.pop()
        if reckoning.is_wall(move):  # the plan takes this wall to be misplaced
            reckoning.grid.cells[reckoning.here + reckoning.grid.offsets[move]] = UNKNOWN
        return move

    def _is_too_far(self, route: Route) -> bool:
        return self._battery != ABSENT and self._battery < route.length * self._briefing.move_cost

    def _plan(self, reckoning: DeadReckoning, goal: tuple[int, int]) -> Route | None:
        """Over known floor if the map is to be trusted, and else over unknown cells too."""
        grid, here = reckoning.grid, reckoning.here
        if self._search is None and not self._floor_is_cut:
            # A* is quicker, but it needs more heap and cannot pause.
            by_a_star = self._exact and not reckoning.map_is_full
            route = (route_to if by_a_star else route_over_visited)(grid, here, grid.cell(*goal))
            if route or reckoning.robots_in_the_way:
                return route
        self._floor_is_cut = self._search is None
        costs = _COSTS_ON_AN_EXACT_MAP if self._exact else _COSTS_ON_AN_INEXACT_MAP
        east, south = reckoning.x - self._x, reckoning.y - self._y
        walls = [(x + east, y + south) for x, y in self._recent_walls]
        if self._search and self._search.old_map:
            route = self._search.old_map.route_home(goal, walls)
            if route:
                return route
        shut = [] if self._exact else [grid.cell(x, y) for x, y in walls if grid.holds(x, y)]
        from gridvac_fw.mapping import weighted_search  # its code takes heap, so only here

        route = weighted_search.route_towards(grid, here, goal, costs, shut)
        self._floor_is_cut = False
        if route is None and not reckoning.robots_in_the_way:
            del self._recent_walls[: len(self._recent_walls) // 2 + 1]
            if self._search:
                self._search.estimate.rule_out(goal)
            elif self._exact and not reckoning.obstacles:  # one of the walls was a robot
                grid.replace(WALL, UNKNOWN)
        return route

    def _note_walls(self, walls: int) -> None:
        """The map's older walls may lie in the wrong place, but not those met on this trip."""
        for move in MOVES:
            place = (self._x + DX[move], self._y + DY[move])
            if (walls >> move) & 1 and place not in self._recent_walls:
                self._recent_walls.append(place)
        del self._recent_walls[:-_MAX_RECENT_WALLS]
