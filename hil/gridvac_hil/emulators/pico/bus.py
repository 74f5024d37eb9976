# cython: boundscheck=False, wraparound=False, initializedcheck=False, nonecheck=False
# cython: cdivision=True
"""The chip's memories, and the few registers that MicroPython uses millions of times."""

from typing import Any

REFUSED = 1 << 32  # no word has this value; it says that the access is left to rp2040py

# The addresses are those of the RP2040 data sheet, sections 2.2, 2.3.1.7 and 4.6.5.
_ROM_BYTES = 0x4000
_FLASH = 0x10000000
_FLASH_BYTES = 0x1000000
_RAM = 0x20000000
_RAM_BYTES = 0x42000
_TIMER_HIGH = 0x40054024
_TIMER_LOW = 0x40054028
_SIO_PAGE = 0xD0000000 >> 12
_MASK = 0xFFFFFFFF
_REFUSED = REFUSED
_READY = 0b01
_DIRTY = 0b10
_FIRST_LOCK = 1


class FastBus:
    """It shares rp2040py's memories, but has its own divider and spinlocks."""

    def __init__(self, mcu: Any) -> None:
        self._rom = mcu.bootrom
        self._flash = mcu.flash.cast("I")
        self._ram = mcu.sram.cast("I")
        self.timer_ns = 0  # what the chip's timer shows; the processor keeps it up to date
        self.reset()

    def reset(self) -> None:
        self._spinlocks = 0
        self._dividend = 0
        self._divisor = 1
        self._quotient = 0
        self._remainder = 0
        self._divider_status = 0

    def is_ram(self, address: int, count: int) -> bool:
        """Whether this many words from this address are all in RAM."""
        return address >= _RAM and address + 4 * count <= _RAM + _RAM_BYTES and not address & 3

    def is_memory(self, address: int, count: int) -> bool:
        """Whether this many words from this address are all in RAM, or all in flash."""
        in_flash = address >= _FLASH and address + 4 * count <= _FLASH + _FLASH_BYTES
        return (in_flash and not address & 3) or self.is_ram(address, count)

    def load(self, address: int, size: int) -> int:
        """The value of 1, 2 or 4 bytes, or REFUSED."""
        if address & (size - 1):
            return _REFUSED
        if _RAM <= address < _RAM + _RAM_BYTES:
            content: int = self._ram[(address - _RAM) >> 2]
        elif _FLASH <= address < _FLASH + _FLASH_BYTES:
            content = self._flash[(address - _FLASH) >> 2]
        elif address < _ROM_BYTES:
            content = self._rom[address >> 2]
        else:
            return self._load_register(address) if size == 4 else _REFUSED
        return (content >> (8 * (address & 3))) & (_MASK >> (32 - 8 * size))

    def store(self, address: int, size: int, value: int) -> bool:
        """Returns False if it refuses."""
        if address & (size - 1):
            return False
        if not _RAM <= address < _RAM + _RAM_BYTES:
            return size == 4 and address >> 12 == _SIO_PAGE and self._store_sio(address, value)
        index = (address - _RAM) >> 2
        shift = 8 * (address & 3)
        changed = (_MASK >> (32 - 8 * size)) << shift
        self._ram[index] = (self._ram[index] & ~changed) | ((value << shift) & changed)
        return True

    def _load_register(self, address: int) -> int:
        if address == _TIMER_LOW:
            return (self.timer_ns // 1000) & _MASK
        if address == _TIMER_HIGH:
            return (self.timer_ns // 1000) >> 32
        if address >> 12 != _SIO_PAGE:
            return _REFUSED
        offset = address & 0xFFF
        if offset == 0:  # CPUID
            return 0
        if offset in (0x60, 0x68):  # DIV_UDIVIDEND, DIV_SDIVIDEND
            return self._dividend
        if offset in (0x64, 0x6C):  # DIV_UDIVISOR, DIV_SDIVISOR
            return self._divisor
        if offset == 0x70:  # DIV_QUOTIENT
            self._divider_status &= _READY
            return self._quotient
        if offset == 0x74:  # DIV_REMAINDER
            return self._remainder
        if offset == 0x78:  # DIV_CSR
            return self._divider_status
        if 0x100 <= offset < 0x180:  # SPINLOCK0 to 31: a read claims one, or gives 0
            claimed = self._spinlock_bit(offset) & ~self._spinlocks
            self._spinlocks |= claimed
            return claimed
        return _REFUSED

    def _store_sio(self, address: int, value: int) -> bool:
        offset = address & 0xFFF
        if 0x100 <= offset < 0x180:
            self._spinlocks &= ~self._spinlock_bit(offset)
            return True
        if offset in (0x60, 0x68):
            self._dividend = value
            self._divide(offset == 0x68)
        elif offset in (0x64, 0x6C):
            self._divisor = value
            self._divide(offset == 0x6C)
        elif offset == 0x70:
            self._quotient = value
        elif offset == 0x74:
            self._remainder = value
        else:
            return False
        self._divider_status = _READY | _DIRTY
        return True

    def _spinlock_bit(self, offset: int) -> int:
        return _FIRST_LOCK << ((offset - 0x100) >> 2)

    def _divide(self, is_signed: bool) -> None:
        """The quotient is rounded towards zero, and the remainder has the dividend's sign."""
        dividend_is_negative = is_signed and self._dividend >> 31 == 1
        divisor_is_negative = is_signed and self._divisor >> 31 == 1
        dividend = _negated_if(dividend_is_negative, self._dividend)
        divisor = _negated_if(divisor_is_negative, self._divisor)
        quotient = dividend // divisor if divisor else _MASK
        self._quotient = _negated_if(dividend_is_negative != divisor_is_negative, quotient)
        self._remainder = _negated_if(dividend_is_negative, dividend - quotient * divisor)


def _negated_if(condition: bool, value: int) -> int:
    return (0 - value) & _MASK if condition else value
