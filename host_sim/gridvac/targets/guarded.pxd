import cython

from gridvac_fw.agent cimport Agent, Percept, num

cdef list _BUMPERS
cdef dict _BY_NAME


cdef class GuardedFunction(Agent):
    cdef object _function, _describe
    cdef num _action
    @cython.locals(bumpers=dict)
    cpdef num act(self, Percept percept)


cdef class GuardedClass(Agent):
    cdef object _agent, _act, _describe
    @cython.locals(own=Percept)
    cpdef num act(self, Percept percept)


cdef num _checked(answer)
