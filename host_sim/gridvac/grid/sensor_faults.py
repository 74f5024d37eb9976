"""Sensors that stick, die, lag or give garbage."""

from collections import deque
from random import Random

from gridvac.config.faults import Fault
from gridvac.config.limits import MAX_SIDE_CELLS
from gridvac.config.settings import Settings
from gridvac.grid.engine import GridRobot, World
from gridvac.grid.random_streams import stream
from gridvac.grid.sensors import MAX_BEACON_TENTHS, MAX_DIRT_UNITS, GridSensors
from gridvac_fw.agent import ABSENT, Percept

_ALL_WALLS = 0b1111


def sensors_of(world: World, robot: GridRobot, settings: Settings, seed: int) -> GridSensors:
    faults = [
        _SensorFault(fault, settings, stream(seed, f"fault {number}"))
        for number, fault in enumerate(settings.faults, 1)
        if fault.sensor and fault.robot == robot.number
    ]
    if not faults:
        return GridSensors(world, robot, settings.sensors, seed)
    return _FaultySensors(world, robot, settings, seed, faults)


class _SensorFault:
    """One fault on one sensor. A reading is the values of that sensor's fields in the percept."""

    def __init__(self, fault: Fault, settings: Settings, rng: Random) -> None:
        self._fault, self._rng = fault, rng
        around = settings.sensors.walls == "around"
        # The sensor's fields in the percept, what it reads when dead, and its highest reading.
        self._fields, self._dead, self._highest = {
            "walls": (("walls",), 0, _ALL_WALLS) if around else (("blocked",), 0, 1),
            "dirt": (("dirt",), 0, MAX_DIRT_UNITS),
            "battery": (("battery",), ABSENT, settings.robot.battery or 0),
            "beacon": (("beacon",), ABSENT, MAX_BEACON_TENTHS),
            "position": (("x", "y"), ABSENT, MAX_SIDE_CELLS - 1),
        }[str(fault.sensor)]
        self._recent: deque[list[int]] = deque(maxlen=(fault.lag or 0) + 1)
        self._held: list[int] = []
        if fault.value is not None:
            one_bit = fault.sensor == "dirt" and settings.sensors.dirt == "bit"
            self._held = [min(fault.value, 1 if one_bit else self._highest)] * len(self._fields)

    def apply(self, percept: Percept, step: int) -> None:
        self._recent.append([getattr(percept, field) for field in self._fields])
        if self._fault.is_active(step):
            for field, value in zip(self._fields, self._reading(), strict=True):
                setattr(percept, field, bool(value) if field == "blocked" else value)

    def _reading(self) -> list[int]:
        fault, true = self._fault, self._recent[-1]
        if fault.chance is not None and self._rng.random() >= fault.chance:
            return true
        if fault.kind == "sensor.stuck":
            self._held = self._held or true
            return self._held
        if fault.kind == "sensor.delayed":
            return self._recent[0]
        if fault.kind == "sensor.garbage":
            return [self._rng.randint(0, self._highest) for _ in true]
        return [self._dead] * len(true)


class _FaultySensors(GridSensors):
    """Faults on one sensor act in the order listed, each on what the one before gives."""

    def __init__(
        self,
        world: World,
        robot: GridRobot,
        settings: Settings,
        seed: int,
        faults: list[_SensorFault],
    ) -> None:
        super().__init__(world, robot, settings.sensors, seed)
        self._faults = faults

    def read(self) -> Percept:
        percept = super().read()
        for fault in self._faults:
            fault.apply(percept, self._world.steps)
        return percept
