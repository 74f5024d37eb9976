"""The loop that runs the chip's processor, its PIO and its clock together."""

from importlib.machinery import ExtensionFileLoader
from typing import Any

from rp2040py.execute_batch import execute_batch
from rp2040py.peripherals._pio import NEVER_DUE

from gridvac_hil.emulators.pico import thumb
from gridvac_hil.emulators.pico.thumb import CYCLE_NS, ThumbInterpreter

IS_COMPILED = isinstance(thumb.__loader__, ExtensionFileLoader)

_CYCLE_NS = CYCLE_NS


class Processor:
    """It uses our interpreter if that is compiled, and otherwise rp2040py's own loop.

    Both count the same cycles. That loop reads `rp2040`, `clock` and `stopped` from this object.
    """

    def __init__(self, mcu: Any, uses_interpreter: bool = IS_COMPILED) -> None:
        self.rp2040 = mcu
        self.clock = mcu.clock
        self.stopped = False
        self._pios = tuple(mcu.pio)
        self._uses_interpreter = uses_interpreter
        self._interpreter = ThumbInterpreter(mcu)
        mcu.simulator = self  # without one, rp2040py would run the PIO in an asyncio task

    def reset(self) -> None:
        self._interpreter.bus.reset()

    def stop(self) -> None:
        self.stopped = True

    def run(self) -> None:
        """Runs until `stop` is called, by an alarm that must have been scheduled."""
        self.stopped = False
        core, clock = self.rp2040.core, self.clock
        while not self.stopped:
            if not self._uses_interpreter:
                execute_batch(self, 1)  # type: ignore[arg-type]
            elif core.waiting:
                asleep_ns = clock.nanos_to_next_alarm
                clock.tick(asleep_ns)
                self._advance_pios(max(int(asleep_ns / _CYCLE_NS), 1))
            else:
                self._run_to_next_event(core, clock)

    def run_pios(self, cycles: int) -> None:
        """Lets the state machines run ahead of the processor, until they all wait."""
        while cycles and self._a_pio_is_busy():
            self._advance_pios(1)
            cycles -= 1

    def _run_to_next_event(self, core: Any, clock: Any) -> None:
        """An event is an alarm, or an instruction that is left to rp2040py."""
        if (core.interrupts_updated and core.check_for_interrupts()) or self._a_pio_is_busy():
            allowed = 1
        else:
            allowed = max(-int(-clock.nanos_to_next_alarm // _CYCLE_NS), 1)
        self._interpreter.bus.timer_ns = int(clock.nanos - self.rp2040.timer._epoch_nanos)
        cycles = self._interpreter.run(allowed)
        if cycles < allowed:
            if cycles:
                clock.tick(cycles * _CYCLE_NS)
            cycles = core.execute_instruction()
        clock.tick(cycles * _CYCLE_NS)
        if self._a_pio_is_busy():
            self._advance_pios(cycles)

    def _a_pio_is_busy(self) -> bool:
        first, second = self._pios
        return bool(first.next_due_fp != NEVER_DUE or second.next_due_fp != NEVER_DUE)

    def _advance_pios(self, cycles: int) -> None:
        for pio in self._pios:
            if not pio.stopped:
                pio.advance(cycles)
