import cython

from gridvac_fw.agent cimport Percept, num
from gridvac_fw.mapping.search cimport Route, route_to
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning

cdef tuple DX, DY
cdef num ABSENT, IDLE, SUCK


@cython.final
cdef class DockSearch:
    cdef public bint docked
    cdef public num failed_plans
    cdef object _briefing, _belief
    cdef Route _route
    cdef list _felt_walls
    cdef bint _exact, _tried_here
    cdef num _battery, _bumped, _x, _y, _readings, _reading_sum, _agreeing, _enough_agreeing
    cpdef bint update(self, DeadReckoning reckoning, num action, Percept percept)
    cpdef bint is_searching(self)
    cpdef forget_route(self)
    cpdef num next_action(self, DeadReckoning reckoning, Percept percept)
    cdef num _move_towards(self, DeadReckoning reckoning, goal, num walls)
