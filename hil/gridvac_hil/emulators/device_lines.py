"""An emulated device's end of a serial line. Like a wire, it never waits for the other end."""

import errno
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from serial import Serial, SerialTimeoutException

from gridvac.errors import InputError, TargetError
from gridvac_hil.link.board_clock import show_chip_time
from gridvac_hil.link.ports import resolve_port
from gridvac_hil.link.serial_port import SerialPort

if sys.platform != "win32":
    import fcntl
    import termios
    import tty

_READ_BYTES = 256  # at a time, so that a flood cannot hold up the device's clock
_MAX_UNREAD_BYTES = 4000  # just under what a terminal driver holds
_WRITE_TIMEOUT_S = 0.05


class PtyLine:
    """Only clients hold the port's end open, which is how the line knows that one is there."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            raise InputError("Windows has no pty; use WSL, or give a create2 a port with --port")
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.port = os.ttyname(slave)
        os.close(slave)
        os.set_blocking(self._master, False)
        self._attached = False
        self._unread_bytes = 0  # an upper bound on what the client has yet to read

    def receive(self) -> bytes:
        try:
            data = os.read(self._master, _READ_BYTES)
        except BlockingIOError:
            self._attached = True
            return b""
        except OSError as error:
            # Linux gives EIO while no client has the port open.
            if error.errno != errno.EIO:
                raise
            data = b""
        if self._attached and not data:
            self._forget_client()
        self._attached = bool(data)
        return data

    def send(self, data: bytes, baud: int) -> None:
        """A pty has no baud rate."""
        if not (data and self._attached):
            return
        if self._unread_bytes + len(data) > _MAX_UNREAD_BYTES:
            self._make_room(len(data))
        if not self._write(data):  # the kernel's count lags on a busy computer
            self._make_room(_MAX_UNREAD_BYTES + 1)
            self._write(data)

    def offer(self, data: bytes | bytearray) -> int:
        """Sends what fits, for a line with flow control, and returns how many bytes are gone.

        With no client they are all gone, as a board drops what it prints to a closed USB port.
        """
        if not (data and self._attached):
            return len(data)
        try:
            return os.write(self._master, data)
        except OSError:  # it is full, or the client has just left
            return 0

    def show_time(self, chip_ms: int) -> None:
        show_chip_time(self._master, chip_ms)

    def close(self) -> None:
        os.close(self._master)

    def _write(self, data: bytes) -> bool:
        self._unread_bytes += len(data)
        try:
            return os.write(self._master, data) == len(data)
        except OSError:  # it is full, or the client has just left
            return False

    def _make_room(self, wanted_bytes: int) -> None:
        """A client that has stopped reading loses the old bytes, not the new ones."""
        self._unread_bytes = 0
        with suppress(OSError, termios.error), self._clients_end() as slave:
            (unread,) = struct.unpack("i", fcntl.ioctl(slave, termios.FIONREAD, bytes(4)))
            if unread + wanted_bytes > _MAX_UNREAD_BYTES:
                termios.tcflush(slave, termios.TCIFLUSH)
            else:
                self._unread_bytes = unread

    def _forget_client(self) -> None:
        """The next client gets neither the last one's unread bytes nor its echo."""
        self._unread_bytes = 0
        with suppress(OSError, termios.error), self._clients_end() as slave:
            tty.setraw(slave, termios.TCSANOW)
            termios.tcflush(slave, termios.TCIFLUSH)

    @contextmanager
    def _clients_end(self) -> Iterator[int]:
        slave = os.open(self.port, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            yield slave
        finally:
            os.close(slave)


class SerialLine(SerialPort):
    _serial: Serial

    def __init__(self, name: str) -> None:
        self.port = resolve_port(name)
        super().__init__(self.port)
        self._serial.timeout = 0
        if self._serial.write_timeout:
            self._serial.write_timeout = _WRITE_TIMEOUT_S

    def receive(self) -> bytes:
        return self.read(_READ_BYTES)

    def send(self, data: bytes, baud: int) -> None:
        try:
            if baud != self._serial.baudrate:
                self._serial.baudrate = baud
            if data:
                self._serial.write(data)
        except SerialTimeoutException:  # only a virtual port fills up
            self._serial.reset_output_buffer()
        except (OSError, ValueError) as error:
            raise TargetError(
                f"cannot send on {self.port} at {baud} baud; check its adapter ({error})"
            ) from None
