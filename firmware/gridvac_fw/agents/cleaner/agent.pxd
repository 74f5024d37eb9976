import cython

from gridvac_fw.agent cimport Agent, Percept, num
from gridvac_fw.dice cimport Dice
from gridvac_fw.agents.cleaner.next_cell cimport best_cell, best_cell_in_a_hurry
from gridvac_fw.agents.cleaner.dirt_estimate cimport DirtEstimate
from gridvac_fw.agents.cleaner.dock_search cimport DockSearch
from gridvac_fw.agents.cleaner.fault_monitor cimport FaultMonitor
from gridvac_fw.mapping.grid cimport Grid
from gridvac_fw.agents.cleaner.return_budget cimport ReturnBudget
from gridvac_fw.mapping.search cimport Route, route_to_work
from gridvac_fw.mapping.dead_reckoning cimport DeadReckoning

cdef num ABSENT, IDLE, STOP, SUCK, CARRY_ON, GIVE_UP, HEAD_HOME, START_AFRESH, DIRT_LEFT
cdef num _CLEANING, _RETURNING, _CHARGING


cdef class Cleaner(Agent):
    cdef public object briefing
    cdef public bint out_of_memory, is_lost
    cdef DeadReckoning _reckoning
    cdef DirtEstimate _dirt
    cdef ReturnBudget _homing
    cdef DockSearch _docking
    cdef FaultMonitor _doubts
    cdef Dice _dice
    cdef Route _route
    cdef object _tracks, _spare_heap
    cdef bint _exact, _knows_size, _finished, _rechecked
    cdef num _memory_errors, _mode, _reopened, _held_up_steps, _last_progress
    cdef num _action, _heading, _battery, _steps_left, _hurry_steps
    cpdef num act(self, Percept percept)
    cdef _perceive(self, Percept percept)
    cdef num _decide(self, Percept percept)
    cdef num _clean(self, Percept percept)
    @cython.locals(reckoning=DeadReckoning)
    cdef Route _route_to_work(self)
    cpdef num _choose(self, Grid grid, list entries, num heading)
    @cython.locals(sucks=num)
    cdef Route _affordable(self, Percept percept, Route route)
    cdef bint _affords(self, Percept percept, Route trip, num sucks)
    cdef bint _in_a_hurry(self)
