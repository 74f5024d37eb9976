import cython

from gridvac.digest cimport Digest
from gridvac.world.engine cimport World
from gridvac.world.sensors cimport Sensors
from gridvac_fw.agent cimport num

cdef num _ACTIONS

@cython.locals(sensors=Sensors, action=num)
cpdef play_some(World world, list all_sensors, list agents, Digest digest, real, recorder)
