"""The Pico's flash chip, a W25Q16JV, with the time that writing takes."""

from collections.abc import Callable

from rp2040py.peripherals import ssi
from rp2040py.rp2040 import RP2040

# The typical times of its data sheet: tPP, tSE and tBE2.
_BUSY_MS = {ssi.CMD_PAGE_PROGRAM: 0.4, ssi.CMD_SECTOR_ERASE: 45, ssi.CMD_BLOCK_ERASE: 150}


class TimedFlash(ssi.RPSSI):
    """The real processor polls the flash until it is done, with interrupts off. Ours stalls."""

    def __init__(self, mcu: RP2040, stall_ms: Callable[[float], None]) -> None:
        super().__init__(mcu, "SSI")
        self._stall_ms = stall_ms

    def _apply_command(self) -> None:
        if self._write_enabled and self._tx_buffer and self._tx_buffer[0] in _BUSY_MS:
            self._stall_ms(_BUSY_MS[self._tx_buffer[0]])
        super()._apply_command()
