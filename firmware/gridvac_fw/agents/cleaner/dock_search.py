"""Getting onto the dock: by the map where that is sure, and by the beacon where it is not."""

from gridvac_fw.agent import ABSENT, DX, DY, IDLE, MOVES, SUCK, Briefing, Percept
from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import UNKNOWN, WALL
from gridvac_fw.mapping.search import IMPASSABLE, Route, route_over_visited, route_to, route_towards

# For unknown, wall, open and visited cells.
_COSTS_ON_A_SURE_MAP = (0, IMPASSABLE, 0, 0)
_COSTS_ON_A_DOUBTED_MAP = (5, 24, 0, 0)
_MAX_FELT_WALLS = 48
_MAX_UNSURE_AGE = 24  # old readings mislead a robot that drifts
_MAX_READINGS_PER_CELL = 8
_STEPS_PER_READING = 100  # it stands to listen only as far as the time left allows
_MIN_AGREEING = 12  # observations that must do for proof when no battery can rise


class DockSearch:
    def __init__(self, briefing: Briefing, exact: bool) -> None:
        self._briefing = briefing
        self._exact = exact  # the robot is where its map says
        self._battery = ABSENT
        self._belief: DockEstimate | None = None
        self._route: Route | None = None
        self._bumped = 0  # the bit of the side that the last move hit
        # Counted by its own moves, as the reckoning's position jumps when it changes its mind.
        self._x = self._y = 0
        self._felt_walls: list[tuple[int, int]] = []
        self._tried_here = True  # this cell is known not to be the dock
        self._readings = self._reading_sum = self._agreeing = 0
        self._enough_agreeing = _MIN_AGREEING + briefing.beacon_sigma_tenths**2 // 4
        self.docked = briefing.starts_on_dock
        self.failed_plans = 0  # in a row

    def update(self, reckoning: DeadReckoning, action: int, percept: Percept) -> bool:
        """Take in the percept that followed `action`. True when it has just found the dock."""
        was_docked, battery, self._battery = self.docked, self._battery, percept.battery
        self._bumped = 1 << action if action < SUCK and percept.blocked else 0
        if action < SUCK:
            if not percept.blocked:
                self._x, self._y = self._x + DX[action], self._y + DY[action]
            self._tried_here = False
            self._readings = self._reading_sum = self._agreeing = 0
            self.docked = self._exact and reckoning.is_on_dock()
        elif action == IDLE and not was_docked:
            self.docked = ABSENT < battery < percept.battery
            self._tried_here = ABSENT < percept.battery < self._briefing.battery_capacity
        if self._agreeing >= self._enough_agreeing:
            self.docked, self._agreeing = True, 0
        if self.docked:
            self._belief = self._route = None
            self._felt_walls.clear()
        return self.docked and not was_docked

    def is_searching(self) -> bool:
        return self._belief is not None

    def end_search(self) -> None:
        """Go back to where the map puts the dock."""
        self._belief = self._route = None

    def forget_route(self) -> None:
        self._route = None

    def next_action(self, reckoning: DeadReckoning, percept: Percept) -> int:
        place = (reckoning.x, reckoning.y)
        if not self._exact:
            self._note_walls(percept.walls | self._bumped)
        if self._belief is None and reckoning.dock and reckoning.dock != place:
            return self._move_towards(reckoning, reckoning.dock, percept.walls)
        if self._belief is None or not self._belief.count:
            self._belief = DockEstimate(self._briefing, reckoning.x, reckoning.y, percept.beacon)
        belief = self._belief
        if not belief.busy:
            self._listen(belief, place, percept)
        if not belief.busy:
            return IDLE
        belief.digest(reckoning.grid if self._exact else None)
        while belief.busy and self._briefing.idle_cost:  # standing to think would drain it
            belief.digest(reckoning.grid if self._exact else None)
        if belief.busy:
            return IDLE
        near = (
            abs(belief.best[0] - reckoning.x) + abs(belief.best[1] - reckoning.y)
            <= 2 * belief.pitch
        )
        stale = not self._exact and belief.age > _MAX_UNSURE_AGE and percept.beacon != ABSENT
        if stale or (belief.pitch > 1 and near):
            belief.count = 0  # start again from here
        if belief.best == place or not belief.count:
            self._agreeing += not self._tried_here
            return IDLE
        self._route = None
        return self._move_towards(reckoning, belief.best, percept.walls)

    def _listen(self, belief: DockEstimate, place: tuple[int, int], percept: Percept) -> None:
        """Standing still averages the noise away, and shows whether this cell charges."""
        self._readings += 1
        self._reading_sum += percept.beacon
        wanted = 2 if belief.best == place or not self._briefing.idle_cost else 1
        if percept.beacon != ABSENT and not self._briefing.idle_cost:
            by_noise = min(self._briefing.beacon_sigma_tenths**2 // 400, _MAX_READINGS_PER_CELL)
            wanted = max(wanted, min(by_noise, percept.steps_left // _STEPS_PER_READING))
        if self._readings < wanted:
            return
        if self._tried_here:
            belief.rule_out(place)
        reading = ABSENT if percept.beacon == ABSENT else self._reading_sum // self._readings
        belief.observe(place[0], place[1], reading, self._readings)
        self._readings = self._reading_sum = 0

    def _move_towards(self, reckoning: DeadReckoning, goal: tuple[int, int], walls: int) -> int:
        route = self._route
        if route is None or not route.length or walls >> route.peek() & 1:
            route = self._plan(reckoning, goal)
            if route and reckoning.obstacles and self._belief is None and self._is_too_far(route):
                route = None  # the obstacle may yet go
            self._route = route
            self.failed_plans = 0 if route else self.failed_plans + 1
        if route is None or not route.length:
            return IDLE
        move = route.pop()
        if reckoning.is_wall(move):  # the plan doubts this wall
            reckoning.grid.cells[reckoning.here + reckoning.grid.offsets[move]] = UNKNOWN
        return move

    def _is_too_far(self, route: Route) -> bool:
        return ABSENT < self._battery < route.length * self._briefing.move_cost

    def _plan(self, reckoning: DeadReckoning, goal: tuple[int, int]) -> Route | None:
        grid, here = reckoning.grid, reckoning.here
        if self._belief is None and (self._exact or reckoning.map_is_full):
            search = route_over_visited if reckoning.map_is_full else route_to
            route = search(grid, here, grid.cell(*goal))
            if route or reckoning.robots_in_the_way:
                return route
        costs = _COSTS_ON_A_SURE_MAP if self._exact else _COSTS_ON_A_DOUBTED_MAP
        felt = [(x + reckoning.x - self._x, y + reckoning.y - self._y) for x, y in self._felt_walls]
        shut = [grid.cell(x, y) for x, y in felt if grid.holds(x, y)]
        route = route_towards(grid, here, goal, costs, shut)
        if route is None and not reckoning.robots_in_the_way:
            del self._felt_walls[: len(self._felt_walls) // 2 + 1]
            if self._belief:
                self._belief.rule_out(goal)
            elif self._exact and not reckoning.obstacles:  # one of the walls was a robot
                grid.replace(WALL, UNKNOWN)
        return route

    def _note_walls(self, walls: int) -> None:
        """The map's older walls may lie in the wrong place, but not those met on this trip."""
        for move in MOVES:
            place = (self._x + DX[move], self._y + DY[move])
            if walls >> move & 1 and place not in self._felt_walls:
                self._felt_walls.append(place)
        del self._felt_walls[:-_MAX_FELT_WALLS]
