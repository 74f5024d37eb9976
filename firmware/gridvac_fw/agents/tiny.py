from gridvac_fw.agent import ABSENT, DX, DY, IDLE, STOP, SUCK, Agent, Briefing, Percept, Unsuitable
from gridvac_fw.dice import ALL_SIDES, Dice

_ROAMING = 0
_RETURNING = 1
_CHARGING = 2

_CELL = 80  # the dock's offset is kept in eighths of the beacon's tenths
_FARTHEST = 250 * _CELL  # so that the squares of both parts sum to less than 2**30
_MAX_READINGS = 16  # a new reading always moves the guess by this share of its error
_SURVEY_MOVES = 30  # spent roaming to place a dock that it has not stood on
_SEARCH_MOVES = 70  # kept for finding such a dock
_SPARE_MOVES = 14  # kept for getting round walls
_STRAIGHT_MOVES = 7  # between turns, on average


class Tiny(Agent):
    """Roams without a map, and keeps only a guess at where the dock is from here."""

    def __init__(self, briefing: Briefing) -> None:
        if briefing.has_dock and briefing.wall_sensor == "none":
            raise Unsuitable("it needs sensors.walls to find its way to the dock")
        # On a 64-bit build, an 18th attribute would grow the instance by 96 bytes.
        self.briefing = briefing
        self._dice = Dice(briefing.seed)
        self._mode = _ROAMING
        self._action = IDLE
        self._heading = self._dice.roll(4)
        self._walls = 0  # sensed or bumped, round this cell
        self._sucks = 0  # in this cell
        self._battery = ABSENT  # a step ago
        self._dock_east = self._dock_south = 0
        self._dock_known = briefing.starts_on_dock
        self._readings = 0  # behind the guess
        self._wall_met_at = ABSENT  # cells from the dock, while it follows a wall
        self._wall_side = 1  # the turn towards that wall: 1 is right, and 3 left
        self._moves_left = _SURVEY_MOVES  # of a survey, a detour or a stretch along a wall

    def act(self, percept: Percept) -> int:
        self._perceive(percept)
        action = self._action = self._decide(percept)
        self._battery = percept.battery
        if action < SUCK:
            self._heading = action
        return action

    def _perceive(self, percept: Percept) -> None:
        action = self._action
        if action < SUCK and percept.blocked:
            self._walls |= 1 << action
        elif action < SUCK:
            self._shift_dock(-DX[action] * _CELL, -DY[action] * _CELL)
            self._walls = self._sucks = 0
        elif action == IDLE and ABSENT < self._battery < self.briefing.battery_capacity:
            if percept.battery > self._battery:
                self._dock_east = self._dock_south = 0
                self._dock_known, self._mode = True, _CHARGING
            elif self._dock_known and not self._cells_to_dock():
                self._dock_known, self._mode = False, _RETURNING  # it missed a wall on the way
        if self.briefing.wall_sensor == "around":
            self._walls = percept.walls & ALL_SIDES
        if not self._dock_known and percept.beacon != ABSENT:
            self._hear(min(percept.beacon * (_CELL // 10), _FARTHEST))

    def _hear(self, distance: int) -> None:
        """Slide the guess along the line to it, part of the way to the distance heard."""
        east, south = self._dock_east, self._dock_south
        if not (east or south):
            east, south = DX[self._heading], DY[self._heading]
        guessed = _root(east * east + south * south)
        self._readings = min(self._readings + 1, _MAX_READINGS)
        pull = (distance - guessed) // (1 + self._readings // 3)
        self._shift_dock(pull * east // guessed, pull * south // guessed)

    def _shift_dock(self, east: int, south: int) -> None:
        self._dock_east = max(-_FARTHEST, min(self._dock_east + east, _FARTHEST))
        self._dock_south = max(-_FARTHEST, min(self._dock_south + south, _FARTHEST))

    def _cells_to_dock(self) -> int:
        return abs(_cells(self._dock_east)) + abs(_cells(self._dock_south))

    def _decide(self, percept: Percept) -> int:
        briefing = self.briefing
        if self._mode == _CHARGING:
            if percept.battery < min(briefing.battery_capacity, percept.steps_left):
                return IDLE
            self._mode = _ROAMING
        if self._mode == _ROAMING and self._must_return(percept):
            self._mode, self._wall_met_at, self._moves_left = _RETURNING, ABSENT, 0
        if self._mode == _RETURNING:
            return self._return(percept)
        if ABSENT < percept.battery < max(briefing.move_cost, briefing.suck_cost):
            return STOP
        blind = briefing.dirt_sensor == "none" and not briefing.drive_pickup
        if (percept.dirt or blind) and self._sucks < briefing.dirt_cap:
            self._sucks += 1
            return SUCK
        return self._roam()

    def _must_return(self, percept: Percept) -> bool:
        briefing = self.briefing
        if not briefing.has_dock:
            return False
        moves = self._cells_to_dock() * 3 // 2 + _SPARE_MOVES
        if briefing.wall_sensor != "around":
            moves *= 3
        steps = moves
        if not self._dock_known:
            moves += _SEARCH_MOVES
            steps = 3 * moves
        return percept.steps_left <= steps or ABSENT < percept.battery <= moves * briefing.move_cost

    def _roam(self) -> int:
        walls, heading = self._walls, self._heading
        if walls == ALL_SIDES:
            self._walls = 0  # some may have been robots
            return IDLE
        if not walls >> heading & 1 and self._dice.roll(_STRAIGHT_MOVES):
            return heading
        ahead_and_back = 5 << (heading & 1)
        return self._dice.move(
            walls if walls | ahead_and_back == ALL_SIDES else walls | ahead_and_back
        )

    def _return(self, percept: Percept) -> int:
        cells = self._cells_to_dock()
        if self._dock_known:
            return self._approach(cells) if cells else IDLE
        if self._action < SUCK:
            return IDLE  # to hear more, and to see whether the battery rises
        if not cells:
            self._moves_left = 1 + self._dice.roll(3)
            self._wall_met_at = ABSENT
        if self._moves_left and self._wall_met_at == ABSENT:
            self._moves_left -= 1
            return self._dice.move(self._walls)
        return self._approach(cells)

    def _approach(self, cells: int) -> int:
        """Head for the dock. At a wall, follow it until closer than where it was met."""
        walls = self._walls
        if self._wall_met_at == ABSENT or cells < self._wall_met_at or not self._moves_left:
            self._wall_met_at, self._moves_left = ABSENT, 0
            east, south = _cells(self._dock_east), _cells(self._dock_south)
            best, best_gain = IDLE, 0
            for move in range(4):
                gain = DX[move] * east + DY[move] * south
                if gain > 0 and not walls >> move & 1:
                    gain += _FARTHEST
                if gain > best_gain:
                    best, best_gain = move, gain
            if not walls >> best & 1:
                return best
            self._wall_met_at, self._wall_side = cells, 1 + 2 * self._dice.roll(2)
            self._moves_left = 400 if self._dock_known else 6
            move = best
        elif (
            self._action < SUCK
            and walls >> self._heading & 1
            and self.briefing.wall_sensor != "around"
        ):
            move = self._heading
        else:
            move = (self._heading + self._wall_side) & 3
        self._moves_left -= 1
        for _ in range(4):
            if not walls >> move & 1:
                return move
            move = (move - self._wall_side) & 3
        self._walls = 0
        return IDLE


def _cells(offset: int) -> int:
    return (offset + _CELL // 2) // _CELL


def _root(square: int) -> int:
    """The whole part of the square root of a positive number."""
    root = min(square, 1 << 15)
    while (better := (root + square // root) >> 1) < root:
        root = better
    return root
