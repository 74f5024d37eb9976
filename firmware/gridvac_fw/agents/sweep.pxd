from gridvac_fw.agent cimport Agent, Percept, num

cdef num NORTH, EAST, SOUTH, WEST, SUCK, STOP


cdef class Sweep(Agent):
    cdef bint _repeats, _in_rows
    cdef num _heading
    cpdef num act(self, Percept percept)
