"""A route that may leave known floor. It marks cells as the searches in search.py do."""

from gridvac_fw.agent import DX, DY, MOVES
from gridvac_fw.mapping.grid import ENTRY_SHIFT, SEARCHED, TERRAIN, Grid
from gridvac_fw.mapping.search import IMPASSABLE, MAX_LISTED_MARKS, Route, read_route

_WORK_PER_ENTRY = 2  # in cells of a breadth-first search, which the pacer counts


def route_towards(
    grid: Grid, start: int, goal: tuple[int, int], costs: tuple[int, ...], shut: list[int]
) -> Route | None:
    """A* that may leave known floor, to the cell of the map that is nearest to `goal`.

    `costs` gives, by terrain, the extra moves that a cell counts for, or IMPASSABLE. The cells in
    `shut` are never entered.
    """
    cells, offsets, width = grid.cells, grid.offsets, grid.width
    last_column, last_row = width - 2, grid.height - 2
    column = min(max(goal[0] - grid.left, 1), last_column)
    row = min(max(goal[1] - grid.top, 1), last_row)
    # A bucket queue (Dial's algorithm), indexed by the rise in the estimated length.
    stacks: list[list[int]] = [[] for _ in range(max(costs) + 3)]
    stacks[0].append(start << 2)
    marked = [cell for cell in shut if cell != start]
    pacer = grid.pacer
    if pacer:
        stacks, marked = pacer.begin((start, goal), (stacks, marked))
    for cell in marked:
        cells[cell] |= SEARCHED
    while any(stacks):
        while stacks[0]:
            if pacer:
                pacer.spend(_WORK_PER_ENTRY)
            entry = stacks[0].pop()
            cell = entry >> 2
            x, y = cell % width, cell // width
            if cells[cell] >= SEARCHED or not (0 < x <= last_column and 0 < y <= last_row):
                continue
            cells[cell] |= SEARCHED | ((entry & 3) << ENTRY_SHIFT)
            if len(marked) < MAX_LISTED_MARKS:
                marked.append(cell)
            if x == column and y == row:
                return read_route(grid, start, cell, marked)
            for move in MOVES:
                content = cells[cell + offsets[move]]
                rise = costs[content & TERRAIN]
                if content < SEARCHED and rise != IMPASSABLE:
                    if DX[move] * (column - x) + DY[move] * (row - y) <= 0:
                        rise += 2
                    stacks[rise].append(((cell + offsets[move]) << 2) | move)
        stacks.append(stacks.pop(0))
    return read_route(grid, start, -1, marked)
