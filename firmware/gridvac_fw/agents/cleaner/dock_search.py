"""Gets the robot onto the dock: by the map first, and by the beacon if the dock is not there.

A search repeats three things. The robot stands and listens, `DockEstimate` weighs the mean
reading, and the robot takes one move towards the likeliest cell. A charge ends the search.
"""

from gridvac_fw.agent import ABSENT, DX, DY, IDLE, LAST_MOVE, MOVES, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import UNKNOWN, WALL
from gridvac_fw.mapping.search import (
    IMPASSABLE,
    Route,
    route_over_visited,
    route_to,
    route_towards,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate

# The numbers here are judgements, which the `charger` and missed-contact cases of
# benchmarks/agents.py check.

# The extra moves that a route counts for an unknown, a wall, an open and a visited cell.
_COSTS_ON_AN_EXACT_MAP = (0, IMPASSABLE, 0, 0)
_COSTS_ON_AN_INEXACT_MAP = (5, 24, 0, 0)  # a wall there may be in the wrong place
_MAX_RECENT_WALLS = 48
_MAX_INEXACT_OBSERVATIONS = 24  # older ones mislead a robot whose position drifts
_MAX_READINGS_PER_CELL = 8
_STEPS_LEFT_PER_READING = 100  # it stands to listen only as far as the time left allows
_MIN_AGREEING_OBSERVATIONS = 12  # that pass for proof when a full battery cannot show a charge
_MAX_SILENT_MOVES = 32  # of a search for a beacon that should be heard everywhere


class DockSearch:
    """With `exact` localisation, the robot is where its map says."""

    def __init__(self, briefing: Briefing, exact: bool) -> None:
        self._briefing = briefing
        self._exact = exact
        self.docked = briefing.starts_on_dock  # as it believes; only a charge proves it
        self.failed_plans = 0  # in a row
        self._battery = ABSENT
        self._estimate: DockEstimate | None = None  # while it searches
        self._route: Route | None = None

        # The walls met on this trip. They are placed by a count of its own moves, because the
        # position on the map jumps whenever another hypothesis takes the lead.
        self._x = self._y = 0
        self._recent_walls: list[tuple[int, int]] = []
        self._bumped_side = 0  # the bit of the side that the last move hit

        # What it has learned on this cell.
        self._is_ruled_out = True  # it has idled here, and got no charge
        self._readings = 0
        self._reading_sum = 0
        self._agreeing = 0  # observations that put the dock here
        self._enough_agreeing = _MIN_AGREEING_OBSERVATIONS + briefing.beacon_sigma_tenths**2 // 4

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
            self._readings = self._reading_sum = self._agreeing = 0
            self.docked = self._exact and reckoning.is_on_dock()
        elif action == IDLE and not was_docked:
            self.docked = charged
            has_battery = percept.battery != ABSENT
            self._is_ruled_out = has_battery and percept.battery < self._briefing.battery_capacity
        if self._agreeing >= self._enough_agreeing:
            self.docked, self._agreeing = True, 0

        if self.docked:
            self._estimate = self._route = None
            self._recent_walls.clear()
            if charged:
                self._silent_moves = 0
        elif percept.beacon != ABSENT or not (self._expects_beacon and reckoning.dock):
            self._silent_moves = 0
        elif self.is_searching():
            self._silent_moves += action <= LAST_MOVE
            if self.is_dock_silent():  # go back to where the map puts it
                self._estimate = self._route = None
        return self.docked and not was_docked

    def is_searching(self) -> bool:
        return self._estimate is not None

    def is_dock_silent(self) -> bool:
        """Whether it has given up a search because the beacon has stopped."""
        return self._silent_moves >= _MAX_SILENT_MOVES

    def forget_route(self) -> None:
        self._route = None

    def next_action(self, reckoning: DeadReckoning, percept: Percept) -> int:
        if not self._exact:
            self._note_walls(percept.walls | self._bumped_side)
        if self._estimate is None and reckoning.dock and not reckoning.is_on_dock():
            return self._move_towards(reckoning, reckoning.dock, percept.walls)
        if self._estimate is None or not self._estimate.count:
            from gridvac_fw.agents.cleaner import dock_estimate  # its code takes heap, so only here

            x, y = reckoning.x, reckoning.y
            self._estimate = dock_estimate.DockEstimate(self._briefing, x, y, percept.beacon)
        return self._search(self._estimate, reckoning, percept)

    def _search(self, estimate: "DockEstimate", reckoning: DeadReckoning, percept: Percept) -> int:
        place = (reckoning.x, reckoning.y)
        if not estimate.busy:
            self._listen(estimate, place, percept)
        if not estimate.busy:
            return IDLE
        exact_map = reckoning.grid if self._exact else None
        estimate.weigh_some(exact_map)
        while estimate.busy and self._briefing.idle_cost:  # standing to think would drain it
            estimate.weigh_some(exact_map)
        if estimate.busy:
            return IDLE

        cells_away = abs(estimate.best[0] - place[0]) + abs(estimate.best[1] - place[1])
        is_too_coarse = estimate.pitch > 1 and cells_away <= 2 * estimate.pitch
        is_stale = not self._exact and estimate.observations > _MAX_INEXACT_OBSERVATIONS
        if is_too_coarse or (is_stale and percept.beacon != ABSENT):
            estimate.count = 0  # the next step starts a new estimate from here
        if estimate.best == place or not estimate.count:
            self._agreeing += not self._is_ruled_out
            return IDLE
        self._route = None
        return self._move_towards(reckoning, estimate.best, percept.walls)

    def _listen(self, estimate: "DockEstimate", place: tuple[int, int], percept: Percept) -> None:
        """Standing still averages the noise away, and shows whether this cell charges."""
        self._readings += 1
        self._reading_sum += percept.beacon
        wanted = 2 if estimate.best == place or not self._briefing.idle_cost else 1
        if percept.beacon != ABSENT and not self._briefing.idle_cost:
            # This many bring the noise of their mean down to two cells, which is 20 tenths.
            by_noise = min(self._briefing.beacon_sigma_tenths**2 // 400, _MAX_READINGS_PER_CELL)
            wanted = max(wanted, min(by_noise, percept.steps_left // _STEPS_LEFT_PER_READING))
        if self._readings < wanted:
            return
        if self._is_ruled_out:
            estimate.rule_out(place)
        reading = ABSENT if percept.beacon == ABSENT else self._reading_sum // self._readings
        estimate.observe(place[0], place[1], reading, self._readings)
        self._readings = self._reading_sum = 0

    def _move_towards(self, reckoning: DeadReckoning, goal: tuple[int, int], walls: int) -> int:
        route = self._route
        if route is None or not route.length or (walls >> route.peek()) & 1:
            route = self._plan(reckoning, goal)
            is_detour = bool(reckoning.obstacles) and self._estimate is None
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
        if self._estimate is None and (self._exact or reckoning.map_is_full):
            search = route_over_visited if reckoning.map_is_full else route_to
            route = search(grid, here, grid.cell(*goal))
            if route or reckoning.robots_in_the_way:
                return route
        costs = _COSTS_ON_AN_EXACT_MAP if self._exact else _COSTS_ON_AN_INEXACT_MAP
        east, south = reckoning.x - self._x, reckoning.y - self._y
        walls = [(x + east, y + south) for x, y in self._recent_walls]
        shut = [grid.cell(x, y) for x, y in walls if grid.holds(x, y)]
        route = route_towards(grid, here, goal, costs, shut)
        if route is None and not reckoning.robots_in_the_way:
            del self._recent_walls[: len(self._recent_walls) // 2 + 1]
            if self._estimate:
                self._estimate.rule_out(goal)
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
