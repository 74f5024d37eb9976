"""The level at each of the chip's pins, and the interrupts that its edges raise."""

from functools import partial
from typing import Any

from rp2040py.peripherals.io import INTR0, PROC0_INTE0, RPIO

_PINS_PER_REGISTER = 8
_EDGE_BITS = 0xCCCCCCCC  # each pin has four bits, and the upper two are for its edges


class Pads:
    """A pin has the chip's own output, or else a device's, or else what its pull-up gives."""

    def __init__(self, mcu: Any) -> None:
        self._pins = mcu.gpio
        self._outside: list[int | None] = [None] * len(self._pins)
        self._levels: list[bool | None] = [None] * len(self._pins)
        for gpio, pin in enumerate(self._pins):
            pin.add_listener(partial(self._refresh, gpio))

    def drive(self, gpio: int, level: int | None) -> None:
        """A device gives the pin this level, or lets it float."""
        if level != self._outside[gpio]:
            self._outside[gpio] = level
            self._refresh(gpio)

    def refresh_all(self) -> None:
        """rp2040py tells no listener what a reset does to the pins."""
        for gpio in range(len(self._pins)):
            self._refresh(gpio)

    def _refresh(self, gpio: int, *_states: object) -> None:
        pin, outside = self._pins[gpio], self._outside[gpio]
        if pin.output_enable:
            level = pin.output_value
        else:
            level = pin.pullup_enabled if outside is None else bool(outside)
        # rp2040py takes each call for an edge, even if the level is the same.
        if level != self._levels[gpio]:
            self._levels[gpio] = level
            pin.set_input_value(level)


class QuickIoBank(RPIO):
    """At each interrupt MicroPython acknowledges every pin, so this skips those with no edge."""

    def write_uint32(self, offset: int, value: int) -> None:
        if not INTR0 <= offset < PROC0_INTE0:
            super().write_uint32(offset, value)
        elif self.raw_write_value & _EDGE_BITS:
            first = (offset - INTR0) // 4 * _PINS_PER_REGISTER
            for index, pin in enumerate(self.pins[first : first + _PINS_PER_REGISTER]):
                pin.update_irq_value(self.raw_write_value >> (4 * index))
