from collections import namedtuple

from gridvac_fw.agent import (
    ABSENT,
    DX,
    DY,
    IDLE,
    LAST_MOVE,
    MOVES,
    STOP,
    SUCK,
    Agent,
    Belief,
    Briefing,
    Percept,
    Unsuitable,
)
from gridvac_fw.agents.tiny import dock_fit
from gridvac_fw.dice import ALL_SIDES, Dice

_ROAMING = 0
_RETURNING = 1
_CHARGING = 2
_DOCKLESS = 3
_MODE_NAMES = ("roaming", "returning", "charging", "roaming")

# The briefing itself would take more heap than all the rest.
_Rules = namedtuple(
    "_Rules",
    ("battery_capacity", "move_cost", "suck_cost", "dirt_cap", "senses_around", "sucks_blindly"),
)

# These are judgements, which the `charger` case of benchmarks/agents.py checks.
_SEARCH_MOVES = 65  # kept for finding a dock that it has not stood on
_SPARE_MOVES = 20  # kept for getting round walls
_STRAIGHT_MOVES = 7  # between turns, on average
_DETOUR_MOVES = 3  # at most, away from a guess that proved wrong
_FIRST_SWEEP_MOVES = 7  # along a wall; odd
_MAX_SWEEP_MOVES = 1000


