import cython

from gridvac.grid.engine cimport GridRobot, World
from gridvac_fw.agent cimport Percept, num

cdef num ABSENT, LAST_MOVE


cdef class GridSensors:
    cdef public World _world
    cdef public Percept percept
    cdef GridRobot _robot
    cdef bint _senses_around, _senses_contact, _has_position, _has_beacon
    cdef num _most_dirt
    cdef double _missed_wall, _wrong_dirt, _beacon_sigma, _beacon_range
    cdef object _wall_noise, _dirt_noise, _beacon_noise
    @cython.locals(move=num)
    cpdef Percept read(self)
    cdef bint _notices_wall(self)
    @cython.locals(east=num, south=num, distance=double)
    cdef num _beacon_tenths(self)
