"""The chip's PWM as duties. Following each edge would cost 60,000 events a second for a motor."""

from rp2040py.peripherals.peripheral import BasePeripheral

# The registers and bits are those of the RP2040 data sheet, section 4.5.3.
_SLICES = 8
_SLICE_BYTES = 0x14
_CSR, _DIV, _CC, _TOP = 0x00, 0x04, 0x0C, 0x10
_CSR_ENABLE = 1
_CSR_INVERT_A = 1 << 2  # the next bit inverts channel B
_ENABLE_ALL = 0xA0


class AveragedPwm(BasePeripheral):
    """It keeps the registers. Its counters stand still, and raise no interrupt."""

    # rp2040py's pins read these two masks.
    gpio_direction = 0xFFFFFFFF
    gpio_value = 0

    def reset(self) -> None:
        self._registers: dict[int, int] = {}
        for start in range(0, _SLICES * _SLICE_BYTES, _SLICE_BYTES):
            self._registers |= {start + _CSR: 0, start + _CC: 0}
            self._registers |= {start + _DIV: 0x10, start + _TOP: 0xFFFF}

    def duty(self, gpio: int) -> float:
        """The share of the time for which the channel of this pin is high."""
        slice_number, channel = divmod(gpio % (2 * _SLICES), 2)
        start, registers = slice_number * _SLICE_BYTES, self._registers
        control = registers[start + _CSR]
        compare = (registers[start + _CC] >> (16 * channel)) & 0xFFFF
        period = (registers[start + _TOP] & 0xFFFF) + 1
        share = min(compare / period, 1) if control & _CSR_ENABLE else 0
        return 1 - share if control & (_CSR_INVERT_A << channel) else share

    def read_uint32(self, offset: int) -> int:
        if offset == _ENABLE_ALL:
            controls = (self._registers[n * _SLICE_BYTES] for n in range(_SLICES))
            return sum((control & _CSR_ENABLE) << n for n, control in enumerate(controls))
        return self._registers.get(offset, 0)

    def write_uint32(self, offset: int, value: int) -> None:
        self._registers[offset] = value
        if offset == _ENABLE_ALL:
            for n in range(_SLICES):
                self._registers[n * _SLICE_BYTES] &= ~_CSR_ENABLE
                self._registers[n * _SLICE_BYTES] |= (value >> n) & _CSR_ENABLE

    def gpio_on_input(self, gpio: int) -> None:
        """rp2040py calls this for a slice that counts edges, which is not emulated."""
