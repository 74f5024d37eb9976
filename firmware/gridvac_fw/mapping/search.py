"""Shortest routes over known floor.

A search keeps its marks in the map's own bytes and holds only its frontier beside them.
"""

from gridvac_fw.agent import DX, DY, MOVES
from gridvac_fw.mapping.grid import (
    CONTENT,
    DIRT_LEFT,
    ENTRY_SHIFT,
    FLOOR,
    SEARCHED,
    TERRAIN,
    VISITED,
    WALL,
    Grid,
)

# Whether a cell needs a visit, indexed by its content.
WORK = bytes(
    1 if c & TERRAIN != WALL and (c & TERRAIN != VISITED or c & DIRT_LEFT) else 0
    for c in range(CONTENT + 1)
)


class Route:
    """Moves still to make, and where they end."""

    def __init__(self, moves_reversed: bytearray, x: int, y: int) -> None:
        self._moves = moves_reversed
        self.length = len(moves_reversed)
        self.x = x
        self.y = y

    def peek(self) -> int:
        return self._moves[self.length - 1]

    def pop(self) -> int:
        self.length -= 1
        return self._moves[self.length]

    def last(self) -> int:
        return self._moves[0]


def work_beside(grid: Grid, cell: int) -> int:
    """How many of a cell's neighbours still need a visit."""
    cells, width = grid.cells, grid.width
    return (
        WORK[cells[cell - width] & CONTENT]
        + WORK[cells[cell + 1] & CONTENT]
        + WORK[cells[cell + width] & CONTENT]
        + WORK[cells[cell - 1] & CONTENT]
    )


def route_to_work(grid: Grid, start: int) -> Route | None:
    """To the closest cell that needs a visit; of several, the one with least work beside it."""
    cells, offsets = grid.cells, grid.offsets
    best, best_rank = -1, 5
    cells[start] |= SEARCHED
    layer = [start]
    while layer and best < 0:
        reached = []
        for cell in layer:
            for move in MOVES:
                beside = cell + offsets[move]
                content = cells[beside]
                if content & SEARCHED or content & TERRAIN == WALL:
                    continue
                cells[beside] = content | SEARCHED | move << ENTRY_SHIFT
                if not WORK[content]:
                    reached.append(beside)
                elif (rank := work_beside(grid, beside)) < best_rank:
                    best, best_rank = beside, rank
        layer = reached
    return _finish(grid, start, best)


def route_to(grid: Grid, start: int, goal: int) -> Route | None:
    """A*. On a grid a move adds 0 or 2 to the estimate, so two stacks replace the heap."""
    cells, offsets, width = grid.cells, grid.offsets, grid.width
    goal_column, goal_row = goal % width, goal // width
    on_course = [start << 2]  # each entry is a cell and the move that enters it
    detours: list[int] = []
    while on_course:
        entry = on_course.pop()
        cell = entry >> 2
        if not cells[cell] & SEARCHED:
            cells[cell] |= SEARCHED | (entry & 3) << ENTRY_SHIFT
            if cell == goal:
                return _finish(grid, start, goal)
            east, south = goal_column - cell % width, goal_row - cell // width
            for move in MOVES:
                beside = cell + offsets[move]
                if cells[beside] & (SEARCHED | FLOOR) == FLOOR:
                    closer = DX[move] * east + DY[move] * south > 0
                    (on_course if closer else detours).append(beside << 2 | move)
        if not on_course:
            on_course, detours = detours, on_course
    return _finish(grid, start, -1)


def _finish(grid: Grid, start: int, goal: int) -> Route | None:
    """Read the route out of the marks, then wipe them by flooding the same cells again."""
    cells, offsets = grid.cells, grid.offsets
    route = None
    if goal >= 0:
        moves, cell = bytearray(), goal
        while cell != start:
            move = cells[cell] >> ENTRY_SHIFT & 3
            moves.append(move)
            cell -= offsets[move]
        route = Route(moves, grid.x_of(goal), grid.y_of(goal))
    cells[start] &= CONTENT
    layer = [start]
    while layer:
        reached = []
        for cell in layer:
            for offset in offsets:
                if cells[cell + offset] & SEARCHED:
                    cells[cell + offset] &= CONTENT
                    reached.append(cell + offset)
        layer = reached
    return route
