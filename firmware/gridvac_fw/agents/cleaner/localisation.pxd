import cython

from gridvac_fw.agent cimport Percept, num
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning


@cython.final
cdef class Localisation:
    cdef object _briefing, _hypotheses
    cdef public bint exact
    cdef public DeadReckoning reckoning
    cpdef update(self, num action, Percept percept)
    cpdef note_dirt(self, num bits)
    cpdef bint follow_leader(self)
    cpdef bint follow_another(self)
    cpdef bint may_be_somewhere_new(self)
