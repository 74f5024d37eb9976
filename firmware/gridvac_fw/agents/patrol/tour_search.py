"""A short closed tour of every node: the travelling salesman problem, by local search.

Each trial is a 2-opt move or, failing that, an Or-opt move, so the work can be spread over steps.
"""

from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.dice import Dice

_UPHILL_ODDS = 60  # one trial in this many may lengthen the tour, to leave a local minimum
_MAX_SHIFTED_STOPS = 3  # as is usual for Or-opt


class TourSearch:
    def __init__(self, floor: FloorGraph, dice: Dice) -> None:
        self._floor, self._dice = floor, dice
        self._stops = stops = list(range(floor.nodes))
        self._moves = sum(floor.distances[stops[i - 1]][stops[i]] for i in range(len(stops)))
        self.best_stops, self.best_moves = stops, self._moves
        # A lower bound: moves alternate between the colours of a chessboard.
        odd_nodes = sum(distance & 1 for distance in floor.distances[0])
        self._fewest_moves = 2 * max(odd_nodes, floor.nodes - odd_nodes)

    def is_shortest(self) -> bool:
        """True only when that is certain."""
        return self.best_moves <= self._fewest_moves or len(self._stops) < 5

    def try_change(self) -> None:
        """Tries to make a random node follow one close to it."""
        stops, roll, distances = self._stops, self._dice.roll, self._floor.distances
        count = len(stops)
        draw = roll(2 * _UPHILL_ODDS)  # one roll makes three choices
        goes_uphill, looks_further, runs_forwards = draw < 2, draw & 1, draw & 2
        allowed = 2 if goes_uphill and self._moves <= self.best_moves + 2 else 0
        at = roll(count)
        first = near = stops[at]
        for _ in range(1 + looks_further * roll(3)):
            neighbours = self._floor.neighbours[near]
            near = neighbours[roll(len(neighbours))]
        # The tour is turned to start at `first`, and half the time to run backwards.
        if runs_forwards:
            stops = stops[at:] + stops[:at]
        else:
            stops = stops[at + 1 :] + stops[: at + 1]
            stops.reverse()
        far = stops.index(near)
        if far < 2:
            return
        second, before, after = stops[1], stops[far - 1], stops[(far + 1) % count]
        joined = distances[first][near] - distances[first][second]
        change = joined + distances[second][after] - distances[near][after]
        if change <= allowed:  # 2-opt: reverse the stretch from the second stop to `near`
            part = stops[1 : far + 1]
            part.reverse()
            self._accept([first] + part + stops[far + 1 :], change)
            return
        joined -= distances[before][near]
        # Or-opt: move up to three stops, from `near` on, to just after the first.
        for end in range(far, min(far + _MAX_SHIFTED_STOPS, count)):
            last, after = stops[end], stops[(end + 1) % count]
            change = joined + distances[last][second]
            change += distances[before][after] - distances[last][after]
            if change <= allowed:
                self._accept(
                    [first] + stops[far : end + 1] + stops[1:far] + stops[end + 1 :], change
                )
                return

    def _accept(self, stops: list[int], change_moves: int) -> None:
        self._stops = stops
        self._moves += change_moves
        if self._moves < self.best_moves:
            self.best_stops, self.best_moves = stops, self._moves
