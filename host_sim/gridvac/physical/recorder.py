"""Joins what the firmware reports with what truly happened, into the records of a run."""

import struct
from collections import Counter
from collections.abc import Sequence
from math import cos, hypot, sin

from gridvac.maps.plan import Place
from gridvac.physical.robot import SimulatedRobot
from gridvac.physical.world import PhysicalWorld
from gridvac.traces.digest import Digest
from gridvac.traces.records import SCORE_DIGITS, Header, MotionRecord, Observer, Readings, Step
from gridvac.traces.robot_log import decoded, head_of
from gridvac_fw.agent import ACTION_NAMES, SUCK, Percept
from gridvac_fw.app.log import LOG_FILE, REPORT_FORMAT

_PATH_MM = 60  # between two points
_PATH_MS = 120


def score_of(world: PhysicalWorld) -> float:
    initial = sum(world.dirt.initial.values())
    return ((1 - world.dirt.left / initial if initial else 1) + world.at_dock) / 2


class PhysicalRecorder:
    """A step is recorded when the next begins. The last takes in the body's own way home."""

    def __init__(
        self, robot: SimulatedRobot, header: Header, steps: int, observers: Sequence[Observer]
    ) -> None:
        self._robot, self._world, self._header = robot, robot.world, header
        self._limit, self._observers = steps, observers
        self._digest = Digest()
        self.steps = 0
        self.tally: Counter[str] = Counter()
        self.percept = Percept()  # the latest
        self._action = -1
        self.path = [self._place()]
        self._path_recorded = self._path_due_ms = 0

    @property
    def digest(self) -> str:
        return self._digest.text()

    def follow(self) -> None:
        """After each tick."""
        if self._world.now_ms >= self._path_due_ms:
            self._path_due_ms = self._world.now_ms + _PATH_MS
            self._extend_path(_PATH_MM)
        reports = self._robot.chip.reports
        while reports:
            flags, battery, beacon, *believed = struct.unpack(REPORT_FORMAT, reports.pop(0))
            percept, action = decoded(flags, battery, beacon, self._limit - self.steps)
            self._end_step(percept.blocked, believed)
            self.percept, self._action, self.steps = percept, action, self.steps + 1
            self._digest.add_percept(0, percept)
            self._digest.add_action(action)

    def finish(self, believed: Sequence[float]) -> None:
        self._end_step(False, believed)

    def _end_step(self, blocked: bool, believed: Sequence[float]) -> None:
        if not self.steps:
            log = self._robot.chip.flash.files[LOG_FILE]
            if log:
                self._header.briefings = [head_of(log)["briefing"]]
            for observer in self._observers:
                observer.start(self._header)
            return
        if self._action <= SUCK:
            self.tally["sucks" if self._action == SUCK else "bumps" if blocked else "moves"] += 1
        if self._observers:
            step = self._step(believed)
            for observer in self._observers:
                observer.step(step)

    def _step(self, believed: Sequence[float]) -> Step:
        world = self._world
        self._extend_path(_PATH_MM / 4)
        path, self._path_recorded = self.path[self._path_recorded + 1 :], len(self.path) - 1
        motion = MotionRecord(
            seconds=world.now_ms / 1000,
            state=self._robot.state,
            path=path,
            heading=round(world.heading, 3),
            believed=self._on_the_map(*believed[:2]),
            swept=round(world.swept, 4),
            removed=[(x, y, units) for (x, y), units in world.dirt.taken().items()],
        )
        record = {
            "t": self.steps - 1,
            "robot": 0,
            "percept": Readings.of(self.percept),
            "action": ACTION_NAMES[self._action],
            "at": (int(world.x_mm // world.room.cell_mm), int(world.y_mm // world.room.cell_mm)),
            "removed": 0,
            "regrew": [],
            "score": round(score_of(world), SCORE_DIGITS),
            "motion": motion,
        }
        return Step.model_validate(record)

    def _on_the_map(self, east_mm: float, south_mm: float) -> Place:
        """The firmware's east is where the robot faced at the start."""
        assert self._header.ground is not None
        x_mm, y_mm, heading = self._header.ground.origin
        c, s = cos(heading), sin(heading)
        return round(x_mm + east_mm * c + south_mm * s), round(y_mm - east_mm * s + south_mm * c)

    def _extend_path(self, least_mm: float) -> None:
        (x, y), (last_x, last_y) = self._place(), self.path[-1]
        if hypot(x - last_x, y - last_y) >= least_mm:
            self.path.append((x, y))

    def _place(self) -> Place:
        return round(self._world.x_mm), round(self._world.y_mm)
