"""The host's half of the lockstep link: stop-and-wait ARQ (automatic repeat request).

The host sends one numbered request, and repeats it until the answer arrives whole.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gridvac.errors import TargetError
from gridvac.printing import printable
from gridvac_fw.link import messages
from gridvac_fw.link.codec import DAMAGED, MAX_PAYLOAD_BYTES, TEXT, Decoder, encode
from gridvac_hil.link.serial_port import POLL_S, SerialPort

# How long to wait before asking again. A shorter wait mends a loss sooner, but sends needless
# repeats to a board that is only slow.
_SLOW_RETRY_S = 1.0  # on a line that has lost nothing, silence means that the agent is thinking
_FAST_RETRY_S = 0.1  # on a line that loses bytes, or to a board that may still be booting
_GOODBYE_S = 0.3
_ECHO_S = 2  # a board that echoes for this long is not going to boot
_LOADING_TRIPS = 200  # loading an agent takes a chip up to this many of its fastest round trips
_SMOOTHING_TRIPS = 16  # of the exponential moving average of the round trip
_ACTION_FRAME_BYTES = len(encode(0, messages.OK, b"0"))
_MAX_ANSWER_BYTES = 128 << 10  # a simulated robot may write two maps in one tick
_KEPT_LINES = 24  # of what the board printed, for an error's message


class Link:
    def __init__(
        self,
        port: SerialPort,
        timeout_s: float,
        is_alive: Callable[[], bool] = lambda: True,
    ) -> None:
        self.port = port
        self.timeout_s = timeout_s
        self.round_trips = self.retries = 0
        self.on_text: Callable[[str], None] | None = None
        self._is_alive = is_alive
        self._decoder = Decoder()
        self._sequence = 0
        self._lossy = False
        self._round_trip_s = POLL_S  # a running mean
        self._fastest_trip_s = _SLOW_RETRY_S
        self._text: deque[str] = deque(maxlen=_KEPT_LINES)  # printed since the last answer
        self._echoed = False

    def request(self, kind: int, payload: bytes = b"") -> tuple[int, bytes]:
        """The kind and payload of the answer. Long messages cross as several short frames."""
        while len(payload) > MAX_PAYLOAD_BYTES:
            self._exchange(messages.PART, payload[:MAX_PAYLOAD_BYTES])
            payload = payload[MAX_PAYLOAD_BYTES:]
        kind, answer = self._exchange(kind, payload)
        while kind == messages.CONTINUED:
            if len(answer) > _MAX_ANSWER_BYTES:
                raise TargetError("the board's answer does not end; run gridvac flash")
            kind, more = self._exchange(messages.MORE, b"")
            answer += more
        return kind, answer

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """Shortens the timeout, for a request that may go unanswered."""
        usual_s = self.timeout_s
        self.timeout_s = _GOODBYE_S
        try:
            yield
        finally:
            self.timeout_s = usual_s

    def _exchange(self, kind: int, payload: bytes) -> tuple[int, bytes]:
        """Sends one frame until its answer arrives, and returns that answer's kind and payload."""
        self._sequence = (self._sequence + 1) & 0xFF
        frame = encode(self._sequence, kind, payload)
        started_s = sent_s = self.port.now_s()
        line = self.port.faulty_line
        lossy = self._lossy or (line is not None and line.is_lossy)
        retry_after_s, max_retry_after_s = self._retry_waits_s(kind, lossy)
        expected_bytes = _ACTION_FRAME_BYTES if kind == messages.STEP and not lossy else 1
        timeout_s = self.timeout_s
        damaged_frames = 0
        if kind == messages.BRIEF:
            timeout_s = max(timeout_s, _LOADING_TRIPS * self._fastest_trip_s)
        self.port.write(frame)
        while True:
            data = self.port.read(expected_bytes)
            damaged = False
            for sequence, heard_kind, answer in self._decoder.feed(data):
                if heard_kind == TEXT:
                    self._keep_text(answer)
                elif heard_kind in (DAMAGED, messages.AGAIN):
                    damaged = self._lossy = True
                elif heard_kind < messages.OK:  # a request, so the REPL is echoing ours
                    self._echoed = True
                    timeout_s = min(timeout_s, _ECHO_S)
                elif sequence == self._sequence:
                    trip_s = self.port.now_s() - sent_s
                    self._round_trip_s += (trip_s - self._round_trip_s) / _SMOOTHING_TRIPS
                    self._fastest_trip_s = min(self._fastest_trip_s, trip_s)
                    return self._accept(heard_kind, answer)
            # A chip's REPL echoes a frame without its line feed, so the line never ends.
            if kind == messages.HELLO and frame[:-1] in self._decoder.unfinished:
                self._decoder.unfinished = self._decoder.unfinished.replace(frame[:-1], b"")
                self._echoed = True
            now_s = self.port.now_s()
            damaged_frames += damaged
            if not data and not self._is_alive():
                raise self._failure("MicroPython has exited")
            if now_s - started_s > timeout_s:
                raise self._failure(self._why_no_answer(timeout_s, damaged_frames))
            if damaged or now_s - sent_s > retry_after_s:
                if not damaged:  # exponential backoff
                    retry_after_s = min(2 * retry_after_s, max_retry_after_s)
                # Waiting for a board to boot is not a fault of the line.
                self.retries += kind != messages.HELLO
                sent_s = now_s
                self.port.write(frame)

    def _retry_waits_s(self, kind: int, lossy: bool) -> tuple[float, float]:
        """The wait before the first repeat of a request, and the longest between two repeats."""
        may_be_lost = lossy or kind == messages.HELLO
        longest_s = _FAST_RETRY_S if may_be_lost else _SLOW_RETRY_S
        if lossy:
            return min(POLL_S + 3 * self._round_trip_s, longest_s), longest_s
        return longest_s, longest_s

    def _accept(self, kind: int, answer: bytes) -> tuple[int, bytes]:
        if kind == messages.NO_SESSION:
            raise self._failure("the board was reset during the run; check its power and cable")
        self.round_trips += 1
        self._text.clear()
        return kind, answer

    def _keep_text(self, line: bytes) -> None:
        if text := printable(line.rstrip()):
            self._text.append(text)
            if self.on_text:
                self.on_text(text)

    def _why_no_answer(self, timeout_s: float, damaged_frames: int) -> str:
        waited = f"no answer in {timeout_s:.3g} s"
        if self._echoed:
            return f"{waited}, only an echo from the REPL; reset the board, or run gridvac flash"
        if damaged_frames:
            return (
                f"{waited}: the line may be too noisy; check the cable, link.corrupt and link.drop"
            )
        if not self.round_trips:
            return f"{waited}; reset the board, or run gridvac flash"
        return f"{waited}; if the agent needs longer to think, raise link.timeout_s"

    def _failure(self, reason: str) -> TargetError:
        self._keep_text(self._decoder.unfinished)
        if self._text:
            reason += ". It printed:\n  " + "\n  ".join(self._text)
        return TargetError(reason)
