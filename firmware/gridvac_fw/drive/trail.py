"""The cells and the ways between them that the body has driven, whatever its agent remembers."""

from gridvac_fw.agent import DX, DY, EAST, SOUTH
from gridvac_fw.mapping.grid import FLOOR, VISITED, WALL, Grid
from gridvac_fw.mapping.search import Route, route_over_visited

_WAY_EAST, _WAY_SOUTH = 0x04, 0x08  # where an agent's map keeps dirt
_MAX_SHIFTS = 256


class Trail:
    def __init__(self) -> None:
        self._grid = Grid()
        self._shifts: dict[int, int] = {}  # of cells whose centre the body does not fit
        self.visit(0, 0)

    def visit(self, x: int, y: int) -> None:
        if self._grid.make_room(x, y):
            self._grid.set_terrain(self._grid.cell(x, y), VISITED)

    def close(self, x: int, y: int) -> None:
        if self._grid.holds(x, y):
            self._grid.set_terrain(self._grid.cell(x, y), WALL)

    def has_visited(self, x: int, y: int) -> bool:
        grid = self._grid
        return grid.holds(x, y) and grid.cells[grid.cell(x, y)] & FLOOR != 0

    def note_way(self, x: int, y: int, move: int) -> None:
        self.visit(x + DX[move], y + DY[move])
        cell, bit = self._way(x, y, move)
        self._grid.cells[cell] |= bit

    def has_driven(self, x: int, y: int, move: int) -> bool:
        cell, bit = self._way(x, y, move)
        return self._grid.cells[cell] & bit != 0

    def shift_mm(self, x: int, y: int) -> tuple[int, int]:
        packed = self._shifts.get(x * 4096 + y, 0x8080)
        return (packed >> 8) - 128, (packed & 0xFF) - 128

    def note_shift(self, x: int, y: int, east_mm: int, south_mm: int) -> None:
        if (east_mm or south_mm) and len(self._shifts) < _MAX_SHIFTS:
            self._shifts[x * 4096 + y] = east_mm + 128 << 8 | south_mm + 128

    def route(self, x: int, y: int, goal: tuple[int, int]) -> Route | None:
        grid = self._grid
        if not (grid.holds(x, y, 2) and grid.holds(*goal)):
            return None
        return route_over_visited(grid, grid.cell(x, y), grid.cell(*goal))

    def _way(self, x: int, y: int, move: int) -> tuple[int, int]:
        if move not in (EAST, SOUTH):
            x, y = x + DX[move], y + DY[move]
        if not self._grid.holds(x, y):  # the heap is full
            return 0, 0
        return self._grid.cell(x, y), _WAY_EAST if DX[move] else _WAY_SOUTH
