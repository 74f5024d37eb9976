"""Sensors that stick, die, lag or babble."""

from collections import deque
from random import Random

from gridvac.config.faults import Fault
from gridvac.config.limits import MAX_SIDE_CELLS
from gridvac.config.settings import Settings
from gridvac.grid.engine import Robot, World
from gridvac.grid.random_streams import stream
from gridvac.grid.sensors import MAX_BEACON_TENTHS, MAX_DIRT_UNITS, Sensors
from gridvac_fw.agent import ABSENT, Percept

_ALL_WALLS = 0b1111


def sensors_of(world: World, robot: Robot, settings: Settings, seed: int) -> Sensors:
    failures = [
        _Failure(fault, settings, stream(seed, f"fault {number}"))
        for number, fault in enumerate(settings.faults, 1)
        if fault.sensor and fault.robot == robot.number
    ]
    if not failures:
        return Sensors(world, robot, settings.sensors, seed)
    return _FaultySensors(world, robot, settings, seed, failures)


class _Failure:
    """One fault on one sensor. A reading is the values of that sensor's fields in the percept."""

    def __init__(self, fault: Fault, settings: Settings, chance: Random) -> None:
        self._fault, self._chance = fault, chance
        around = settings.sensors.walls == "around"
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

    def spoil(self, percept: Percept, step: int) -> None:
        self._recent.append([getattr(percept, field) for field in self._fields])
        if self._fault.is_active(step):
            for field, value in zip(self._fields, self._reading(), strict=True):
                setattr(percept, field, bool(value) if field == "blocked" else value)

    def _reading(self) -> list[int]:
        fault, true = self._fault, self._recent[-1]
        if fault.chance is not None and self._chance.random() >= fault.chance:
            return true
        if fault.kind == "sensor.stuck":
            self._held = self._held or true
            return self._held
        if fault.kind == "sensor.delayed":
            return self._recent[0]
        if fault.kind == "sensor.garbage":
            return [self._chance.randint(0, self._highest) for _ in true]
        return [self._dead] * len(true)


class _FaultySensors(Sensors):
    """Faults on one sensor act in the order listed, each on what the one before gives."""

    def __init__(
        self, world: World, robot: Robot, settings: Settings, seed: int, failures: list[_Failure]
    ) -> None:
        super().__init__(world, robot, settings.sensors, seed)
        self._failures = failures

    def read(self) -> Percept:
        percept = super().read()
        for failure in self._failures:
            failure.spoil(percept, self._world.steps)
        return percept