class Tiny(Agent):
    """Roams with no map, and follows the beacon home to recharge and to park."""

    def __init__(self, briefing: Briefing) -> None:
        if briefing.has_dock and briefing.wall_sensor == "none":
            raise Unsuitable("it needs sensors.walls to find its way to the dock")
        # On a 64-bit build, a 13th attribute would grow the instance by 96 bytes.
        self._rules = _Rules(
            briefing.battery_capacity,
            briefing.move_cost,
            briefing.suck_cost,
            briefing.dirt_cap,
            briefing.wall_sensor == "around",
            briefing.dirt_sensor == "none" and not briefing.drive_pickup,
        )
        self._dice = Dice(briefing.seed)
        self._fit = dock_fit.new_fit()
        self._mode = _ROAMING if briefing.has_dock else _DOCKLESS
        self._action = IDLE
        self._heading = self._dice.roll(4)
        self._walls = 0  # sensed or bumped, round this cell
        self._sucks = 0  # in this cell
        self._battery = ABSENT  # a step ago
        self._wall_met_at = ABSENT  # cells from the dock, while it follows a wall
        # The length of a sweep along it. To save an attribute, it also says which side the wall
        # is on: divided by 4, it leaves 1 for the right and 3 for the left.
        self._sweep_moves = 1
        self._moves_left = 0  # of that sweep, or else of a detour
        dock_fit.reset(self._fit, briefing.starts_on_dock)

    def offer_belief(self) -> Belief:
        return Belief(_MODE_NAMES[self._mode])

    def act(self, percept: Percept) -> int:
        self._perceive(percept)
        self._action = self._decide(percept)
        self._battery = percept.battery
        return self._action

    def _perceive(self, percept: Percept) -> None:
        action = self._action
        could_charge = self._battery != ABSENT and self._battery < self._rules.battery_capacity
        if action <= LAST_MOVE and percept.blocked:
            self._walls |= 1 << action
        elif action <= LAST_MOVE:
            dock_fit.advance(self._fit, action)
            self._heading, self._walls, self._sucks = action, 0, 0
            self._moves_left = max(self._moves_left - 1, 0)
        elif action == IDLE and could_charge:
            if percept.battery > self._battery:
                dock_fit.reset(self._fit, True)
                self._mode = _CHARGING
            elif dock_fit.is_certain(self._fit) and not self._cells_to_dock():
                dock_fit.reset(self._fit, False)  # it must have missed a wall on the way
                self._mode = _RETURNING
        if self._rules.senses_around:
            self._walls = percept.walls & ALL_SIDES
        dock_fit.add_reading(self._fit, percept.beacon)

    def _decide(self, percept: Percept) -> int:
        rules = self._rules
        if self._mode == _CHARGING:
            if percept.battery < rules.battery_capacity and not self._outlasts_run(percept):
                return IDLE
            self._mode = _ROAMING
        if self._walls == ALL_SIDES and not percept.dirt:
            self._walls = 0  # some may have been robots
            return IDLE
        if self._mode == _ROAMING and self._must_return(percept):
            self._mode, self._wall_met_at, self._moves_left = _RETURNING, ABSENT, 0
        if self._mode == _RETURNING:
            return self._return(percept)
        if (percept.dirt or rules.sucks_blindly) and self._sucks < rules.dirt_cap:
            self._sucks += 1
            action, cost = SUCK, rules.suck_cost
        else:
            action, cost = self._roam(), rules.move_cost
        is_flat = percept.battery != ABSENT and percept.battery < cost
        return STOP if is_flat else action

    def _outlasts_run(self, percept: Percept) -> bool:
        dearest = max(self._rules.move_cost, self._rules.suck_cost, 1)
        return bool(percept.battery // dearest >= percept.steps_left)

    def _must_return(self, percept: Percept) -> bool:
        rules = self._rules
        moves = self._cells_to_dock() * 3 // 2 + _SPARE_MOVES
        if not rules.senses_around:
            moves *= 2  # a bump for each move along a wall
        steps = moves
        if not dock_fit.is_certain(self._fit):
            moves = _SEARCH_MOVES
            steps = 3 * moves
        if percept.battery == ABSENT:
            return percept.steps_left <= steps
        # A large battery is meant for a large floor, with long ways round.
        charge_moves = rules.battery_capacity // max(rules.move_cost, 1)
        extra = max(charge_moves - 2 * _SEARCH_MOVES, 0) // 2
        if percept.steps_left <= steps + min(extra, 8 * steps):
            return True
        spare: int = percept.battery - rules.suck_cost
        moves = min(moves + extra, charge_moves * 3 // 4)
        return (rules.move_cost > 0 and spare // rules.move_cost < moves) or spare < 0

    def _cells_to_dock(self) -> int:
        return abs(dock_fit.cells_east(self._fit)) + abs(dock_fit.cells_south(self._fit))

    def _roam(self) -> int:
        walls, heading = self._walls, self._heading
        if not (walls >> heading) & 1 and self._dice.roll(_STRAIGHT_MOVES):
            return heading
        ahead_and_back = (1 << heading) | (1 << (heading ^ 2))
        all_but_turns = walls | ahead_and_back
        return self._dice.move(walls if all_but_turns == ALL_SIDES else all_but_turns)

    def _return(self, percept: Percept) -> int:
        cells = self._cells_to_dock()
        if dock_fit.is_certain(self._fit):
            return self._approach(cells) if cells else IDLE
        if self._action <= LAST_MOVE and not percept.blocked:
            return IDLE  # to hear more, and to see whether the battery rises
        if not cells:
            self._wall_met_at, self._moves_left = ABSENT, 1 + self._dice.roll(_DETOUR_MOVES)
        if self._moves_left and self._wall_met_at == ABSENT:
            back = self._walls | (1 << (self._heading ^ 2))
            return self._dice.move(self._walls if back == ALL_SIDES else back)
        return self._approach(cells)

    def _approach(self, cells: int) -> int:
        """A Bug algorithm: it heads for the dock, and follows a wall until it is nearer again.

        It tries each way along the wall in turn, in sweeps that triple in length.
        """
        following = self._wall_met_at != ABSENT and cells >= self._wall_met_at
        if following and not self._moves_left:
            if dock_fit.is_certain(self._fit) and self._sweep_moves < _MAX_SWEEP_MOVES:
                # The other way round may be shorter. Tripling also swaps the hand on the wall.
                self._moves_left = self._sweep_moves = 3 * self._sweep_moves
                return self._heading ^ 2
            following = False  # a guess may lie inside the wall
        if not following:
            move = self._move_closer()
            if not (self._walls >> move) & 1:
                self._wall_met_at, self._moves_left = ABSENT, 0
                return move
            self._wall_met_at = cells
            self._moves_left = self._sweep_moves = _FIRST_SWEEP_MOVES + 2 * self._dice.roll(2)
            self._heading = (move - self._sweep_moves) & 3
        for turns in (1, 0, -1, -2):  # towards the wall, straight on, away from it, back
            move = (self._heading + turns * self._sweep_moves) & 3
            if not (self._walls >> move) & 1:
                return move
        return IDLE

    def _move_closer(self) -> int:
        """Along the longer axis, unless only the other is open."""
        east, south = dock_fit.cells_east(self._fit), dock_fit.cells_south(self._fit)
        best, best_rank = 0, (False, 0)
        for move in MOVES:
            gain = DX[move] * east + DY[move] * south
            rank = (not (self._walls >> move) & 1, gain)
            if gain > 0 and rank > best_rank:
                best, best_rank = move, rank
        return best
