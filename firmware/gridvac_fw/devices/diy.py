"""The home-built vacuum: a TB6612FNG, encoders, switches, a piezo and a battery divider."""

from gridvac_fw.devices.base import LEFT, RIGHT, Base
from gridvac_fw.devices.sensors import RELEASE_MS, BeaconReceiver, Inputs, Piezo, Switch
from gridvac_fw.devices.wheel import Wheel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

_SIDES = ("left", "right")
_ADC_MV = 3300
_BATTERY_AVERAGE_MS = 2000
_CHARGED_SHARE = 0.99


class DiyBase(Base):
    release_lag_ms = RELEASE_MS

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        super().__init__(board)
        pins, self._battery = board["pins"], board["battery"]
        self._set_vacuum = chip.output(pins["vacuum"], 0)
        self._enable = chip.output(pins["standby"], 0) if "standby" in pins else None
        self._enabled = False
        self._left, self._right = (Wheel(chip, board, side) for side in _SIDES)
        self._inputs = inputs = Inputs(chip, board)
        drop = board["sensors"]["cliff_level"]
        self._bumpers = [Switch(inputs.open(side + "_bump", True), 0) for side in _SIDES]
        self._cliffs = [Switch(inputs.open(side + "_cliff", False), drop) for side in _SIDES]
        self._button = Switch(inputs.open("button", True), 0)
        self._dock = Switch(inputs.open("dock", False), 1)
        self._eyes = [BeaconReceiver(chip.edges(pins[side + "_beacon"])) for side in _SIDES]
        self._piezo = Piezo(chip.analog(pins["piezo"]))
        self._divided = chip.analog(pins["battery"])

    def read(self, elapsed_ms: int) -> None:
        self.left_counts = self._left.read(elapsed_ms)
        self.right_counts = self._right.read(elapsed_ms)
        self.strikes = self._piezo.strikes()
        left, right = self._eyes
        self.beacon = LEFT * left.sees_the_dock(elapsed_ms) | RIGHT * right.sees_the_dock(
            elapsed_ms
        )
        self._read_battery(elapsed_ms)
        if not self._inputs.refresh():
            self.silent_ms = min(self.silent_ms + elapsed_ms, 1 << 20)
            return
        self.silent_ms = 0
        self.bumps = _sides(self._bumpers, elapsed_ms)
        self.cliffs = _sides(self._cliffs, elapsed_ms)
        self.button = self._button.is_closed(elapsed_ms)
        self.on_dock = self._dock.is_closed(elapsed_ms)

    def _read_battery(self, elapsed_ms: int) -> None:
        battery = self._battery
        sample_mv = self._divided() * _ADC_MV / 65535 * battery["divider"]
        mv = self.battery_mv or sample_mv
        self.battery_mv = mv = mv + (sample_mv - mv) * min(elapsed_ms / _BATTERY_AVERAGE_MS, 1)
        share = (mv - battery["empty_mv"]) / (battery["full_mv"] - battery["empty_mv"])
        self.charge_mah = min(max(share, 0), 1) * self.capacity_mah
        self.is_charged = share >= _CHARGED_SHARE

    def drive(self, left_mm_s: float, right_mm_s: float) -> None:
        self._left.drive(left_mm_s)
        self._right.drive(right_mm_s)
        if self._enable and not self._enabled and (left_mm_s or right_mm_s):
            self._enable(1)
            self._enabled = True

    def brushes(self, on: bool) -> None:
        self._set_vacuum(1 if on else 0)

    def halt(self) -> None:
        """It brakes. Standby would let the robot roll on."""
        self._left.halt()
        self._right.halt()
        self._set_vacuum(0)


def _sides(switches: list[Switch], elapsed_ms: int) -> int:
    return LEFT * switches[0].is_closed(elapsed_ms) | RIGHT * switches[1].is_closed(elapsed_ms)
