# cython: boundscheck=False, wraparound=False, nonecheck=False, initializedcheck=False
"""What a robot reads of the world, noise included."""

import math

from gridvac.config.settings import SensorSettings
from gridvac.grid.engine import GridRobot, World
from gridvac.grid.random_streams import stream
from gridvac_fw.agent import ABSENT, LAST_MOVE, Percept

MAX_BEACON_TENTHS = 32_767  # the largest signed 16-bit number
MAX_DIRT_UNITS = 9


class GridSensors:
    """One robot's sensors. Each has its own stream of noise."""

    def __init__(self, world: World, robot: GridRobot, settings: SensorSettings, seed: int) -> None:
        self._world = world
        self._robot = robot
        self.percept = Percept()  # the latest; each reading reuses it
        self._senses_around = settings.walls == "around"
        self._senses_contact = settings.walls == "contact"
        self._most_dirt = {"none": 0, "bit": 1, "level": MAX_DIRT_UNITS}[settings.dirt]
        self._has_position = settings.position
        self._missed_wall, self._wrong_dirt = settings.missed_wall, settings.wrong_dirt
        self._has_beacon = world.dock != ABSENT and settings.beacon_sigma is not None
        self._beacon_sigma = settings.beacon_sigma or 0.0
        self._beacon_range = math.inf if settings.beacon_range is None else settings.beacon_range
        self._wall_noise = stream(seed, f"wall sensor {robot.number}")
        self._dirt_noise = stream(seed, f"dirt sensor {robot.number}")
        self._beacon_noise = stream(seed, f"beacon {robot.number}")

    def read(self) -> Percept:
        world, robot, percept = self._world, self._robot, self.percept
        percept.walls = percept.dirt = 0
        percept.beacon = percept.x = percept.y = ABSENT
        if self._senses_around:
            for move in range(LAST_MOVE + 1):  # MOVES, a tuple, would not become a C loop
                if world.solid[robot.cell + world.offsets[move]] and self._notices_wall():
                    percept.walls |= 1 << move
        percept.blocked = self._senses_contact and robot.blocked and self._notices_wall()
        if self._most_dirt:
            units = world.dirt[robot.cell]
            if self._wrong_dirt and self._dirt_noise.random() < self._wrong_dirt:
                units = 0 if units else 1
            percept.dirt = min(units, self._most_dirt)
        if self._has_beacon and world.dock_powered:
            percept.beacon = self._beacon_tenths()
        if self._has_position:
            percept.x, percept.y = world.place_of(robot.cell)
        percept.battery = robot.battery
        percept.steps_left = world.step_limit - world.steps
        return percept

    def _notices_wall(self) -> bool:
        return not self._missed_wall or self._wall_noise.random() >= self._missed_wall

    def _beacon_tenths(self) -> int:
        cell, dock, stride = self._robot.cell, self._world.dock, self._world.stride
        east, south = cell % stride - dock % stride, cell // stride - dock // stride
        distance = math.hypot(east, south)
        if distance > self._beacon_range:
            return ABSENT
        measured = self._beacon_noise.gauss(distance, self._beacon_sigma)
        return min(max(round(measured * 10), 0), MAX_BEACON_TENTHS)
