import cython

from gridvac.traces.digest cimport Digest
from gridvac.grid.engine cimport World
from gridvac.grid.sensors cimport GridSensors
from gridvac_fw.agent cimport num

cdef num _ACTIONS_PER_CALL

@cython.locals(sensors=GridSensors, action=num)
cpdef play_some(World world, list all_sensors, list agents, Digest digest, real, recorder)
