"""Raw bytes on the board's console: USB or UART on a chip, stdin and stdout on the unix port."""

import select
import sys

_NEWLINE = 10
_MAX_QUEUED_BYTES = 512  # a host that is this far behind is not reading
_BYTES_PER_FLUSH = 48  # the longest frame; it bounds the time of a flush that may not block


class Console:
    def __init__(self) -> None:
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)
        self._output_poller = select.poll()
        self._output_poller.register(sys.stdout, select.POLLOUT)
        self._queued = b""
        self._byte = bytearray(1)
        self._line = bytearray(64)

    def read(self, timeout_ms: int) -> bytes:
        """Up to a line. It waits only for the first byte, and raises EOFError on a hang-up."""
        # This runs for every byte, so it allocates nothing and looks each name up once.
        poll, read_into = self._poller.ipoll, sys.stdin.buffer.readinto
        byte, line = self._byte, self._line
        count = 0
        # A read of more than one byte would block with no deadline.
        while count < len(line):
            for _, event in poll(timeout_ms):
                if (event & select.POLLHUP) or not read_into(byte):
                    raise EOFError
                break
            else:  # the poll timed out
                break
            line[count] = byte[0]
            count += 1
            timeout_ms = 0
            if byte[0] == _NEWLINE:
                break
        return bytes(line[:count]) if count else b""

    def queue(self, data: bytes) -> None:
        """It drops what does not fit. The host asks again for an answer that it has missed."""
        if len(self._queued) < _MAX_QUEUED_BYTES:
            self._queued += data

    def flush(self, may_block: bool) -> None:
        """In a job it may not block: a write to a USB host that does not read takes 500 ms."""
        queued = self._queued
        if not queued:
            return
        write = sys.stdout.buffer.write
        if may_block:
            self._queued = b""
            write(queued)
            return
        # The poll promises room for only one byte.
        count = 0
        while count < min(len(queued), _BYTES_PER_FLUSH) and self._has_room():
            write(queued[count : count + 1])
            count += 1
        self._queued = queued[count:]

    def _has_room(self) -> bool:
        for _, event in self._output_poller.ipoll(0):
            return bool(event & select.POLLOUT)
        return False
