import cython

from gridvac_fw.agent cimport Agent, Percept, num
from gridvac_fw.agents.cleaner.battery_filter cimport BatteryFilter
from gridvac_fw.agents.cleaner.dirt_estimate cimport DirtEstimate
from gridvac_fw.agents.cleaner.dock_search cimport DockSearch
from gridvac_fw.agents.cleaner.fault_monitor cimport FaultMonitor
from gridvac_fw.agents.cleaner.localisation cimport Localisation
from gridvac_fw.agents.cleaner.work_planner cimport WorkPlanner

cdef num ABSENT, IDLE, LAST_MOVE, STOP, SUCK, NO_WORK, TOO_COSTLY
cdef num CARRY_ON, DROP_MAP, GIVE_UP, HEAD_HOME, RETRY_OBSTACLES
cdef num CHARGING, CLEANING, LAST_TRIP, PARKING, RETURNING


cdef class Cleaner(Agent):
    cdef public object briefing
    cdef public bint out_of_memory, is_lost
    cdef Localisation _localisation
    cdef BatteryFilter _battery
    cdef DirtEstimate _dirt
    cdef WorkPlanner _planner
    cdef DockSearch _dock_search
    cdef FaultMonitor _monitor
    cdef object _spare_heap
    cdef num _state, _action, _memory_errors
    cpdef num act(self, Percept percept)
    cdef _perceive(self, Percept percept, bint is_paused)
    cdef _perceive_dirt(self, num reading)
    cdef num _follow_verdict(self, num verdict, Percept percept)
    cdef bint _is_working(self)
    cdef num _decide(self, Percept percept)
    @cython.locals(charged_on_dock=cython.bint)
    cdef num _work(self, Percept percept)
    cdef num _go_to_dock(self, Percept percept)
