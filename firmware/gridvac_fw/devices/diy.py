"""The home-built vacuum: a TB6612FNG, encoders, switches, a piezo and a battery divider."""

from gridvac_fw.devices.base import LEFT, LONG_AGO_MS, RIGHT, Base
from gridvac_fw.devices.sensors import RELEASE_MS, BeaconReceiver, DigitalInputs, Piezo, Switch
from gridvac_fw.devices.wheel import Wheel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

_SIDES = ("left", "right")
_ADC_MV = 3300
_BATTERY_AVERAGE_MS = 2000  # the time constant of a low-pass filter, against the motors' surges
_CHARGED_SHARE = 0.99  # of the way from the empty voltage to the full one


class DiyBase(Base):
    release_lag_ms = RELEASE_MS

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        super().__init__(board)
        pins = board["pins"]
        self._battery = board["battery"]
        self._set_vacuum = chip.output(pins["vacuum"], 0)
        self._set_standby = chip.output(pins["standby"], 0) if "standby" in pins else None
        self._driver_is_on = False
        self._left, self._right = (Wheel(chip, board, side) for side in _SIDES)
        self._inputs = inputs = DigitalInputs(chip, board)
        cliff_level = board["sensors"]["cliff_level"]
        # Each is a pin's name, whether it is pulled up, and the level at which it is closed.
        self._bumpers = [Switch(inputs.open(side + "_bump", True), 0) for side in _SIDES]
        self._cliffs = [Switch(inputs.open(side + "_cliff", False), cliff_level) for side in _SIDES]
        self._button = Switch(inputs.open("button", True), 0)
        self._dock = Switch(inputs.open("dock", False), 1)
        self._receivers = [BeaconReceiver(chip.edges(pins[side + "_beacon"])) for side in _SIDES]
        self._piezo = Piezo(chip.analog(pins["piezo"]))
        self._read_divider = chip.analog(pins["battery"])

    def read(self, elapsed_ms: int) -> None:
        self.left_counts = self._left.read(elapsed_ms)
        self.right_counts = self._right.read(elapsed_ms)
        self.strikes = self._piezo.strikes()
        left, right = self._receivers
        self.beacon = LEFT if left.sees_the_dock(elapsed_ms) else 0
        self.beacon |= RIGHT if right.sees_the_dock(elapsed_ms) else 0
        self._read_battery(elapsed_ms)
        if not self._inputs.refresh():
            self.silent_ms = min(self.silent_ms + elapsed_ms, LONG_AGO_MS)
            return
        self.silent_ms = 0
        self.bumps = _closed_sides(self._bumpers, elapsed_ms)
        self.cliffs = _closed_sides(self._cliffs, elapsed_ms)
        self.button = self._button.is_closed(elapsed_ms)
        self.on_dock = self._dock.is_closed(elapsed_ms)

    def _read_battery(self, elapsed_ms: int) -> None:
        battery = self._battery
        sample_mv = self._read_divider() * _ADC_MV / 65535 * battery["divider"]
        mv = self.battery_mv or sample_mv
        mv += (sample_mv - mv) * min(elapsed_ms / _BATTERY_AVERAGE_MS, 1)
        self.battery_mv = mv
        # The charge is taken to be linear in the voltage.
        share = (mv - battery["empty_mv"]) / (battery["full_mv"] - battery["empty_mv"])
        self.charge_mah = min(max(share, 0), 1) * self.capacity_mah
        self.is_charged = share >= _CHARGED_SHARE

    def drive(self, left_mm_s: float, right_mm_s: float) -> None:
        self._left.drive(left_mm_s)
        self._right.drive(right_mm_s)
        if self._set_standby and not self._driver_is_on and (left_mm_s or right_mm_s):
            self._set_standby(1)  # the pin is active low
            self._driver_is_on = True

    def brushes(self, on: bool) -> None:
        self._set_vacuum(1 if on else 0)

    def halt(self) -> None:
        """It brakes the wheels, as the driver's standby mode would let the robot roll on."""
        self._left.halt()
        self._right.halt()
        self._set_vacuum(0)


def _closed_sides(switches: list[Switch], elapsed_ms: int) -> int:
    left = LEFT if switches[0].is_closed(elapsed_ms) else 0
    right = RIGHT if switches[1].is_closed(elapsed_ms) else 0
    return left | right
