"""One robot's rounds of a floor: plain passes at first, then the planner's walk if it is small."""

from gridvac_fw.agent import ABSENT, SUCK, Belief, Briefing, Percept
from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.agents.patrol.passes import Passes
from gridvac_fw.agents.patrol.planner import WalkPlanner
from gridvac_fw.agents.patrol.regrowth_estimate import RegrowthEstimate
from gridvac_fw.mapping.dead_reckoning import DeadReckoning

_MAX_PACE_MOVES = 4096  # the pace is that of about this many recent moves
_USELESS_DIRT_PERMILLE = 400
_ENTRIES_TRIED = 2  # into a new walk, in each direction


class Rounds:
    """Trusts its wall sensor, and says that it is `lost` when the floor contradicts its map."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._blind = (
            briefing.dirt_sensor == "none" or briefing.wrong_dirt_permille >= _USELESS_DIRT_PERMILLE
        )
        self._reckoning = DeadReckoning(briefing)
        self._passes = Passes(self._reckoning)
        self.floor = FloorGraph()
        self.regrowth = RegrowthEstimate(briefing.dirt_cap)
        self._planner: WalkPlanner | None = None
        self._planned: list[int] = []  # the planner's walk when it was last taken up
        self.walk: list[int] = []  # the same, in the direction followed
        self._walk_index = 0
        self._spot = self.floor.spot_at(0, 0)  # ABSENT once the floor is too large to plan
        self._sucks = self._stay_steps = 0  # in this visit
        self._recent_moves = self._recent_sucks = 0
        self.map_is_full = False
        self.lost = False

    def is_explored(self) -> bool:
        return self._passes.explored

    def belief(self) -> Belief:
        return self._reckoning.belief("patrolling" if self._passes.explored else "mapping")

    def update(self, action: int, percept: Percept) -> None:
        """Take in the percept that followed `action`, and do a step's share of the planning."""
        reckoning, explored = self._reckoning, self._passes.explored
        reckoning.update(action, percept)
        self.regrowth.tick()
        self._stay_steps += 1
        if action == SUCK:
            self._sucks += 1
        elif reckoning.moved:
            self._end_visit()
        elif action < SUCK:
            self._passes.forget_route()
            self.lost = self.lost or explored
        self.map_is_full = reckoning.map_is_full
        self.lost = self.lost or reckoning.map_is_full
        if self.lost or not explored or self._spot == ABSENT or not self._recent_moves:
            return
        if self._planner is None:
            briefing = self._briefing
            self._planner = WalkPlanner(self.floor, self.regrowth, briefing.dirt_cap, briefing.seed)
        self._planner.think(16 + 16 * self._recent_sucks // self._recent_moves)

    def _end_visit(self) -> None:
        if self._spot != ABSENT:
            units = 0 if self._blind else self._sucks
            if units and self._briefing.drive_pickup:
                units += 1
            self.regrowth.leave(self._spot, units, self._stay_steps)
            known_spots = self.floor.spots
            self._spot = self.floor.spot_at(self._reckoning.x, self._reckoning.y)
            if self._passes.explored and not 0 <= self._spot < known_spots:
                self.lost = True
            if self._spot == ABSENT:  # the map needs the heap more
                self.floor, self.regrowth = FloorGraph(), RegrowthEstimate(self._briefing.dirt_cap)
        self._recent_moves += 1
        self._recent_sucks += self._sucks
        if self._recent_moves > _MAX_PACE_MOVES:
            self._recent_moves >>= 1
            self._recent_sucks >>= 1
        self._sucks = self._stay_steps = 0

    def should_suck(self, percept: Percept) -> bool:
        if self._blind:
            return not (self._sucks or self._briefing.drive_pickup)
        return percept.dirt > 0 and self._sucks < self._briefing.dirt_cap

    def next_move(self) -> int:
        planner = self._planner
        if planner and planner.walk and planner.walk is not self._planned:
            self._take_up(planner.walk)
        if not self.walk:
            return self._passes.next_move()
        self._walk_index = (self._walk_index + 1) % len(self.walk)
        return self.floor.move_between(self._spot, self.walk[self._walk_index])

    def _take_up(self, planned: list[int]) -> None:
        """Enter the walk here, the way that comes soonest to the spots left longest."""
        self._planned, backwards = planned, planned[:]
        backwards.reverse()
        ages = [self.regrowth.age_steps(spot) for spot in range(self.floor.spots)]
        least_delay = ABSENT
        for walk in (planned, backwards):
            entries = [index for index, spot in enumerate(walk) if spot == self._spot]
            for entry in entries[:_ENTRIES_TRIED]:
                waiting, delay = ages[:], 0
                for moves, spot in enumerate(walk[entry:] + walk[:entry]):
                    delay += moves * waiting[spot]
                    waiting[spot] = 0
                if least_delay == ABSENT or delay < least_delay:
                    least_delay, self.walk, self._walk_index = delay, walk, entry
