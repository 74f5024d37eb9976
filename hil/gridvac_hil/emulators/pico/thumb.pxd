import cython

from gridvac_hil.emulators.pico.bus cimport FastBus, word

cdef word _CYCLE_NS, _REFUSED, _MASK, _SP, _LR, _PC


@cython.final
cdef class ThumbInterpreter:
    cdef public FastBus bus
    cdef object _core
    cdef unsigned int[::1] _r
    cdef unsigned short[::1] _flash
    cdef bint _n, _z, _c, _v
    @cython.locals(passed=word, address=word, opcode=word, taken=word)
    cpdef word run(self, word cycles)
    @cython.locals(opcode=word)
    cdef inline word _fetch(self, word address) noexcept
    @cython.locals(group=word, low=word, middle=word, high=word, imm5=word, imm8=word, operand=word)
    cdef inline word _execute(self, word opcode) noexcept
    cdef inline word _flagged(self, word result) noexcept
    @cython.locals(total=word, result=word)
    cdef inline word _add(self, word a, word b, bint carry) noexcept
    cdef inline word _subtract(self, word a, word b) noexcept
    cdef inline word _shift_left(self, word value, word count) noexcept
    cdef inline word _shift_right(self, word value, word count) noexcept
    cdef inline word _shift_signed(self, word value, word count) noexcept
    cdef inline word _rotate(self, word value, word count) noexcept
    @cython.locals(kind=word, target=word, a=word, b=word)
    cdef inline word _arithmetic(self, word opcode) noexcept
    @cython.locals(value=word)
    cdef inline word _operand(self, word register) noexcept
    @cython.locals(kind=word, target=word, source=word, value=word)
    cdef inline word _any_register(self, word opcode) noexcept
    @cython.locals(kind=word, target=word, value=word)
    cdef inline word _miscellaneous(self, word opcode) noexcept
    @cython.locals(value=word)
    cdef inline word _load(self, word target, word address, word size, bint is_signed) noexcept
    @cython.locals(is_done=bint)
    cdef inline word _store(self, word source, word address, word size) noexcept
    @cython.locals(kind=word, register=word, address=word)
    cdef inline word _indexed(self, word opcode) noexcept
    @cython.locals(register=word)
    cdef inline void _transfer(self, word address, word chosen, bint is_load) noexcept
    @cython.locals(address=word, count=word)
    cdef inline word _multiple(self, word base, word chosen, bint is_load) noexcept
    @cython.locals(address=word, count=word)
    cdef inline word _push(self, word chosen, bint with_lr) noexcept
    @cython.locals(address=word, count=word, destination=word)
    cdef inline word _pop(self, word chosen, bint with_pc) noexcept
    @cython.locals(test=word, holds=bint)
    cdef inline word _branch_if(self, word condition, word offset) noexcept
    @cython.locals(after=word, sign=word, bit_22=word, bit_21=word, offset=word)
    cdef inline word _wide(self, word first, word second) noexcept
    cdef bint _system(self, word first, word second) noexcept
    cdef bint _mask_interrupts(self, bint is_masked) noexcept


cdef word _aligned(word address, word size) noexcept
cdef word _extended(word value, word bits) noexcept
@cython.locals(pairs=word, nibbles=word)
cdef word _bits_set(word byte) noexcept
cdef bint _is_exception_return(word address) noexcept
@cython.locals(region=word)
cdef word _access_cycles(word address) noexcept
