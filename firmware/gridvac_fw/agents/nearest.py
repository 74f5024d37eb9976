from gridvac_fw.agent import ABSENT, IDLE, LAST_MOVE, STOP, SUCK, Agent, Belief, Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import OPEN, UNKNOWN, VISITED, WALL
from gridvac_fw.mapping.search import Route, route_to_work


class Nearest(Agent):
    """Maps as it goes and heads for the closest unvisited cell. Trusts its senses; never docks."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._reckoning = DeadReckoning(briefing)
        self._route: Route | None = None
        self._action = IDLE

    def act(self, percept: Percept) -> int:
        self._reckoning.update(self._action, percept)
        action = SUCK if percept.dirt else self._next_move()
        cost = self.briefing.suck_cost if action == SUCK else self.briefing.move_cost
        self.out_of_memory = self._reckoning.map_is_full
        is_flat = percept.battery != ABSENT and percept.battery < cost
        if self.out_of_memory or is_flat:
            action = STOP
        self._action = action
        return action

    def offer_belief(self) -> Belief:
        return self._reckoning.belief("finished" if self._action == STOP else "cleaning")

    def _next_move(self) -> int:
        reckoning, route = self._reckoning, self._route
        bumped = self._action <= LAST_MOVE and not reckoning.moved
        if route is None or not route.length or bumped or reckoning.is_wall(route.peek()):
            route = self._route = route_to_work(reckoning.grid, reckoning.here)
        if route is not None:
            return route.pop()
        if self.briefing.until != "clean" and not self.briefing.dirt_regrows:
            return STOP
        # There is more to do, so go round again. Some of the walls may have been robots.
        reckoning.grid.replace(VISITED, OPEN)
        if self.briefing.robots > 1:
            reckoning.grid.replace(WALL, UNKNOWN)
        return IDLE
