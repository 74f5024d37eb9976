"""A board's raw REPL through mpremote, with a deadline on every wait."""

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from gridvac.errors import TargetError
from gridvac.printing import printable
from gridvac_hil.flashing.phases import CONNECT, PhaseDeadline
from gridvac_hil.link.board_clock import board_clock
from gridvac_hil.link.control_lines import close_without_reset
from gridvac_hil.link.ports import INSTALL_MICROPYTHON
from gridvac_hil.link.serial_port import SerialPort

_WAKE_S = 6  # the firmware may keep Ctrl-C off for three seconds
_KEY_REPEAT_S = 0.5
_BANNER = b"raw REPL; CTRL-B to exit"
_PORT_TIMEOUT_S = 5  # for one read or write
_SILENCE_S = 10  # as in mpremote
_END = b"\x04"  # ends a program's output, and then its traceback
_FLASH_IS_FULL = re.compile(r"OSError: (\[Errno |\()?28\b")  # ENOSPC, however it is printed

READY = b"\x06"  # ASCII's ACK, with which a program on the board asks for more input


class Repl(SerialTransport):  # type: ignore[misc]
    def __init__(self, port: str) -> None:
        super().__init__(port, timeout=_PORT_TIMEOUT_S)
        if not port.startswith("rfc2217:"):
            self.serial.write_timeout = _PORT_TIMEOUT_S
        self.now_s = board_clock(self.serial)
        self.deadline = PhaseDeadline(CONNECT, self.now_s)

    def read_until(
        self,
        _min_bytes: int,
        ending: bytes | tuple[bytes, ...],
        data_consumer: Callable[[bytes], None] | None = None,
        **_timeouts: object,
    ) -> bytes:
        """mpremote's own goes by the wall clock, and never ends if the board keeps printing."""
        data, heard_s = b"", self.now_s()
        while not data.endswith(ending):
            self.deadline.check()
            if byte := self.serial.read(1):
                data += byte
                heard_s = self.now_s()
                if data_consumer:
                    data_consumer(byte)
            elif self.now_s() - heard_s >= _SILENCE_S:
                raise TransportError(f"{_SILENCE_S} s of silence while {self.deadline.phase.doing}")
        return data

    def exec_with_input(self, code: str, pieces: Iterable[bytes]) -> None:
        """Runs a program, and sends the next piece to its input whenever it prints READY."""
        self.exec_raw_no_follow(code)
        unsent = iter(pieces)
        while self.read_until(1, (READY, _END)).endswith(READY):
            self.serial.write(next(unsent, b""))
        if traceback := self.read_until(1, _END).removesuffix(_END):
            raise TransportExecError(b"", traceback.decode(errors="replace"))


@contextmanager
def raw_repl(port: str) -> Iterator[Repl]:
    """The board after a soft reset that skipped main.py."""
    _interrupt(port)
    repl = None
    try:
        repl = Repl(port)
        repl.enter_raw_repl()
        yield repl
    except (TransportError, struct.error, OSError) as error:
        raise TargetError(explain(error)) from None
    finally:
        if repl:
            with suppress(OSError):
                repl.serial.write(b"\x03")  # Ctrl-C, as a program may be waiting for input
                repl.exit_raw_repl()
            close_without_reset(repl.serial)  # mpremote's close raises if the port is lost


def explain(error: Exception) -> str:
    """Says whether the board refused a command or the port was lost, and what to do."""
    if not isinstance(error, TransportExecError):
        return f"the board stopped answering ({error}); check its cable, and run this again"
    last_line = printable(error.error_output.strip().rpartition("\n")[2])
    if _FLASH_IS_FULL.match(last_line):
        return "the board's flash is full; delete files with mpremote rm"
    return f"the board refused a command: {last_line}"


def _interrupt(port: str) -> None:
    """Stops whatever runs. mpremote tries once, and does not say why a port will not open."""
    serial_port, heard = SerialPort(port), b""
    deadline_s = serial_port.now_s() + _WAKE_S
    press_s = 0.0
    try:
        while _BANNER not in heard:
            if serial_port.now_s() > deadline_s:
                last_line = printable(heard.strip().rpartition(b"\n")[2])
                printed = f" (it printed {last_line!r})" if last_line else ""
                raise TargetError(
                    f"no MicroPython prompt on {port}{printed}. If the board has MicroPython, "
                    f"reset it and try again.\n{INSTALL_MICROPYTHON}"
                )
            if serial_port.now_s() > press_s:
                serial_port.write(b"\r\x03\r\x01")  # Ctrl-C, and Ctrl-A for the raw REPL
                press_s = serial_port.now_s() + _KEY_REPEAT_S
            heard = heard[-80:] + serial_port.read(1)
        serial_port.write(b"\x02")  # Ctrl-B leaves it again
    finally:
        serial_port.close()
