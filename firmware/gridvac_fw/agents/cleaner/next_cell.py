"""Which cell to clean next.

It is always one of the closest. Among those, the aim is to leave nothing behind that needs a
trip back. The weights were fitted together on generated flats, halls and cluttered rooms.
"""

from gridvac_fw.mapping.grid import WORK, Grid
from gridvac_fw.mapping.search import work_beside

_PER_OPEN_SIDE = 4  # hug walls and finished floor
_PER_CELL_AHEAD = 8  # cross a room the short way, so that the rows end near its exit
_WORK_ON_THE_RIGHT = 12  # keep what is finished on the right hand
_BY_TURN = (2, -3, 0, 0)  # straight on, right, back, left
_POCKET = -22  # finish an enclosed patch before going past it
_POCKET_CELLS = 24

_DEAD_END = 50
_PER_CELL_AWAY = -3
_PER_CELL_TOO_FAR = 20


def best_cell(grid: Grid, entries: list[int], heading: int) -> int:
    """The best of several entries, each `cell << 2 | the move that enters it`."""
    cells, offsets = grid.cells, grid.offsets
    apart = not _joined(grid, entries)
    best, best_cost = 0, 1000
    for entry in entries:
        cell, move = entry >> 2, entry & 3
        ahead = offsets[move]
        cost = _BY_TURN[(move - heading) & 3] + _PER_OPEN_SIDE * work_beside(grid, cell)
        if WORK[cells[cell + ahead]]:
            cost += _PER_CELL_AHEAD << WORK[cells[cell + 2 * ahead]]
        if WORK[cells[cell - ahead + offsets[(move + 1) & 3]]]:
            cost += _WORK_ON_THE_RIGHT
        if apart and cost + _POCKET < best_cost and _in_pocket(grid, cell):
            cost += _POCKET
        if cost < best_cost:
            best, best_cost = entry, cost
    return best


def best_cell_in_a_hurry(grid: Grid, entries: list[int], dock: tuple[int, int], moves: int) -> int:
    """When time will run out, a cell entered twice costs more than a cell left behind.

    So it passes dead ends by, works outwards, and turns in time to come home over new floor.
    """
    here = (entries[0] >> 2) - grid.offsets[entries[0] & 3]
    away = abs(grid.x_of(here) - dock[0]) + abs(grid.y_of(here) - dock[1])
    per_cell_away = _PER_CELL_AWAY if moves >= 2 * away + 4 else _PER_CELL_TOO_FAR
    best, best_cost = 0, 1 << 29
    for entry in entries:
        cell = entry >> 2
        away = abs(grid.x_of(cell) - dock[0]) + abs(grid.y_of(cell) - dock[1])
        cost = _PER_OPEN_SIDE * work_beside(grid, cell) or _DEAD_END
        cost += per_cell_away * away
        if cost < best_cost:
            best, best_cost = entry, cost
    return best


def _joined(grid: Grid, entries: list[int]) -> bool:
    """A quick proof that the entries lie in one patch: they meet round the corners of one cell."""
    cells, offsets = grid.cells, grid.offsets
    centre = (entries[0] >> 2) - offsets[entries[0] & 3]
    links = 0
    for entry in entries:
        cell, move = entry >> 2, entry & 3
        if cell - offsets[move] != centre:
            return False
        right = offsets[(move + 1) & 3]
        links += WORK[cells[cell + right]] & WORK[cells[centre + right]]
    return links >= len(entries) - 1


def _in_pocket(grid: Grid, start: int) -> bool:
    cells, width = grid.cells, grid.width
    last_row = len(cells) - width
    patch, waiting = [start], [start]
    while waiting:
        cell = waiting.pop()
        if len(patch) > _POCKET_CELLS or not width <= cell < last_row:
            return False
        for beside in (cell - width, cell + 1, cell + width, cell - 1):
            if WORK[cells[beside]] and beside not in patch:
                patch.append(beside)
                waiting.append(beside)
    return len(patch) <= _POCKET_CELLS
