import cython

ctypedef unsigned long long word  # it holds 32 bits, and has room for a carry

cdef word _ROM_BYTES, _FLASH, _FLASH_BYTES, _RAM, _RAM_BYTES, _TIMER_HIGH, _TIMER_LOW, _SIO_PAGE
cdef word _MASK, _REFUSED, _READY, _DIRTY, _FIRST_LOCK


@cython.final
cdef class FastBus:
    cdef unsigned int[::1] _rom, _flash, _ram
    cdef public word timer_ns
    cdef word _spinlocks, _dividend, _divisor, _quotient, _remainder, _divider_status
    cdef bint is_ram(self, word address, word count) noexcept
    @cython.locals(in_flash=bint)
    cdef bint is_memory(self, word address, word count) noexcept
    @cython.locals(content=word)
    cdef word load(self, word address, word size) noexcept
    @cython.locals(index=word, shift=word, changed=word)
    cdef bint store(self, word address, word size, word value) noexcept
    @cython.locals(offset=word, claimed=word)
    cdef word _load_register(self, word address) noexcept
    @cython.locals(offset=word)
    cdef bint _store_sio(self, word address, word value) noexcept
    cdef word _spinlock_bit(self, word offset) noexcept
    @cython.locals(
        dividend_is_negative=bint, divisor_is_negative=bint, dividend=word, divisor=word, quotient=word
    )
    cdef void _divide(self, bint is_signed) noexcept


cdef word _negated_if(bint condition, word value) noexcept
