ctypedef long long num


cdef class Percept:
    cdef public num walls, dirt, battery, beacon, x, y, steps_left
    cdef public bint blocked


cdef class Agent:
    pass
