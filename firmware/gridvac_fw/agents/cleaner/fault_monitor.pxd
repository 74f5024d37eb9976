import cython

from gridvac_fw.agent cimport Percept, num
from gridvac_fw.agents.cleaner.dock_search cimport Docking
from gridvac_fw.agents.cleaner.battery_filter cimport Gauge
from gridvac_fw.mapping.probability cimport beacon_surprise, distance_tenths
from gridvac_fw.mapping.dead_reckoning cimport Tracker

cdef num ABSENT, IDLE, SUCK, MAX_OBSTACLES, _USUAL_SURPRISE, _BEACON_ALARM, _CELL_TENTHS
cdef num _SILENT_MOVES, _MAX_STILL_STEPS


@cython.final
cdef class Doubts:
    cdef object _briefing
    cdef public Gauge gauge
    cdef public num losses
    cdef public bint recalled
    cdef bint _exact, _beacon_works, _beacon_varied
    cdef num _all_losses, _heard, _beacon_surprise, _explained, _unpowered_steps, _beacon_sum
    cdef num _tries, _aimless_moves, _silent_moves, _still_steps, _nearest_tenths
    cpdef screen(self, num action, Percept percept)
    cpdef num judge(self, Tracker tracker, Docking docking, num action, Percept percept)
    cdef bint _beacon_disagrees(self, Tracker tracker, num reading)
    cdef bint _stands_on_a_dead_dock(self, Tracker tracker, Docking docking, num action, num reading)
    cdef num _on_the_way(self, Tracker tracker, Docking docking, num action, Percept percept)
