import cython

from gridvac_fw.agent cimport num

cdef num DIRT, PROBABLY_CLEAN, DIRT_LEFT, DIRT_SHIFT, _TOTAL, _MAX_NOTED_UNITS, _PROBABLY_CLEAN_PERMILLE


@cython.final
cdef class DirtEstimate:
    cdef object _briefing
    cdef num _cap, _wrong_permille, _fresh_permille, _price, _removed_units
    cdef num[10] _weights
    cdef bint _drive_pickup, _first_visit, _sensor_works
    cpdef enter(self, bint first_visit, num content)
    cpdef remove_unit(self)
    cpdef observe(self, num reading)
    cpdef bint worth(self, num energy)
    cpdef num summary(self)
    cdef num _dirty_weight(self)
    cdef _assume(self, num dirty_permille, num most_units)
