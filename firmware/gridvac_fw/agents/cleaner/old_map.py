"""The map that a lost robot has dropped, which may still show the way home.

Each candidate for the dock's place on the new map puts the robot on one cell of the old map. So
the old walls weigh the candidates, which is Markov localisation, and the old floor gives a route.
"""

from gridvac_fw.agent import DX, DY, MOVES
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import TERRAIN, UNKNOWN
from gridvac_fw.mapping.probability import BIT
from gridvac_fw.mapping.search import Route
from gridvac_fw.mapping.weighted_search import route_towards

# These tables are indexed by the old map's terrain: unknown, wall, open and visited. A few of its
# cells were written after the robot was moved, so nothing is impossible. The numbers are
# judgements, which the carried cases of benchmarks/stranding.py check.
_IF_STOOD_ON = (BIT, 6 * BIT, 0, 0)
_IF_WALL_MET = (BIT, 0, 6 * BIT, 6 * BIT)
_EXTRA_MOVES = (3, 24, 0, 0)
# Moves along a wall cannot tell the dock from its mirror image behind it. So it tries this side.
_IF_WALL_IN_THE_WAY = BIT // 2

TYPE_CHECKING = False
if TYPE_CHECKING:
    Place = tuple[int, int]


class OldMap:
    """In its methods, places are on the new map, and `dock` is a candidate."""

    def __init__(self, old: DeadReckoning, old_dock: "Place", new: DeadReckoning) -> None:
        old.reopen_obstacles()  # they were walls, met in the wrong place
        self._grid, self._old_dock, self._new = old.grid, old_dock, new

    def surprisal(self, dock: "Place") -> int:
        """Of the cell that the robot stands on, and of the walls that it has met round it."""
        new = self._new
        x, y = self._on_old_map((new.x, new.y), dock)
        total = _IF_STOOD_ON[self._terrain(x, y)]
        for move in MOVES:
            if new.is_wall(move):
                total += _IF_WALL_MET[self._terrain(x + DX[move], y + DY[move])]
                if DX[move] * (dock[0] - new.x) + DY[move] * (dock[1] - new.y) > 0:
                    total += _IF_WALL_IN_THE_WAY
        return total

    def route_home(self, dock: "Place", walls: "list[Place]") -> Route | None:
        """It keeps out of `walls`."""
        grid = self._grid
        x, y = self._on_old_map((self._new.x, self._new.y), dock)
        if not grid.make_room(x, y):
            return None
        places = [self._on_old_map(wall, dock) for wall in walls]
        shut = [grid.cell(*place) for place in places if grid.holds(*place)]
        return route_towards(grid, grid.cell(x, y), self._old_dock, _EXTRA_MOVES, shut)

    def _on_old_map(self, place: "Place", dock: "Place") -> "Place":
        return place[0] - dock[0] + self._old_dock[0], place[1] - dock[1] + self._old_dock[1]

    def _terrain(self, x: int, y: int) -> int:
        grid = self._grid
        return grid.cells[grid.cell(x, y)] & TERRAIN if grid.holds(x, y) else UNKNOWN
