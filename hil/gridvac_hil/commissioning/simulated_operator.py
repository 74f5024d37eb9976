"""A simulated robot, with an operator who has hands, eyes, a tape measure and a protractor."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import cos, degrees, dist, pi, radians, sin
from typing import Any

import numpy as np

from gridvac.config.boards import load_board
from gridvac.config.files import StrPath
from gridvac.config.scenario import load_scenario
from gridvac.errors import InputError
from gridvac.physical.hands import Side
from gridvac.physical.robot import SimulatedRobot
from gridvac.physical.room.geometry import Pose, wrapped
from gridvac.physical.simulation import RobotSimulation
from gridvac.targets.agents import find_agent
from gridvac.targets.find import find_target
from gridvac_hil.commissioning.calibrate import calibrate
from gridvac_hil.commissioning.operator import Operator, Question, Task
from gridvac_hil.link.robot_client import RobotClient
from gridvac_hil.link.robot_status import CalibrationValues

_TAPE_MM = 5  # what the operator's measurements are rounded to
_PROTRACTOR_DEG = 2
_MOMENT_S = 0.3
_SEEN_MM = 10  # the least travel of a wheel that the operator notices
_LANE_MM = 1300
_SPARE_MM = 60
_BEFORE_THE_DOCK_MM = 500
_ASIDE = radians(35)
_TRIED_SPOTS = 200
_TRIED_HEADINGS = 8


@contextmanager
def simulated(
    board: StrPath, settings: Mapping[str, object] | None, seed: int, target: str = "host"
) -> Iterator[tuple[RobotClient, Operator]]:
    scenario = load_scenario("home", settings)
    agent = find_agent(scenario.settings.run.agent)
    robot = RobotSimulation(scenario, load_board(board), [agent], seed).robot
    with robot.switched_on(find_target(target), agent):
        operator = SimulatedOperator(robot)
        yield RobotClient(operator), operator


def calibrate_simulated(
    board: StrPath, settings: Mapping[str, object] | None = None, seed: int = 0
) -> CalibrationValues:
    """With `physics.flash` among the settings, a run with the same arguments uses the result."""
    with simulated(board, settings, seed) as (robot, operator):
        return calibrate(robot, operator)


class SimulatedOperator:
    """It is also the robot's channel, so that it sees what happens while the client sleeps."""

    def __init__(self, robot: SimulatedRobot) -> None:
        self._robot = robot
        self._world = robot.world
        self._hands = robot.world.hands
        self.watch("")

    def command(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._robot.command(request)

    def sleep(self, seconds: float) -> None:
        self._robot.sleep(seconds)
        self._heard_vacuum |= self._world.base.vacuuming

    def say(self, text: str) -> None:
        pass

    def watch(self, what: str) -> None:
        self._mark = self._world.chassis.pose
        self._heard_vacuum = False

    def do(self, task: Task, is_noticed: Callable[[], bool] | None = None) -> None:
        hands = self._hands
        sides: tuple[Side, ...] = ("left", "right")
        for side in sides:
            hands.press_bumper(side, task.name == f"{side.upper()}_BUMP")
            hands.cliff_under(side, task.name == f"{side.upper()}_CLIFF")
        if pose := self._place_for(task):
            hands.put_at(*pose)
        elif task is Task.WHEEL_DROP:
            hands.lift()
        elif task is Task.PIEZO:
            for _ in range(3):
                hands.tap_piezo()
                self.sleep(_MOMENT_S)
        hands.press_button(task is Task.BUTTON)
        self.sleep(_MOMENT_S)
        if is_noticed:
            is_noticed()
        hands.press_button(False)
        self.watch("")

    def ask(self, question: Question, hint: str) -> str:
        world, pose = self._world, self._world.chassis.pose
        match question:
            case Question.LIGHT:
                return "yes" if world.roomba and world.roomba.power.awake else "no"
            case Question.WHEELS:
                return self._wheels_seen()
            case Question.VACUUM:
                if world.base.vacuuming:
                    return "always"
                return "yes" if self._heard_vacuum else "no"
            case Question.VOLTS:
                return f"{world.base.battery.mv / 1000:.1f} V"
            case Question.DISTANCE:
                return f"{_rounded(dist(pose[:2], self._mark[:2]), _TAPE_MM)} mm"
            case Question.ANGLE:
                off = _rounded(degrees(wrapped(pose.heading - self._mark.heading)), _PROTRACTOR_DEG)
                return f"{abs(off)} {'left' if off > 0 else 'right'}"

    def _wheels_seen(self) -> str:
        """Works out each wheel's travel since the mark, taking the robot's path as an arc."""
        chassis = self._world.chassis
        ahead_mm, _ = self._mark.offset(*chassis.pose[:2])
        turn = chassis.pose.heading - self._mark.heading
        arc_mm = ahead_mm * turn / sin(turn) if turn else ahead_mm
        lead_mm = turn * chassis.wheel_base_mm / 2
        rolled_mm = {"left": arc_mm - lead_mm, "right": arc_mm + lead_mm}
        least_mm = max(_SEEN_MM, *(abs(mm) / 2 for mm in rolled_mm.values()))
        seen = [
            f"{side} {'forward' if mm > 0 else 'backward'}"
            for side, mm in rolled_mm.items()
            if abs(mm) > least_mm
        ]
        if len(seen) == 1:
            return seen[0]
        return "both" if seen else "none"

    def _place_for(self, task: Task) -> Pose | None:
        docked = self._world.room.docked
        if task in (Task.LEFT_BEACON, Task.RIGHT_BEACON):
            aside = -_ASIDE if task is Task.LEFT_BEACON else _ASIDE
            return Pose(*docked.point(-_BEFORE_THE_DOCK_MM), docked.heading + aside)
        if task in (Task.OPEN_FLOOR, Task.ALIGN, Task.LANE):
            return self._open_floor(_LANE_MM if task is Task.LANE else 0)
        return docked if task is Task.DOCK else None

    def _open_floor(self, lane_mm: float) -> Pose:
        """The start of the lane that has the most room along it."""
        room = self._world.room
        spots = np.argwhere(room.centres)[:, ::-1]
        spots = (spots[:: len(spots) // _TRIED_SPOTS + 1] + 0.5) * room.pixel_mm
        along_mm = np.arange(0, lane_mm + 1, room.pixel_mm)
        lanes = []
        last_pixel = np.array(room.clearance_mm.shape[::-1]) - 1
        for heading in (2 * pi * turn / _TRIED_HEADINGS for turn in range(_TRIED_HEADINGS)):
            points = spots[:, None] + np.outer(along_mm, (cos(heading), -sin(heading)))
            x, y = (points // room.pixel_mm).astype(int).clip(0, last_pixel).T
            least_mm = room.clearance_mm[y, x].min(axis=0)
            x_mm, y_mm = spots[least_mm.argmax()].tolist()
            lanes.append((least_mm.max(), Pose(x_mm, y_mm, heading)))
        clearance_mm, start = max(lanes)
        if clearance_mm < room.radius_mm + _SPARE_MM:
            raise InputError("the map has too little open floor for this; use a larger room")
        return start


def _rounded(value: float, step: int) -> int:
    return round(value / step) * step
