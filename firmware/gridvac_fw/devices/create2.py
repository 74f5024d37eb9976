"""A Create 2 or Roomba 600, through its Open Interface."""

import struct

from gridvac_fw.devices.base import LEFT, LEFT_BUOY, NEAR, RIGHT, RIGHT_BUOY, Base, count_step
from gridvac_fw.devices.oi_stream import PACKETS, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

_BAUD = 115_200
_PASSIVE, _SAFE, _FULL = b"\x80", b"\x83", b"\x84"
_DRIVE_DIRECT, _MOTORS, _STREAM = 145, 138, 148
_ALL_BRUSHES = 0x27  # bits 0 to 2 alone would be 7, the reset opcode; bit 5 means nothing
# It finishes a command that lost a byte. It is no opcode and starts no brush. Unlike 0 it is no
# baud code either, so a stray Baud opcode cannot cut us off from a moving robot.
_PAD = 16
_STOP = bytes([_PAD] * 5 + [_DRIVE_DIRECT, 0, 0, 0, 0, _PAD, _MOTORS, 0, _PAD])
_HALT = _STOP + _STOP + _PASSIVE  # twice, as nothing is acknowledged
_START_STREAM = bytes((_STREAM, len(PACKETS))) + bytes(PACKETS)
# One a tick. Safe mode ends a cleaning cycle of the robot's own, such as its button starts.
_CALMING = (b"", _SAFE, b"", _STOP, _PASSIVE)
_GREETING = (_PASSIVE,) + _CALMING + (b"", _START_STREAM)

_MODE_CHANGE_MS = 20
_MODE_SHOWS_MS = 100
_GREET_AFTER_MS = 600
_BRUSH_REPEAT_MS = 500
_BRC_PULSE_MS, _BRC_PERIOD_MS = 1000, 60_000
_IR_HOLD_MS = 120  # between two characters from the dock
_OFF_THE_DOCK_MS = 500
_MAX_COUNTS_PER_MS = 2  # more means that the robot has restarted its counters
_TRICKLE = 3


