"""Changes a closed walk to pass more often where dirt comes back fastest.

This is threshold accepting, a form of simulated annealing: a random change is kept if the walk
then leaves less dirt, or only a little more.
"""

from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.dice import Dice

_MAX_WALK_MOVES = 240  # bounds the time of one trial
_MAX_PART_MOVES = 12  # of the stretch that one change moves
_UNFIT = (1 << 30) - 1  # the dirt of a walk that leaves a node out
_UNIT = 4096  # one unit of dirt, in fixed point
_MAX_GROWTH = 16 * _UNIT  # keeps its square below 2**30


class WalkSearch:
    def __init__(
        self,
        floor: FloorGraph,
        dice: Dice,
        chances: list[int],
        dirt_cap: int,
        pace: int,
        walk: list[int],
    ) -> None:
        self._floor, self._dice, self._chances, self._cap = floor, dice, chances, dirt_cap
        self._pace = pace  # sixteenths of a step for each move, sucking included
        self._walk = self.best_walk = walk
        self._dirt = self.best_dirt = self.expected_dirt(walk)

    def relearn(self, chances: list[int]) -> None:
        self._chances = chances
        self._dirt = self.expected_dirt(self._walk)
        self.best_dirt = self.expected_dirt(self.best_walk)

    def try_change(self, slack_permille: int) -> None:
        """It accepts up to that share more dirt, which lets it leave a local minimum."""
        walk = self._floor.walk_through(self._changed_stops())
        if not 0 < len(walk) <= _MAX_WALK_MOVES:
            return
        dirt = self.expected_dirt(walk)
        # 16 times 62 is about 1,000. Dividing in two steps keeps the product below 2**30.
        slack = (self._dirt >> 4) * self._dice.roll(slack_permille + 1) // 62
        if dirt <= self._dirt + slack:
            self._walk, self._dirt = walk, dirt
            if dirt < self.best_dirt:
                self.best_walk, self.best_dirt = walk, dirt

    def _changed_stops(self) -> list[int]:
        roll, walk = self._dice.roll, self._walk
        at = roll(len(walk))
        walk = walk[at:] + walk[:at]
        kind = roll(8)  # the kinds from 5 up move the part to another place
        length = 1 + roll(min(len(walk) - 1, _MAX_PART_MOVES if kind & 1 else 4))
        part, rest = walk[:length], walk[length:]
        if kind < 2:  # drop the part's nodes that are visited elsewhere too
            return [node for node in part if node not in rest] + rest
        if kind == 2:  # add a side step
            neighbours = self._floor.neighbours[walk[-1]]
            return [neighbours[roll(len(neighbours))]] + walk[roll(2) :]
        if kind == 4:  # run a stretch backwards
            at = self._place_near(walk, walk[-1])
            part = walk[:at]
            part.reverse()
            return part + walk[at:]
        if roll(2):
            part.reverse()
        if kind == 3:  # go through the part twice a lap
            rest = walk
        at = self._place_near(rest, part[0])
        return rest[:at] + part + rest[at:]

    def _place_near(self, walk: list[int], node: int) -> int:
        """A random place in the walk that follows `node` or a neighbour, if there is one."""
        distances, start = self._floor.distances[node], self._dice.roll(len(walk))
        for index in range(start, start - len(walk), -1):
            if distances[walk[index]] < 2:
                return index % len(walk) + 1
        return start

    def expected_dirt(self, walk: list[int]) -> int:
        """The sum of every node's dirt squared, averaged over a lap, in 16,384ths."""
        chances, cap, moves = self._chances, self._cap, len(walk)
        last_at = [0] * self._floor.nodes
        for index, node in enumerate(walk):
            last_at[node] = index - moves
        if 0 in last_at:
            return _UNFIT
        # More visits to full nodes mean more sucking, so each walk has its own pace.
        gaps_moves, sucks, full = [], 0, cap * _UNIT
        for index, node in enumerate(walk):
            gap_moves = index - last_at[node]
            last_at[node] = index
            gaps_moves.append(gap_moves)
            gap_quarter_steps = ((gap_moves - 1) * self._pace) >> 2
            growth = (chances[node] * gap_quarter_steps) >> 6
            if growth > 3 * full:
                sucks += full
            else:  # a rational curve that follows the growth at first, and levels off at the cap
                rise = growth + (growth >> 3) ** 2 // (full >> 6)
                sucks += (rise << 10) // (1024 + rise // (4 * cap))
        pace = 64 + sucks // ((moves * _UNIT) >> 6)  # in 64ths

        bend = (48 * cap // (4 * cap - 3)) << 6
        flatten = 4 * cap * cap
        total = 0
        for node, gap_moves in zip(walk, gaps_moves):
            gap_eighth_steps = ((gap_moves - 1) * pace) >> 3
            growth = ((chances[node] >> 1) * gap_eighth_steps) >> 6
            if growth > _MAX_GROWTH:
                growth = _MAX_GROWTH
            # Poisson growth x has a mean square of x/2 + x²/3 over the gap. The next two lines
            # level that off at the cap, and are within 3% of the exact curve for a cap of 1.
            square = (growth >> 1) + (growth >> 2) ** 2 // bend
            square = (square << 10) // (1024 + square // flatten)
            total += 4 * square * gap_moves // moves
        return total
