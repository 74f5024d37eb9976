"""Dead reckoning: follows the robot over its map, and writes down the walls that it meets."""

from gridvac_fw.agent import ABSENT, DX, DY, LAST_MOVE, Belief, Briefing, Percept, Unsuitable
from gridvac_fw.dice import Dice
from gridvac_fw.mapping.grid import DIRT, FLOOR, OPEN, TERRAIN, VISITED, WALL, Grid

_MAX_ROBOT_STEPS = 12  # another robot is a wall for a random time up to this, to break deadlocks
MAX_OBSTACLES = 8  # a judgement: a wrong position is a likelier cause of more, so none is noted


class DeadReckoning:
    """One map and one position, from senses that it trusts."""

    def __init__(self, briefing: Briefing) -> None:
        if briefing.wall_sensor == "none" and not briefing.position_sensor:
            raise Unsuitable("it needs sensors.walls or sensors.position to make a map")
        self._briefing = briefing
        self._senses_around = briefing.wall_sensor == "around"
        self._reads_position = briefing.position_sensor
        self._sensed_x = self._sensed_y = self._walls = 0
        self._dice = Dice(briefing.seed) if briefing.robots > 1 else None
        # In a clear room of known size, one wall gives away the opposite one.
        self._knows_size = briefing.width != ABSENT and briefing.robots == 1
        self._wall_columns: tuple[int, ...] = ()
        self._wall_rows: tuple[int, ...] = ()
        self.grid = Grid()
        self.x = self.y = 0
        self.here = self.grid.cell(0, 0)  # the cell at (x, y)
        self.dock = (0, 0) if briefing.starts_on_dock else None
        self.moved = False  # in the last step
        self.first_visit = True  # to the cell last entered
        self.map_is_full = False  # the heap or the size limit keeps the map from growing
        # Floor that shows as wall for a few steps, as a robot is on it: [x, y, content, steps].
        self.robots_in_the_way: list[list[int]] = []
        # Floor that has turned into wall, where no robot or missed wall can be the reason.
        self.obstacles: tuple[tuple[int, int], ...] = ()

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`."""
        grid = self.grid
        self.moved = False
        if self.robots_in_the_way:
            self.age_robots()
        if action <= LAST_MOVE:
            if self._went_through(action, percept):
                self.advance(action)
            else:
                self.note_wall(action)
        grid.set_terrain(self.here, VISITED)
        self._sensed_x, self._sensed_y, self._walls = percept.x, percept.y, percept.walls
        if self._senses_around:
            cells, here, offsets = grid.cells, self.here, grid.offsets
            for move in range(4):
                if (percept.walls >> move) & 1:
                    self.note_wall(move)
                elif not cells[here + offsets[move]] & FLOOR:
                    cells[here + offsets[move]] = OPEN
        if self._knows_size:
            self.fill_in_known_walls()

    def belief(self, mode: str) -> Belief:
        belief, grid = Belief(mode, (self.x, self.y)), self.grid
        belief.cells, belief.width, belief.dock = grid.cells, grid.width, self.dock
        belief.left, belief.top = grid.left, grid.top
        return belief

    def is_on_dock(self) -> bool:
        dock = self.dock
        return dock is not None and dock[0] == self.x and dock[1] == self.y

    def is_wall(self, move: int) -> bool:
        return (self.grid.cells[self.here + self.grid.offsets[move]] & TERRAIN) == WALL

    def advance(self, move: int) -> None:
        east, south = DX[move], DY[move]
        x, y = self.x + east, self.y + south
        if not self.grid.make_room(x, y):
            self.map_is_full = True
            if not self.grid.holds(x, y, 2):
                return
        self.x, self.y, self.moved = x, y, True
        self.here = self.grid.cell(x, y)
        self.first_visit = (self.grid.cells[self.here] & TERRAIN) != VISITED
        self.grid.set_terrain(self.here, VISITED)

    def note_wall(self, move: int) -> None:
        cells, cell = self.grid.cells, self.here + self.grid.offsets[move]
        x, y = self.x + DX[move], self.y + DY[move]
        if self._dice and cells[cell] & FLOOR:
            self.robots_in_the_way.append(
                [x, y, cells[cell], 1 + self._dice.roll(_MAX_ROBOT_STEPS)]
            )
        elif cells[cell] & FLOOR and not self._briefing.missed_wall_permille:
            self._note_obstacle((x, y))
        cells[cell] = WALL
        if self._knows_size and DX[move]:
            self._wall_columns = (x, x - DX[move] * (self._briefing.width + 1))
        elif self._knows_size:
            self._wall_rows = (y, y - DY[move] * (self._briefing.height + 1))

    def _note_obstacle(self, place: tuple[int, int]) -> None:
        if place not in self.obstacles and len(self.obstacles) < MAX_OBSTACLES:
            self.obstacles += (place,)

    def assume_lost(self) -> None:
        """Call it on a new map. The position sensor may be to blame, so it prefers the bumper."""
        self.dock = None
        if self._briefing.wall_sensor != "none" and not self._briefing.missed_wall_permille:
            self._reads_position = False

    def reopen_obstacles(self) -> None:
        """Makes them floor again, as they may have gone."""
        for x, y in self.obstacles:
            cell = self.grid.cell(x, y)
            if self.grid.cells[cell] == WALL:
                self.grid.cells[cell] = OPEN

    def note_dirt(self, bits: int) -> None:
        cells = self.grid.cells
        cells[self.here] = (cells[self.here] & ~DIRT) | bits

    def note_dock(self) -> None:
        self.dock = (self.x, self.y)

    def fill_in_known_walls(self) -> None:
        """In a room of known size, those within two cells: no choice of a cell looks further."""
        grid, cells = self.grid, self.grid.cells
        for x in self._wall_columns:
            if -2 <= x - self.x <= 2:
                middle = grid.cell(x, self.y)
                cells[middle - grid.width] = cells[middle] = cells[middle + grid.width] = WALL
        for y in self._wall_rows:
            if -2 <= y - self.y <= 2:
                middle = grid.cell(self.x, y)
                cells[middle - 1] = cells[middle] = cells[middle + 1] = WALL

    def _went_through(self, move: int, percept: Percept) -> bool:
        if self._reads_position and percept.x != ABSENT:
            cells = abs(percept.x - self._sensed_x) + abs(percept.y - self._sensed_y)
            if cells <= 1:  # a longer jump says nothing about the move
                return cells == 1
        return not (percept.blocked or (self._walls >> move) & 1)

    def age_robots(self) -> None:
        """Counts their steps down, and gives a cell its content back when they reach zero."""
        for entry in self.robots_in_the_way:
            entry[3] -= 1
            cell = self.grid.cell(entry[0], entry[1])
            if not self.grid.cells[cell] & FLOOR and entry[3] <= 0:
                self.grid.cells[cell] = entry[2]
        self.robots_in_the_way = [entry for entry in self.robots_in_the_way if entry[3] > 0]
