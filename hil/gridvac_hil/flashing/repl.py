"""A board's raw REPL through mpremote, with a deadline on every wait."""

import errno
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from gridvac.errors import TargetError
from gridvac_hil.link.lockstep import printable
from gridvac_hil.link.ports import INSTALL_MICROPYTHON
from gridvac_hil.link.serial_port import SerialPort

_WAKE_S = 6  # the firmware may keep Ctrl-C off for three seconds
_KEY_REPEAT_S = 0.5
_BANNER = b"raw REPL; CTRL-B to exit"
_READ_S = 5
_ANSWER_S = 60


class Repl(SerialTransport):  # type: ignore[misc]
    def read_until(self, *arguments: Any, **options: Any) -> Any:
        """mpremote would wait for ever on a board that keeps printing."""
        return super().read_until(*arguments, **options | {"timeout_overall": _ANSWER_S})


@contextmanager
def raw_repl(port: str) -> Iterator[Repl]:
    """The board after a soft reset that skipped main.py."""
    _interrupt(port)
    repl = None
    try:
        repl = Repl(port, timeout=_READ_S)
        if not port.startswith("rfc2217:"):
            repl.serial.write_timeout = _READ_S
        with redirect_stdout(io.StringIO()):  # where mpremote dumps what it did not expect
            repl.enter_raw_repl()
        yield repl
    except (TransportError, struct.error, OSError) as error:
        raise TargetError(explain(error)) from None
    finally:
        if repl:
            with suppress(OSError):
                repl.exit_raw_repl()
            repl.serial.close()


def explain(error: Exception) -> str:
    """Says whether the board refused a command or the port was lost, and what to do."""
    # mpremote turns a file error on the board into an OSError, like a lost port's.
    refusal = error if isinstance(error, TransportExecError) else error.__context__
    if not isinstance(refusal, TransportExecError):
        return f"the board stopped answering ({error}); check its cable, and run this again"
    if getattr(error, "errno", 0) == errno.ENOSPC:
        return "the board's flash is full; delete files with mpremote rm"
    last_line = printable(refusal.error_output.strip().rpartition("\n")[2].encode())
    path = f" on {error.strerror}" if isinstance(error, OSError) else ""
    return f"the board refused a command{path}: {last_line}"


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
