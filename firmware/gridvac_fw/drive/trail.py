"""The body's own map: the cells that it has been on, and the passages between them.

It finds the way home whatever the agent remembers. A passage joins two neighbouring cells.
"""

from gridvac_fw.agent import DX, EAST, MOVES, SOUTH
from gridvac_fw.mapping.grid import Grid

# What is known of a passage.
DRIVEN = 1
CLEAR = 2  # driven at the first try, with no bump
BLOCKED = 4

# A cell's byte holds its passage east in bits 0-2, its passage south in bits 3-5, and this bit.
_VISITED = 0x80
_PASSAGE_MASK = 0b111
_SOUTH_SHIFT = 3

# Where the body does not fit a cell's centre, it stands at an offset from it. An offset is stored
# as one small integer, which takes no heap of its own: a byte for east and a byte for south.
_OFFSET_UNIT_MM = 4
_ZERO = 128  # added to each, to make it unsigned
_NO_OFFSET = (_ZERO << 8) | _ZERO
_MAX_OFFSETS = 600  # bounds the heap; any later cell is taken to have none


class Trail:
    def __init__(self) -> None:
        self._grid = Grid()
        self._offsets: dict[int, int] = {}
        self.visit(0, 0)

    def visit(self, x: int, y: int) -> None:
        if self._grid.make_room(x, y):
            self._grid.cells[self._grid.cell(x, y)] |= _VISITED

    def has_visited(self, x: int, y: int) -> bool:
        grid = self._grid
        return grid.holds(x, y) and grid.cells[grid.cell(x, y)] >= _VISITED

    def passage(self, x: int, y: int, move: int) -> int:
        """What is known of the passage that `move` takes from a cell."""
        return self._passage(self._grid.cell(x, y), move) if self.has_visited(x, y) else 0

    def note_passage(self, x: int, y: int, move: int, known: int) -> None:
        grid = self._grid
        if self.has_visited(x, y):  # false if the heap was too full to note the visit
            cell = grid.cell(x, y)
            if move not in (EAST, SOUTH):  # the neighbour holds this passage
                cell += grid.offsets[move]
            shift = 0 if DX[move] else _SOUTH_SHIFT
            other_bits = grid.cells[cell] & ~(_PASSAGE_MASK << shift)
            grid.cells[cell] = other_bits | (known << shift)

    def offset_mm(self, x: int, y: int) -> tuple[float, float]:
        """How far east and south of a cell's centre the body stands."""
        packed = self._offsets.get(_key(x, y), _NO_OFFSET)
        east = (packed >> 8) - _ZERO
        south = (packed & 0xFF) - _ZERO
        return east * _OFFSET_UNIT_MM, south * _OFFSET_UNIT_MM

    def note_offset(self, x: int, y: int, east_mm: float, south_mm: float) -> None:
        east, south = _offset_units(east_mm), _offset_units(south_mm)
        if (east or south) and len(self._offsets) < _MAX_OFFSETS:
            self._offsets[_key(x, y)] = ((east + _ZERO) << 8) | (south + _ZERO)

    def route(self, start: tuple[int, int], goal: tuple[int, int]) -> list[int]:
        """The fewest moves over visited cells, through no blocked passage. Empty if there is none.

        It is a breadth-first search from the goal, so that the moves can be read off in order.
        """
        grid = self._grid
        if not (self.has_visited(*start) and self.has_visited(*goal)):
            return []
        cell, end = grid.cell(*start), grid.cell(*goal)
        onward = bytearray(len(grid.cells))  # 1 + the move towards the goal, or 0 if not reached
        onward[end] = 1
        layer = [end]
        while layer and not onward[cell]:
            reached = []
            for here in layer:
                for move in MOVES:
                    there = here + grid.offsets[move]
                    is_new = grid.cells[there] >= _VISITED and not onward[there]
                    if is_new and not (self._passage(here, move) & BLOCKED):
                        onward[there] = 1 + (move ^ 2)  # the opposite move
                        reached.append(there)
            layer = reached
        moves = []
        while onward[cell] and cell != end:
            moves.append(onward[cell] - 1)
            cell += grid.offsets[moves[-1]]
        return moves

    def _passage(self, cell: int, move: int) -> int:
        if move not in (EAST, SOUTH):
            cell += self._grid.offsets[move]
        shift = 0 if DX[move] else _SOUTH_SHIFT
        return (self._grid.cells[cell] >> shift) & _PASSAGE_MASK


def _key(x: int, y: int) -> int:
    """One integer for a cell. No grid is 4096 cells high."""
    return x * 4096 + y


def _offset_units(mm: float) -> int:
    return min(max(round(mm / _OFFSET_UNIT_MM), -128), 127)
