"""Dead reckoning: follows the robot over its map, and writes down the walls that it meets."""

from gridvac_fw.agent import DX, DY, MOVES, SUCK, Briefing, Percept, Unsuitable
from gridvac_fw.mapping.grid import FLOOR, OPEN, TERRAIN, VISITED, WALL, Grid


class Tracker:
    def __init__(self, briefing: Briefing) -> None:
        if briefing.wall_sensor == "none" and not briefing.position_sensor:
            raise Unsuitable("it needs sensors.walls or sensors.position to make a map")
        self._senses_around = briefing.wall_sensor == "around"
        self._senses_position = briefing.position_sensor
        self._sensed_x = self._sensed_y = 0
        self._walls = 0
        self.grid = Grid()
        self.x = self.y = 0
        self.here = self.grid.cell(0, 0)
        self.moved = False  # in the last step
        self.first_visit = True  # to the cell last entered
        self.out_of_room = False

    def update(self, action: int, percept: Percept) -> None:
        """Take in the percept that followed `action`."""
        grid = self.grid
        self.moved = False
        if action < SUCK:
            if self._went_through(action, percept):
                self._advance(action)
            else:
                grid.set_terrain(self.here + grid.offsets[action], WALL)
        grid.set_terrain(self.here, VISITED)
        self._sensed_x, self._sensed_y, self._walls = percept.x, percept.y, percept.walls
        if self._senses_around:
            for move in MOVES:
                beside = self.here + grid.offsets[move]
                if percept.walls >> move & 1:
                    grid.set_terrain(beside, WALL)
                elif not grid.cells[beside] & FLOOR:
                    grid.set_terrain(beside, OPEN)

    def is_wall(self, move: int) -> bool:
        return self.grid.cells[self.here + self.grid.offsets[move]] & TERRAIN == WALL

    def _went_through(self, move: int, percept: Percept) -> bool:
        if self._senses_position:
            return percept.x != self._sensed_x or percept.y != self._sensed_y
        return not (percept.blocked or self._walls >> move & 1)

    def _advance(self, move: int) -> None:
        x, y = self.x + DX[move], self.y + DY[move]
        if not self.grid.make_room(x, y):
            self.out_of_room = True
            return
        self.x, self.y, self.moved = x, y, True
        self.here = self.grid.cell(x, y)
        self.first_visit = self.grid.cells[self.here] & TERRAIN != VISITED
