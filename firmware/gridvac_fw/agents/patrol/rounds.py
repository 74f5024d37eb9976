"""One robot's rounds of a floor: plain passes at first, then the planner's walk if it is small."""

from gridvac_fw.agent import ABSENT, LAST_MOVE, SUCK, Belief, Briefing, Percept
from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.agents.patrol.passes import Passes
from gridvac_fw.agents.patrol.planner import WalkPlanner
from gridvac_fw.agents.patrol.regrowth_estimate import RegrowthEstimate
from gridvac_fw.mapping.dead_reckoning import DeadReckoning

# The pace is the steps that a move takes, sucking included, over about this many recent moves.
_MAX_PACE_MOVES = 4096
_USELESS_DIRT_PERMILLE = 400  # a dirt sensor that is wrong this often is little better than a coin
_ENTRIES_TRIED = 2  # places to join a new walk, in each direction; it bounds the time of a step


class Rounds:
    """Trusts its wall sensor, and `needs_new_map` when the floor contradicts the one it has."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._ignores_dirt_sensor = (
            briefing.dirt_sensor == "none" or briefing.wrong_dirt_permille >= _USELESS_DIRT_PERMILLE
        )
        self._reckoning = DeadReckoning(briefing)
        self._passes = Passes(self._reckoning)
        self.floor = FloorGraph()
        self.regrowth = RegrowthEstimate(briefing.dirt_cap)
        self._planner: WalkPlanner | None = None
        self._planned: list[int] = []  # the planner's walk when it was last joined
        self.walk: list[int] = []  # the same, in the direction followed
        self._walk_index = 0
        self._node = self.floor.node_at(0, 0)  # ABSENT once the floor is too large to plan
        self._sucks = self._stay_steps = 0  # in this visit
        self._recent_moves = self._recent_sucks = 0
        self.map_is_full = False
        self.needs_new_map = False

    def is_explored(self) -> bool:
        return self._passes.explored

    def belief(self) -> Belief:
        return self._reckoning.belief("patrolling" if self._passes.explored else "mapping")

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`, and does a step's share of the planning."""
        reckoning, explored = self._reckoning, self._passes.explored
        reckoning.update(action, percept)
        self.regrowth.tick()
        self._stay_steps += 1
        if action == SUCK:
            self._sucks += 1
        elif reckoning.moved:
            self._end_visit()
        elif action <= LAST_MOVE:
            self._passes.forget_route()
            self.needs_new_map = self.needs_new_map or explored
        self.map_is_full = reckoning.map_is_full
        self.needs_new_map = self.needs_new_map or reckoning.map_is_full
        if self.needs_new_map or not explored or self._node == ABSENT or not self._recent_moves:
            return
        if self._planner is None:
            briefing = self._briefing
            self._planner = WalkPlanner(self.floor, self.regrowth, briefing.dirt_cap, briefing.seed)
        self._planner.think(16 + 16 * self._recent_sucks // self._recent_moves)

    def _end_visit(self) -> None:
        if self._node != ABSENT:
            units = 0 if self._ignores_dirt_sensor else self._sucks
            if units and self._briefing.drive_pickup:
                units += 1
            self.regrowth.leave(self._node, units, self._stay_steps)
            known_nodes = self.floor.nodes
            self._node = self.floor.node_at(self._reckoning.x, self._reckoning.y)
            if self._passes.explored and not 0 <= self._node < known_nodes:
                self.needs_new_map = True
            if self._node == ABSENT:  # the map needs the heap more
                self.floor, self.regrowth = FloorGraph(), RegrowthEstimate(self._briefing.dirt_cap)
        self._recent_moves += 1
        self._recent_sucks += self._sucks
        if self._recent_moves > _MAX_PACE_MOVES:
            self._recent_moves >>= 1
            self._recent_sucks >>= 1
        self._sucks = self._stay_steps = 0

    def should_suck(self, percept: Percept) -> bool:
        if self._ignores_dirt_sensor:
            return not (self._sucks or self._briefing.drive_pickup)
        return percept.dirt > 0 and self._sucks < self._briefing.dirt_cap

    def next_move(self) -> int:
        planner = self._planner
        if planner and planner.walk and planner.walk is not self._planned:
            self._join(planner.walk)
        if not self.walk:
            return self._passes.next_move()
        self._walk_index = (self._walk_index + 1) % len(self.walk)
        return self.floor.move_between(self._node, self.walk[self._walk_index])

    def _join(self, planned: list[int]) -> None:
        """Joins the walk here, in the direction that comes soonest to the nodes left longest."""
        self._planned, backwards = planned, planned[:]
        backwards.reverse()
        ages = [self.regrowth.age_steps(node) for node in range(self.floor.nodes)]
        least_delay = ABSENT
        for walk in (planned, backwards):
            entries = [index for index, node in enumerate(walk) if node == self._node]
            for entry in entries[:_ENTRIES_TRIED]:
                waiting, delay = ages[:], 0
                for moves, node in enumerate(walk[entry:] + walk[:entry]):
                    delay += moves * waiting[node]
                    waiting[node] = 0
                if least_delay == ABSENT or delay < least_delay:
                    least_delay, self.walk, self._walk_index = delay, walk, entry
