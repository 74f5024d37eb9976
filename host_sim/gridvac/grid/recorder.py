"""Makes the record of each step, for those who follow a run on the grid."""

from collections.abc import Sequence
from typing import Any

from gridvac.config.settings import Settings
from gridvac.grid.engine import World
from gridvac.grid.measures import score
from gridvac.grid.sensors import GridSensors
from gridvac.traces.records import SCORE_DIGITS, Observer, Readings, Step, UnansweredStep
from gridvac_fw.agent import ACTION_NAMES, Percept


class StepRecorder:
    def __init__(self, world: World, settings: Settings, observers: Sequence[Observer]) -> None:
        self._world, self._observers, self._score = world, observers, settings.run.score
        # A second set of sensors, with no noise, gives each record its "truth".
        sigma = None if settings.sensors.beacon_sigma is None else 0
        no_noise = {"missed_wall": 0, "wrong_dirt": 0, "beacon_sigma": sigma}
        exact = settings.sensors.model_copy(update=no_noise)
        self._exact = [GridSensors(world, robot, exact, 0) for robot in world.robots]
        self._may_be_wrong = (
            exact != settings.sensors or settings.faults or settings.target.real_inputs
        )
        self._is_deciding = False

    def before(self, sensed: Percept) -> None:
        world = self._world
        self._robot = robot = world.robot
        percept = Readings.of(sensed)
        truth = Readings.of(self._exact[robot.number].read()) if self._may_be_wrong else percept
        self._cleaned = robot.cleaned
        self._record: dict[str, Any] = {
            "t": world.steps,
            "robot": robot.number,
            "percept": percept,
            "truth": None if vars(truth) == vars(percept) else truth,
            "mishaps": world.faults,
        }
        self._is_deciding = True

    def unanswered(self) -> UnansweredStep | None:
        """The percept that still waits for its action, if there is one."""
        return UnansweredStep.model_validate(self._record) if self._is_deciding else None

    def after(self, action: int) -> None:
        self._is_deciding = False
        world = self._world
        outcome = {
            "action": ACTION_NAMES[action],
            "at": world.place_of(world.acted_at),
            "removed": self._robot.cleaned - self._cleaned,
            "regrew": [world.place_of(cell) for cell in world.regrew],
            "score": round(score(world, self._score), SCORE_DIGITS),
        }
        step = Step.model_validate(self._record | outcome)
        for observer in self._observers:
            observer.step(step)
