import cython

from gridvac_fw.agent cimport num

cdef num _ALL_BUT_TERRAIN, _MARGIN_CELLS


@cython.final
cdef class Grid:
    cdef public num width, height, left, top
    cdef public bytearray cells
    cdef public object pacer
    cdef public num[4] offsets
    cpdef num cell(self, num x, num y)
    cpdef num x_of(self, num cell)
    cpdef num y_of(self, num cell)
    cpdef bint holds(self, num x, num y, num margin_cells=*)
    cpdef bint is_search_paused(self)
    @cython.locals(content=num)
    cpdef wipe_marks(self)
    cpdef set_terrain(self, num cell, num terrain)
    cpdef bint make_room(self, num x, num y)
    cpdef replace(self, num old_terrain, num new_terrain)
