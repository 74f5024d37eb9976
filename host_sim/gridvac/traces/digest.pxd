import cython

from gridvac_fw.agent cimport Percept, num

cdef num _BUFFER_WORDS


@cython.final
cdef class Digest:
    cdef object _hash, _buffer
    cdef long long[::1] _words
    cdef num _count
    cpdef add_percept(self, num robot, Percept percept)
    cpdef void add_action(self, num action) noexcept
