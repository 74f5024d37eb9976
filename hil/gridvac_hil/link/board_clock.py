"""The clock by which the host times its waits for a board.

A real board keeps the wall clock's time. An emulated chip is slower, by a factor that depends on
its work and on the computer, so it shows its own time on its pty. It does that in the pty's window
size, which a serial port has no other use for, and which ends when the pty does.
"""

import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from serial import SerialBase

if sys.platform != "win32":
    import fcntl
    import termios

_WINDOW_SIZE = struct.Struct("4sI")  # the mark for rows and columns, and milliseconds for pixels
_MARK = b"chip"
_STALL_S = 2  # far longer than an emulator takes over one millisecond


def show_chip_time(pty: int, chip_ms: int) -> None:
    if sys.platform != "win32":
        fcntl.ioctl(pty, termios.TIOCSWINSZ, _WINDOW_SIZE.pack(_MARK, chip_ms & 0xFFFF_FFFF))


def board_clock(port: SerialBase) -> Callable[[], float]:
    """A function that gives the time in seconds, from any start, of the board on an open port."""
    return monotonic if _chip_ms(port) is None else _EmulatedClock(port).now_s


class _EmulatedClock:
    def __init__(self, port: SerialBase) -> None:
        self._port = port
        self._chip_ms = _chip_ms(port) or 0
        self._moved_at_s = monotonic()

    def now_s(self) -> float:
        """The wall clock takes over if the emulator is suspended, so that every wait still ends."""
        chip_ms = _chip_ms(self._port)
        if chip_ms is not None and chip_ms != self._chip_ms:
            self._chip_ms = chip_ms
            self._moved_at_s = monotonic()
        stalled_s = max(monotonic() - self._moved_at_s - _STALL_S, 0)
        return self._chip_ms / 1000 + stalled_s


def _chip_ms(port: SerialBase) -> int | None:
    if sys.platform != "win32":
        with suppress(OSError):  # a pyserial URL has no window size
            size = fcntl.ioctl(port.fileno(), termios.TIOCGWINSZ, bytes(_WINDOW_SIZE.size))
            mark, chip_ms = _WINDOW_SIZE.unpack(size)
            if mark == _MARK:
                return int(chip_ms)
    return None
