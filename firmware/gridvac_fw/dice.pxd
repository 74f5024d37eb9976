from gridvac_fw.agent cimport num


cdef class Dice:
    cdef unsigned int _a, _b, _c
    cpdef num roll(self, int sides)
    cpdef num move(self, num shut_sides)
