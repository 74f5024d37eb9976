from gridvac_fw.agent cimport num
from gridvac_fw.mapping.search cimport read_route

cdef tuple DX, DY, MOVES
cdef num ENTRY_SHIFT, SEARCHED, TERRAIN, IMPASSABLE, MAX_LISTED_MARKS
