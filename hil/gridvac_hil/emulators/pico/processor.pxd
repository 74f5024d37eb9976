import cython

from gridvac_hil.emulators.pico.bus cimport word
from gridvac_hil.emulators.pico.thumb cimport ThumbInterpreter

cdef long _CYCLE_NS


@cython.final
cdef class Processor:
    cdef public object rp2040, clock
    cdef public bint stopped
    cdef tuple _pios
    cdef bint _uses_interpreter
    cdef ThumbInterpreter _interpreter
    cpdef run_pios(self, word cycles)
    @cython.locals(allowed=word, cycles=word)
    cdef _run_to_next_event(self, core, clock)
    cdef bint _a_pio_is_busy(self) except -1
    cdef _advance_pios(self, word cycles)
