cdef class Thinking:
    cdef public long long calls
    cdef public object inside
    cdef public str overran


cdef class LimitedCall:
    cdef object _call
    cdef Thinking _thinking
    cdef public object source, limit_s, caller
