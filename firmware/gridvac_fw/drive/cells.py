"""Moves from cell to cell, in a room whose walls do not lie on the grid."""

from math import cos, pi, sin

from gridvac_fw.agent import DX, DY
from gridvac_fw.devices.base import BOTH, LEFT
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.trail import Trail
from gridvac_fw.drive.winding import Winding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.drive.motion import Ticks

_QUARTER = pi / 2
_SHIFT_MM = 60  # how far off its centre a new cell may be, to get past a wall that grazes it
_DETOURS_MM = (50, 110, -70, 190, -150)  # away from the side that was hit
_NEAR_ENOUGH = 0.45  # of a cell, for one that it has been on
_MOVING_MS = 15_000  # between two stands to measure the gyro's offset
_STAND_MS = 700
_GRAZE = 1
_KEEP = 0.5
_GAIN = 1


class Cells:
    """Cell (0, 0) is centred on the pose's origin."""

    def __init__(self, motion: Motion, cell_mm: float) -> None:
        self._motion, self._pose, self.cell_mm = motion, motion.pose, cell_mm
        self.trail, self._winding = Trail(), Winding()
        self.x = self.y = 0
        self._stood_ms = 0

    def start_afresh(self) -> None:
        """Here is the new origin."""
        self._pose.x = self._pose.y = self.x = self.y = 0
        self.trail = Trail()

    def move(self, move: int) -> "Ticks[bool]":
        """Whether it got there. If not, it is back where it was."""
        motion, trail = self._motion, self.trail
        x, y = self.x + DX[move], self.y + DY[move]
        now = round(self._pose.heading / _QUARTER)
        quarters = self._winding.choose(move, now)
        moving_ms = motion.platform.job_ms - self._stood_ms
        if moving_ms > (_MOVING_MS if quarters != now else 2 * _MOVING_MS):
            yield from motion.stop()
            yield from motion.wait(_STAND_MS)
            self._stood_ms = motion.platform.job_ms
        enter = self._enter_again if trail.has_visited(x, y) else self._enter_new
        if not (yield from enter(x, y, move, quarters * _QUARTER)):
            return False
        trail.note_way(self.x, self.y, move)
        self._winding.note_cell(move, quarters)
        self.x, self.y = x, y
        return True

    def _enter_new(self, x: int, y: int, move: int, heading: float) -> "Ticks[bool]":
        east, south = self.trail.shift_mm(self.x, self.y)
        left_mm = int((east * DY[move] - south * DX[move]) * _KEEP)
        if abs(left_mm) < 20:
            left_mm = 0
        for attempt in (0, 1):
            east, south = left_mm * DY[move], -left_mm * DX[move]
            goal = (x * self.cell_mm + east, y * self.cell_mm + south)
            met = yield from self._motion.go(goal[0], goal[1], heading)
            if not met:
                self.trail.note_shift(x, y, east, south)
                return True
            yield from self._back_to(self._place(self.x, self.y))
            wanted_mm = -_SHIFT_MM if met == LEFT else _SHIFT_MM
            if met == BOTH or attempt or wanted_mm * left_mm < 0 or not _GRAZE:
                break
            left_mm = wanted_mm
        return False

    def _enter_again(self, x: int, y: int, move: int, heading: float) -> "Ticks[bool]":
        """It fitted before, so what is in the way is most likely our own drift."""
        motion, pose = self._motion, self._pose
        (start_x, start_y), (goal_x, goal_y) = self._place(self.x, self.y), self._place(x, y)
        driven = self.trail.has_driven(self.x, self.y, move)
        east = south = 0.0
        met = yield from motion.go(goal_x, goal_y, heading)
        away = -1 if met == LEFT else 1
        for attempt in range(len(_DETOURS_MM) + 1):
            if not met:
                break
            short_mm = (goal_x - pose.x) * DX[move] + (goal_y - pose.y) * DY[move]
            if short_mm < _NEAR_ENOUGH * self.cell_mm and (met == BOTH or attempt > 1):
                yield from motion.back_off(0)
                east, south = pose.x - goal_x, pose.y - goal_y
                break
            yield from self._back_to((start_x + east, start_y + south))
            if attempt == len(_DETOURS_MM):
                yield from self._slide_to(start_x, start_y)
                return False
            left_mm = away * _DETOURS_MM[attempt]
            east, south = left_mm * DY[move], -left_mm * DX[move]
            yield from self._slide_to(start_x + east, start_y + south)
            met = yield from motion.go(goal_x + east, goal_y + south, heading)
        if east or south:
            yield from motion.stop()
            if driven:
                pose.x -= east * _GAIN
                pose.y -= south * _GAIN
        return True

    def _place(self, x: int, y: int) -> tuple[float, float]:
        east, south = self.trail.shift_mm(x, y)
        return x * self.cell_mm + east, y * self.cell_mm + south

    def _back_to(self, place: tuple[float, float]) -> "Ticks[None]":
        pose = self._pose
        ahead_mm = (pose.x - place[0]) * cos(pose.heading) - (pose.y - place[1]) * sin(pose.heading)
        yield from self._motion.back_off(max(ahead_mm, 0))

    def _slide_to(self, x: float, y: float) -> "Ticks[None]":
        """As far as there is room."""
        yield from self._motion.go(x, y)
        yield from self._motion.stop()
