import cython

from gridvac_fw.agent cimport num

cdef num ABSENT, _MAX_BEACON_SURPRISAL, _MAX_SIGMA_TENTHS

cpdef num distance_tenths(num east, num south)

@cython.locals(reach=num, sigma=num)
cpdef num beacon_surprisal(briefing, num distance, num reading, num times=*, num slack=*)
