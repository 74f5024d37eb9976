from gridvac_fw.agent cimport Agent, Percept, num
from gridvac_fw.mapping.search cimport Route, route_to_work
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning

cdef num ABSENT, LAST_MOVE, IDLE, STOP, SUCK


cdef class Nearest(Agent):
    cdef public object briefing
    cdef public bint out_of_memory
    cdef DeadReckoning _reckoning
    cdef Route _route
    cdef num _action
    cpdef num act(self, Percept percept)
    cdef num _next_move(self)
