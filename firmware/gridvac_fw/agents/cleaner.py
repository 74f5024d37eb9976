from gridvac_fw.agent import ABSENT, IDLE, STOP, SUCK, Agent, Briefing, Percept
from gridvac_fw.mapping.dirt import MAX_DIRT_PRICE, DirtBelief
from gridvac_fw.mapping.grid import DIRT, DIRT_LEFT, OPEN, VISITED
from gridvac_fw.mapping.homing import Homing
from gridvac_fw.mapping.search import Route, route_to_work
from gridvac_fw.mapping.tracker import Tracker

_CLEANING = 0
_RETURNING = 1
_CHARGING = 2


class Cleaner(Agent):
    """Maps and cleans all the floor that its battery allows, recharging as needed, then parks."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._tracker = Tracker(briefing)
        self._dirt = DirtBelief(briefing)
        self._homing = Homing(briefing, self._tracker) if briefing.starts_on_dock else None
        self._mode = _CLEANING
        self._finished = False
        self._route: Route | None = None
        self._action = IDLE

    def act(self, percept: Percept) -> int:
        self._perceive(percept)
        self._action = self._decide(percept)
        return self._action

    def _perceive(self, percept: Percept) -> None:
        tracker, dirt = self._tracker, self._dirt
        tracker.update(self._action, percept)
        cells = tracker.grid.cells
        if tracker.moved:
            dirt.enter(tracker.first_visit, cells[tracker.here])
        elif self._action == SUCK:
            dirt.remove_unit()
        dirt.observe(percept.dirt)
        cells[tracker.here] = cells[tracker.here] & ~DIRT | dirt.summary()
        if self._homing:
            self._homing.update()
        route, bumped = self._route, self._action < SUCK and not tracker.moved
        if route and (bumped or not route.length or tracker.is_wall(route.peek())):
            self._route = None

    def _decide(self, percept: Percept) -> int:
        homing = self._homing
        if self._mode == _CHARGING:
            if not self._charged(percept):
                return IDLE
            self._mode = _CLEANING
        if self._mode == _CLEANING:
            action = self._clean(percept)
            if action != STOP or homing is None:
                return action
            self._mode, self._route = _RETURNING, None
        assert homing is not None
        if homing.at_dock():
            if self._finished or self._charged(percept):
                return STOP
            self._mode = _CHARGING
            return IDLE
        self._route = self._route or homing.route()
        return self._route.pop() if self._route else STOP

    def _clean(self, percept: Percept) -> int:
        """The next piece of work, or STOP when none is left that it can afford."""
        tracker = self._tracker
        dirty = tracker.grid.cells[tracker.here] & DIRT_LEFT
        if dirty and self._may_suck(percept):
            self._route = None  # what it could afford has changed
            return SUCK
        if self._route is None:
            self._route = self._plan(percept)
        return self._route.pop() if self._route else STOP

    def _may_suck(self, percept: Percept) -> bool:
        if self._homing:
            return self._homing.allows_suck(percept)
        return not ABSENT < percept.battery < self.briefing.suck_cost

    def _plan(self, percept: Percept) -> Route | None:
        grid, here, briefing = self._tracker.grid, self._tracker.here, self.briefing
        route = None if self._tracker.out_of_room else route_to_work(grid, here)
        if route is None and (briefing.until == "clean" or briefing.dirt_regrows):
            grid.replace(VISITED, OPEN)
            self._dirt.price = min(self._dirt.price * 4 + 1, MAX_DIRT_PRICE)
            route = route_to_work(grid, here)
        if route is None:
            self._finished = not grid.cells[here] & DIRT_LEFT
            return None
        homing = self._homing
        if homing is None:
            return None if ABSENT < percept.battery < route.length * briefing.move_cost else route
        while route is not None:
            end = grid.cell(route.x, route.y)
            sucks = 1 if grid.cells[end] & DIRT_LEFT else 0
            if homing.allows_trip(percept, route, sucks):
                return route
            if not (sucks and homing.at_dock() and self._charged(percept)):
                break
            # No charge will ever cover this dirt, and it must not hide the work beyond it.
            grid.cells[end] &= ~DIRT
            route = route_to_work(grid, here)
        return None

    def _charged(self, percept: Percept) -> bool:
        """Full, or holding all that it has the time to spend."""
        battery, briefing = percept.battery, self.briefing
        if battery == ABSENT or battery >= briefing.battery_capacity:
            return True
        return battery // max(briefing.move_cost, briefing.suck_cost, 1) >= percept.steps_left
