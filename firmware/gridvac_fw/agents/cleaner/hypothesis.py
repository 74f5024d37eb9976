"""One account of which moves went through: a position, and the map that follows from it."""

from gridvac_fw.agents.cleaner.sensor_model import (
    BESIDE,
    BEYOND,
    KNOWN_FLOOR,
    KNOWN_WALL,
    READ_ONCE,
    READ_TWICE,
    UNREAD,
)
from gridvac_fw.mapping.grid import OPEN, TERRAIN, UNKNOWN, VISITED, WALL, Grid

SEEN_TWICE = 0x04  # a flag in an OPEN cell, which has no dirt bits


class Hypothesis:
    """Its map is the shared grid with `edits` laid over it, so it costs only where it differs."""

    def __init__(self, grid: Grid, here: int) -> None:
        self.grid = grid
        self.here = here
        self.edits: dict[int, int] = {}  # the content of each cell in which it differs
        self.surprisal = 0
        self.slip_surprisal = 0  # of slipping again; it fades as the robot moves
        self.moved = False  # in the last step
        self.first_visit = True  # to the cell last entered
        self.contradicted = False  # its map has been proved wrong somewhere
        self.done = False  # its map shows no work

    def split(self) -> "Hypothesis":
        copy = Hypothesis(self.grid, self.here)
        copy.edits = self.edits.copy()
        copy.surprisal, copy.slip_surprisal = self.surprisal, self.slip_surprisal
        copy.contradicted, copy.done = self.contradicted, self.done
        return copy

    def content(self, cell: int) -> int:
        return self.edits.get(cell, self.grid.cells[cell])

    def write(self, cell: int, content: int) -> None:
        if _is_same(self.grid.cells[cell], content):
            self.edits.pop(cell, None)
        else:
            self.edits[cell] = content

    def knowledge(self, move: int) -> int:
        """What it knows of the cell that `move` enters, as an index into the sensor model."""
        cells, offsets, edited = self.grid.cells, self.grid.offsets, self.edits.get
        cell = self.here + offsets[move]
        content = edited(cell, cells[cell])
        terrain = content & TERRAIN
        if terrain == VISITED:
            return KNOWN_FLOOR
        if terrain == WALL:
            return KNOWN_WALL
        side, beyond = offsets[move ^ 1], cell + offsets[move]
        context = (
            BESIDE[edited(cell - side, cells[cell - side]) & TERRAIN]
            + BESIDE[edited(cell + side, cells[cell + side]) & TERRAIN]
            + BEYOND[edited(beyond, cells[beyond]) & TERRAIN]
        )
        if terrain == UNKNOWN:
            return UNREAD + context
        return context + (READ_TWICE if content == OPEN | SEEN_TWICE else READ_ONCE)


def _is_same(content: int, other: int) -> bool:
    """Dirt is noted on the shared grid alone, so any two visited cells count as the same."""
    return content == other or (content & other & TERRAIN) == VISITED
