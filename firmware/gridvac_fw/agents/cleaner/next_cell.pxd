import cython

from gridvac_fw.agent cimport num
from gridvac_fw.mapping.grid cimport Grid
from gridvac_fw.mapping.search cimport work_beside

cdef bytes WORK
cdef num[4] _BY_TURN
cdef num _PER_OPEN_SIDE, _PER_CELL_AHEAD, _WORK_ON_THE_RIGHT, _POCKET, _POCKET_CELLS
cdef num _DEAD_END, _PER_CELL_AWAY, _PER_CELL_TOO_FAR

@cython.locals(entry=num)
cpdef num best_cell(Grid grid, list entries, num heading)

@cython.locals(entry=num, away=num, per_cell_away=num, cost=num)
cpdef num best_cell_in_a_hurry(Grid grid, list entries, dock, num moves)

@cython.locals(entry=num, centre=num)
cdef bint _are_in_one_patch(Grid grid, list entries)

@cython.locals(cell=num, beside=num)
cdef bint _is_in_pocket(Grid grid, num start)
