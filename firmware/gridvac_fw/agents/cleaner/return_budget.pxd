import cython

from gridvac_fw.agent cimport Percept, num
from gridvac_fw.mapping.search cimport Route
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning

cdef num ABSENT


@cython.final
cdef class ReturnBudget:
    cdef object _briefing
    cdef bint _exact
    cdef num _move_cost, _suck_cost, _reserve_moves, _obstacles, _moves_bound
    cdef num _usual_spare_energy, _spare_energy, _detour_permille
    cdef dict _searched
    cpdef update(self, DeadReckoning reckoning, bint revised)
    cpdef bint allows(self, DeadReckoning reckoning, Percept percept, Route trip, num sucks)
    @cython.locals(energy=num)
    cdef bint _allows(self, DeadReckoning reckoning, Percept percept, Route trip, num sucks)
    @cython.locals(energy=num)
    cdef bint _covers(self, Percept percept, num moves, num sucks, num idles=*)
    cdef num _moves_home(self, DeadReckoning reckoning, num cell)
