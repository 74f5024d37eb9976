from gridvac_fw.agent cimport num


cdef class Dice:
    cdef int _a, _b, _c
    cpdef num roll(self, num sides)
    cpdef num move(self, num shut_sides)
