"""The value of each sensor packet."""

from collections.abc import Callable
from functools import partial
from math import degrees, floor, radians

from gridvac.physical.devices.create2.behaviours import CLIFF_BEARINGS
from gridvac.physical.devices.create2.core import (
    MAIN_BRUSH,
    MAIN_BRUSH_MA,
    SIDE_BRUSH,
    SIDE_BRUSH_MA,
    Mode,
    RoombaCore,
)
from gridvac.physical.room.proximity import REACH_MM

Reader = Callable[[], int]

_FIRST_COUNT = 31_000  # so that the encoders wrap within the first metre
_BUOY_OVERLAP = radians(4)
_OLD_ANGLE_SCALE = 0.324056
_FLOOR_SIGNAL = 2700
_WALL_SECTOR = (radians(-100), radians(-60))
_LIGHT_SECTORS = [(radians(left - 25), radians(left)) for left in range(75, -75, -25)]
_SEEN = 0.4  # the share of a full signal that sets a bit


class SensorPackets:
    def __init__(self, core: RoombaCore) -> None:
        self._core = core
        self.remembered = dict.fromkeys((36, 38, 39, 40, 41, 42), 0)  # what commands set
        self.song_playing = False
        self.buttons_pushed = 0  # by opcode 165
        self._read_mm = self._read_deg = 0.0  # the odometry when last read
        self.packets = self._packets()

    def _packets(self) -> dict[int, tuple[str, Reader]]:
        """Each with its letter for `struct`."""
        core = self._core
        battery, left, right = core.battery, core.left, core.right
        packets: dict[int, tuple[str, Reader]] = {
            7: ("B", self._bumps_and_drops),
            8: ("B", lambda: self._signal(_WALL_SECTOR) > _SEEN),
            13: ("B", lambda: 0),
            14: ("B", lambda: right.overcurrent << 3 | left.overcurrent << 4),
            15: ("B", self._dirt),
            16: ("B", lambda: 0),
            17: ("B", partial(self._character, None)),
            18: ("B", lambda: core.button.closed | self.buttons_pushed),
            19: ("h", self._distance_mm),
            20: ("h", self._angle_deg),
            21: ("B", self._charging_state),
            22: ("H", lambda: round(battery.mv)),
            23: ("h", lambda: round(battery.current_ma)),
            24: ("b", lambda: 25),
            25: ("H", lambda: int(battery.charge_mah)),
            26: ("H", lambda: int(battery.capacity_mah)),
            27: ("H", lambda: int(1023 * self._signal(_WALL_SECTOR))),
            32: ("B", lambda: 0),
            33: ("H", lambda: 0),
            34: ("B", lambda: core.dock.feeding << 1),
            35: ("B", lambda: core.mode),
            37: ("B", lambda: self.song_playing),
            43: ("H", lambda: self._count(left.counted_mm)),  # the same bits as a wrapping s16
            44: ("H", lambda: self._count(right.counted_mm)),
            45: ("B", self._light_bumper),
            52: ("B", partial(self._character, "left")),
            53: ("B", partial(self._character, "right")),
            54: ("h", lambda: round(left.current_ma)),
            55: ("h", lambda: round(right.current_ma)),
            56: ("h", lambda: MAIN_BRUSH_MA if core.cleaning_motors & MAIN_BRUSH else 0),
            57: ("h", lambda: SIDE_BRUSH_MA if core.cleaning_motors & SIDE_BRUSH else 0),
            58: ("B", self._stasis),
        }
        for index, bearing in enumerate(CLIFF_BEARINGS):
            packets[9 + index] = ("B", partial(core.chassis.sees_cliff, bearing))
            packets[28 + index] = ("H", partial(self._cliff_signal, bearing))
        for index, sector in enumerate(_LIGHT_SECTORS):
            packets[46 + index] = ("H", partial(self._light_signal, sector))
        for packet in self.remembered:
            letter = "B" if packet < 39 else "h"
            packets[packet] = (letter, partial(self.remembered.__getitem__, packet))
        return packets

    def _bumps_and_drops(self) -> int:
        core = self._core
        left, right = core.chassis.dropped
        return core.right_bump.closed | core.left_bump.closed << 1 | right << 2 | left << 3

    def _dirt(self) -> int:
        core = self._core
        works = core.physics.dirt_detect_in_safe or core.mode < Mode.SAFE
        return int(core.dirt_level) if works else 0

    def _character(self, receiver: str | None) -> int:
        seen, physics = self._core.sighting, self._core.physics
        if seen is None or (receiver and not getattr(seen, receiver)):
            return 0
        red = seen.in_beam and seen.off_axis < _BUOY_OVERLAP
        green = seen.in_beam and seen.off_axis > -_BUOY_OVERLAP
        near = seen.distance_mm <= physics.force_field_mm
        if not (red or green or near):
            return 0
        return 8 * red + 4 * green + (240 + 2 * near if physics.old_dock else 160 + near)

    def _distance_mm(self) -> int:
        total_mm = (self._core.left.counted_mm + self._core.right.counted_mm) / 2
        change_mm, self._read_mm = total_mm - self._read_mm, total_mm
        return _saturated(change_mm)

    def _angle_deg(self) -> int:
        core = self._core
        lead_mm = core.right.counted_mm - core.left.counted_mm
        total_deg = degrees(lead_mm / core.chassis.wheel_base_mm)
        change_deg, self._read_deg = total_deg - self._read_deg, total_deg
        return _saturated(change_deg * (_OLD_ANGLE_SCALE if core.physics.old_angle else 1))

    def _charging_state(self) -> int:
        battery = self._core.battery
        return (2 if battery.share < 1 else 3) if battery.charging else 0

    def _count(self, counted_mm: float) -> int:
        return (_FIRST_COUNT + floor(counted_mm * self._core.counts_per_mm)) & 0xFFFF

    def _cliff_signal(self, bearing: float) -> int:
        return 0 if self._core.chassis.sees_cliff(bearing) else _FLOOR_SIGNAL

    def _signal(self, sector: tuple[float, float]) -> float:
        found = self._core.behaviours.proximity.nearest(*sector)
        return min(1 - found[0] / REACH_MM, 1) if found else 0

    def _light_signal(self, sector: tuple[float, float]) -> int:
        return int(4095 * self._signal(sector))

    def _light_bumper(self) -> int:
        return sum((self._signal(part) > _SEEN) << bit for bit, part in enumerate(_LIGHT_SECTORS))

    def _stasis(self) -> int:
        core = self._core
        forward = core.left.speed_mm_s > 0 and core.right.speed_mm_s > 0
        return forward and core.chassis.on_floor and not core.chassis.blocked


def _saturated(value: float) -> int:
    """The fraction is lost, so frequent reads add up to too little."""
    return min(max(int(value), -32768), 32767)