class Create2Base(Base):
    """It drives in Safe mode, so that a cliff or a lift stops the wheels even if we hang."""

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        super().__init__(board)
        pins = board["pins"]
        self._write = chip.uart_writer(pins["uart_tx"], pins["uart_rx"], _BAUD)
        self._greeting = list(_GREETING)
        self.halt()
        self._receive = chip.uart_reader(pins["uart_rx"], _BAUD)
        self._set_brc = chip.output(pins["brc"], 1) if "brc" in pins else None
        self._stream = Stream()
        self._rated_mah = self.capacity_mah
        self._brc_ms = self._greeted_ms = self._brush_ms = self._dirt = 0
        self._off_dock_ms = 0
        self._counts: tuple[int, int] | None = None
        self._left_sign = self._right_sign = 1
        self._passive_reads = 2  # some robots report each mode one too high
        self._ir_ms = self._ir_bits = self._earlier_ir_bits = 0

    def wake(self) -> None:
        if self.silent_ms > _GREET_AFTER_MS and self._brc_ms > 2 * _BRC_PULSE_MS:
            self._brc_ms = 0

    def drive(self, left_mm_s: float, right_mm_s: float) -> None:
        left, right = _opcode_free_speed(left_mm_s), _opcode_free_speed(right_mm_s)
        if (left or right) and not self._take_control():
            return
        # The encoders have one channel, so only the last command tells which way they turn.
        if left:
            self._left_sign = 1 if left > 0 else -1
        if right:
            self._right_sign = 1 if right > 0 else -1
        if self._mode is not _PASSIVE:
            self._write(struct.pack(">BhhB", _DRIVE_DIRECT, right, left, _PAD))

    def brushes(self, on: bool) -> None:
        self._brushing, self._brush_ms = on, _BRUSH_REPEAT_MS

    def halt(self) -> None:
        self._write(_HALT)
        self._mode, self._mode_ms, self._brushing = _PASSIVE, 0, False
        self._calm()

    def read(self, elapsed_ms: int) -> None:
        self.left_counts = self.right_counts = self.strikes = 0
        self.silent_ms = min(self.silent_ms + elapsed_ms, 1 << 20)
        self._mode_ms = min(self._mode_ms + elapsed_ms, 1 << 20)
        self._ir_ms += elapsed_ms
        if self._ir_ms >= _IR_HOLD_MS // 2:
            self._ir_ms, self._ir_bits, self._earlier_ir_bits = 0, 0, self._ir_bits
        frames = self._stream.feed(self._receive() or b"")
        if frames:
            was_pressed, self.button = self.button, False
            for frame in frames:
                self._take(frame)
            if self.button != was_pressed and self._mode is _PASSIVE:
                self._calm()
            self.silent_ms = 0
            self._check_mode(frames[-1][13])
        self.beacon = self._ir_bits | self._earlier_ir_bits
        self._off_dock_ms = 0 if self.on_dock else min(self._off_dock_ms + elapsed_ms, 1 << 20)
        self._keep_awake(elapsed_ms)
        self._keep_streaming(elapsed_ms)
        self._keep_brushing(elapsed_ms)

    def _calm(self) -> None:
        self._greeting = self._greeting[-len(_GREETING) :] + list(_CALMING)

    def _take(self, frame: tuple[int, ...]) -> None:
        (
            contacts, cliff_left, cliff_front_left, cliff_front_right, cliff_right, overcurrents,
            dirt, ir_omni, buttons, charging, charge_mah, capacity_mah, sources, _, left, right,
            ir_left, ir_right,
        ) = frame  # fmt: skip
        self.bumps = (RIGHT if contacts & 1 else 0) | (LEFT if contacts & 2 else 0)
        self.lifted = contacts & 0x0C != 0
        self.cliffs = LEFT if cliff_left or cliff_front_left else 0
        self.cliffs |= RIGHT if cliff_right or cliff_front_right else 0
        self.overloaded = overcurrents & 0x1C != 0  # the side brush trips on any rug
        self.strikes += dirt > self._dirt
        self._dirt = dirt
        self.button = self.button or buttons & 1 != 0
        self.on_dock = sources & 2 != 0
        self.charge_mah, self.capacity_mah = charge_mah, min(capacity_mah, self._rated_mah)
        self.is_charged = charging == _TRICKLE
        if ir_omni or ir_left or ir_right:
            seen_left, seen_right = _dock_bits(ir_left), _dock_bits(ir_right)
            self._ir_bits |= _dock_bits(ir_omni) | seen_left | seen_right
            self._ir_bits |= (LEFT if seen_left & ~NEAR else 0) | (
                RIGHT if seen_right & ~NEAR else 0
            )
        if self._counts:
            left_step = abs(count_step(left, self._counts[0]))
            right_step = abs(count_step(right, self._counts[1]))
            if max(left_step, right_step) <= _MAX_COUNTS_PER_MS * min(self.silent_ms + 30, 500):
                self.left_counts += self._left_sign * left_step
                self.right_counts += self._right_sign * right_step
        self._counts = (left, right)

    def _check_mode(self, reads: int) -> None:
        """Safe mode trips unannounced, and any command may be lost."""
        self._passive_reads = min(self._passive_reads, max(reads, 1))
        if self._mode_ms < _MODE_SHOWS_MS or self._greeting:
            return
        if reads <= self._passive_reads:
            self._mode = _PASSIVE
        elif self._mode is _PASSIVE:
            self.halt()

    def _take_control(self) -> bool:
        """Whether the robot will obey now. A charger trips Safe mode, so the dock needs Full."""
        wanted = _FULL if self._off_dock_ms < _OFF_THE_DOCK_MS else _SAFE
        if self._greeting:
            return False
        if self._mode is not wanted:
            self._write(wanted)
            self._mode, self._mode_ms, self._brush_ms = wanted, 0, _BRUSH_REPEAT_MS
        return self._mode_ms >= _MODE_CHANGE_MS

    def _keep_awake(self, elapsed_ms: int) -> None:
        """Only on the dock. Elsewhere, an idle robot sleeps to save its battery."""
        was_ms = self._brc_ms
        if self._set_brc and (was_ms == 0 or was_ms < _BRC_PULSE_MS <= was_ms + elapsed_ms):
            self._set_brc(1 if was_ms else 0)
        self._brc_ms = min(was_ms + max(elapsed_ms, 1), _BRC_PERIOD_MS)
        if self._brc_ms == _BRC_PERIOD_MS and self.on_dock:
            self._brc_ms = 0

    def _keep_streaming(self, elapsed_ms: int) -> None:
        if self._greeting:
            self._write(self._greeting.pop(0))
            self._mode, self._mode_ms, self._greeted_ms = _PASSIVE, 0, 0
        elif self.silent_ms > _GREET_AFTER_MS:
            self._greeted_ms += elapsed_ms
            if self._greeted_ms > _GREET_AFTER_MS:
                self._greeting = list(_GREETING)

    def _keep_brushing(self, elapsed_ms: int) -> None:
        self._brush_ms = min(self._brush_ms + elapsed_ms, _BRUSH_REPEAT_MS)
        if self._brush_ms < _BRUSH_REPEAT_MS or self.lifted or self.silent_ms > _MODE_SHOWS_MS:
            return
        if self._take_control() if self._brushing else self._mode is not _PASSIVE:
            self._write(bytes((_MOTORS, _ALL_BRUSHES if self._brushing else 0, _PAD)))
            self._brush_ms = 0


def _opcode_free_speed(speed_mm_s: float) -> int:
    """The nearest speed with no opcode in it, since one lost byte turns data into commands."""
    speed = int(min(max(speed_mm_s, -500), 500))
    low = speed & 0xFF
    if 128 <= low <= 173:
        return speed + (127 - low if low <= 150 else 174 - low)
    return speed + (low == 7)


def _dock_bits(character: int) -> int:
    if character & 0xF2 == 160:  # 162 is a virtual wall
        near = character & 1
    elif character & 0xF1 == 240:  # an older dock
        near = character & 2
    else:
        return 0
    buoys = (LEFT_BUOY if character & 4 else 0) | (RIGHT_BUOY if character & 8 else 0)
    return buoys | (NEAR if near else 0)
