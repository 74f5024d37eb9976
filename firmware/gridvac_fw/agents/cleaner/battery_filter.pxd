import cython

from gridvac_fw.agent cimport num

cdef num ABSENT, IDLE, SUCK, _READINGS_TO_CONFIRM


@cython.final
cdef class BatteryFilter:
    cdef object _briefing
    cdef public num level
    cdef public bint believed, rose, sagged, may_have_sagged
    cdef num _capacity, _reading, _fitting, _most
    cdef bint _has_erred
    cpdef bint is_full(self)
    @cython.locals(cost=num)
    cpdef num update(self, num action, num reading)
