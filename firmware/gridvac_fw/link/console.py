"""Raw bytes on the board's console: USB or UART on a chip, stdin and stdout on the unix port."""

import select
import sys

_NEWLINE = 10


class Console:
    def __init__(self) -> None:
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)
        self._byte = bytearray(1)
        self._line = bytearray(64)

    def read(self, timeout_ms: int) -> bytes:
        """Up to a line, or what came before a silence of `timeout_ms`. EOFError on a hang-up."""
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
            if byte[0] == _NEWLINE:
                break
        return bytes(line[:count])

    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
