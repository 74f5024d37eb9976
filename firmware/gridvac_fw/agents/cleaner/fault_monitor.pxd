import cython

from gridvac_fw.agent cimport Percept, num
from gridvac_fw.agents.cleaner.dock_search cimport DockSearch
from gridvac_fw.agents.cleaner.battery_filter cimport BatteryFilter
from gridvac_fw.mapping.probability cimport beacon_surprisal, distance_tenths
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning

cdef num ABSENT, IDLE, SUCK, MAX_OBSTACLES, _USUAL_SURPRISAL, _BEACON_ALARM, _CELL_TENTHS
cdef num _SILENT_MOVES, _MAX_STILL_STEPS


@cython.final
cdef class FaultMonitor:
    cdef object _briefing
    cdef public BatteryFilter gauge
    cdef public num losses
    cdef public bint recalled
    cdef bint _exact, _beacon_works, _beacon_varied
    cdef num _all_losses, _heard, _beacon_surprisal, _explained, _unpowered_steps, _beacon_sum
    cdef num _tries, _aimless_moves, _silent_moves, _still_steps, _nearest_tenths
    cpdef screen(self, num action, Percept percept)
    cpdef num judge(self, DeadReckoning reckoning, DockSearch docking, num action, Percept percept)
    cdef bint _beacon_disagrees(self, DeadReckoning reckoning, num reading)
    cdef bint _stands_on_a_dead_dock(self, DeadReckoning reckoning, DockSearch docking, num action, num reading)
    cdef num _on_the_way(self, DeadReckoning reckoning, DockSearch docking, num action, Percept percept)
