"""The cells and the ways between them that the body has driven, whatever its agent remembers."""

from gridvac_fw.agent import DX, EAST, MOVES, SOUTH
from gridvac_fw.mapping.grid import Grid

_VISITED = 0x80
# What is known of a way. A cell holds its way east in bits 0-2, and its way south in bits 3-5.
DRIVEN, CLEAR, SHUT = 1, 2, 4  # CLEAR: driven at the first try without a bump
_MAX_SHIFTS = 600
_SHIFT_UNIT_MM = 4


class Trail:
    def __init__(self) -> None:
        self._grid = Grid()
        self._shifts: dict[int, int] = {}  # of cells whose centre the body does not fit
        self.visit(0, 0)

    def visit(self, x: int, y: int) -> None:
        if self._grid.make_room(x, y):
            self._grid.cells[self._grid.cell(x, y)] |= _VISITED

    def has_visited(self, x: int, y: int) -> bool:
        grid = self._grid
        return grid.holds(x, y) and grid.cells[grid.cell(x, y)] >= _VISITED

    def way(self, x: int, y: int, move: int) -> int:
        return self._way(self._grid.cell(x, y), move) if self.has_visited(x, y) else 0

    def note_way(self, x: int, y: int, move: int, known: int) -> None:
        grid = self._grid
        if self.has_visited(x, y):  # it has not, when the heap was full
            cell = grid.cell(x, y) + (0 if move in (EAST, SOUTH) else grid.offsets[move])
            shift = 0 if DX[move] else 3
            grid.cells[cell] = grid.cells[cell] & ~(7 << shift) | known << shift

    def shift_mm(self, x: int, y: int) -> tuple[float, float]:
        packed = self._shifts.get(x * 4096 + y, 0x8080)
        return ((packed >> 8) - 128) * _SHIFT_UNIT_MM, ((packed & 0xFF) - 128) * _SHIFT_UNIT_MM

    def note_shift(self, x: int, y: int, east_mm: float, south_mm: float) -> None:
        east, south = _units(east_mm), _units(south_mm)
        if (east or south) and len(self._shifts) < _MAX_SHIFTS:
            self._shifts[x * 4096 + y] = east + 128 << 8 | south + 128

    def route(self, start: tuple[int, int], goal: tuple[int, int]) -> list[int]:
        """The fewest moves over visited cells, by no way that is shut. Empty if there are none."""
        grid = self._grid
        if not (self.has_visited(*start) and self.has_visited(*goal)):
            return []
        cell, end = grid.cell(*start), grid.cell(*goal)
        onward, layer = bytearray(len(grid.cells)), [end]  # the move towards the goal, plus one
        onward[end] = 1
        while layer and not onward[cell]:
            reached = []
            for here in layer:
                for move in MOVES:
                    there = here + grid.offsets[move]
                    is_new = grid.cells[there] >= _VISITED and not onward[there]
                    if is_new and not self._way(here, move) & SHUT:
                        onward[there] = (move ^ 2) + 1
                        reached.append(there)
            layer = reached
        moves = []
        while onward[cell] and cell != end:
            moves.append(onward[cell] - 1)
            cell += grid.offsets[moves[-1]]
        return moves

    def _way(self, cell: int, move: int) -> int:
        cell += 0 if move in (EAST, SOUTH) else self._grid.offsets[move]
        return self._grid.cells[cell] >> (0 if DX[move] else 3) & 7


def _units(mm: float) -> int:
    return min(max(round(mm / _SHIFT_UNIT_MM), -128), 127)
