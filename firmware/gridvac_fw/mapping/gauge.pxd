import cython

from gridvac_fw.agent cimport num

cdef num ABSENT, IDLE, SUCK, _READINGS_TO_CONFIRM


cdef class Gauge:
    cdef object _briefing
    cdef public num level
    cdef public bint believed, rose, sagged, may_have_sagged
    cdef num _reading, _fitting, _most
    cdef bint _has_erred
    cpdef bint is_full(self)
    @cython.locals(capacity=num, cost=num)
    cpdef num update(self, num action, num reading)
