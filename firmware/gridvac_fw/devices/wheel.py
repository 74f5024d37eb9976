"""One channel of a TB6612FNG with its encoder, held at a speed."""

from gridvac_fw.devices.base import count_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

_PI = 3.14159265
_TRIM_PER_S = 4  # of the speed error, added to the command each second
_MAX_TRIM = 0.3  # of full power, so that a bad encoder cannot run the wheel away


class Wheel:
    def __init__(self, chip: "Chip", board: "BoardConfig", side: str) -> None:
        pins, body = board["pins"], board["body"]
        self._set_duty = chip.pwm(pins[side + "_pwm"])
        self._set_in1 = chip.output(pins[side + "_in1"], 1)  # both high: brake
        self._set_in2 = chip.output(pins[side + "_in2"], 1)
        self._encoder = chip.encoder(pins[side + "_encoder_a"], pins[side + "_encoder_b"])
        self._top_mm_s: float = body["top_speed_mm_s"]
        self._mm_per_count: float = _PI * body["wheel_mm"] / body["counts_per_turn"]
        self._count = -1
        self._sign = 0
        self._wanted_mm_s = self._trim_mm_s = 0.0

    def read(self, elapsed_ms: int) -> int:
        """The counts since the last read."""
        count, before = self._encoder(), self._count
        self._count = count
        step = count_step(count, before) if before >= 0 else 0
        if self._sign:
            short_mm = (
                self._wanted_mm_s * elapsed_ms / 1000 - self._sign * step * self._mm_per_count
            )
            most = _MAX_TRIM * self._top_mm_s
            self._trim_mm_s = min(max(self._trim_mm_s + _TRIM_PER_S * short_mm, -most), most)
        return step

    def drive(self, speed_mm_s: float) -> None:
        sign = (speed_mm_s > 0) - (speed_mm_s < 0)
        if sign != self._sign:
            self._set_in1(0 if sign < 0 else 1)
            self._set_in2(0 if sign > 0 else 1)
            self._sign = sign
        self._wanted_mm_s = abs(speed_mm_s)
        power = (self._wanted_mm_s + self._trim_mm_s) / self._top_mm_s if sign else 0
        self._set_duty(int(min(max(power, 0), 1) * 65535))

    def halt(self) -> None:
        self._sign = 2  # so that the pins are written whatever we believe of them
        self.drive(0)
        self._trim_mm_s = 0.0
