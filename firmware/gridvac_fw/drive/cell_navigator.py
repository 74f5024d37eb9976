"""Moves from cell to cell, in a room whose walls do not lie on the grid.

A cell's place is its centre, or as near to it as the body fits. A bump on one side may be a mere
graze, so the body steps aside and tries again: that finds doors and gaps between two lanes.
"""

from math import atan2, cos, pi, sin

from gridvac_fw.agent import DX, DY, MOVES
from gridvac_fw.devices.base import BOTH, LEFT
from gridvac_fw.drive.motion import STUCK, Motion
from gridvac_fw.drive.odometry import nearest_turn
from gridvac_fw.drive.supervisor import Halt
from gridvac_fw.drive.trail import CLEAR, DRIVEN, SHUT, Trail
from gridvac_fw.drive.turn_balancer import Winding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.drive.motion import Ticks

_QUARTER = pi / 2
_MOVING_MS = 15_000  # between two stands to measure the gyro's offset
_STAND_MS = 700

_SIDESTEP_MM, _SIDESTEP_ANGLE = 70, 1.4
_MIN_GAIN_MM = 15  # from a sidestep; less means a wall across the way
_MAX_SIDESTEPS = 4
_MAX_ASIDE = 0.65  # of a cell, from its centre to its place
_MAX_SHORT = 0.25  # the same, along the move
_RELAX_MM = 15  # by which each new cell's place returns towards its centre
_NUDGE_MM = 25  # the drift that one graze on a clear way is taken to show
_NEAR_ENOUGH = 0.45  # of a cell, for one that it has been on
_DETOUR_SIDESTEPS = 8
_MAX_DETOUR_MOVES = 60
_MAX_ROUTES = 12


class Cells:
    """Cell (0, 0) is centred on the pose's origin."""

    def __init__(self, motion: Motion, cell_mm: float) -> None:
        self._motion, self._pose, self.cell_mm = motion, motion.pose, cell_mm
        self.trail, self._winding = Trail(), Winding()
        self.x = self.y = 0
        self._stood_ms = 0
        self._grazed = False  # in this move

    def start_afresh(self) -> None:
        """Here is the new origin."""
        self._pose.x = self._pose.y = self.x = self.y = 0
        self.trail = Trail()

    def move(self, move: int) -> "Ticks[bool]":
        """Whether it got there. If not, it is back where it was."""
        start, goal = (self.x, self.y), (self.x + DX[move], self.y + DY[move])
        if not self.trail.has_visited(*goal):
            return (yield from self._hop(move))
        # It has been there, so it may go round by another way, unknown to the agent.
        if (yield from self.travel(goal, _MAX_DETOUR_MOVES)):
            return True
        if not (yield from self.travel(start, 2 * _MAX_DETOUR_MOVES)):
            raise Halt(STUCK)
        return False

    def travel(self, goal: tuple[int, int], most_moves: int) -> "Ticks[bool]":
        """To a cell that it has been on."""
        for _ in range(_MAX_ROUTES):
            moves = [move for move in MOVES if (self.x + DX[move], self.y + DY[move]) == goal]
            if not moves or self.trail.way(self.x, self.y, moves[0]) & SHUT:
                self._motion.platform.pause()
                moves = self.trail.route((self.x, self.y), goal)
            if not 0 < len(moves) <= most_moves:
                break
            for move in moves:
                if not (yield from self._hop(move)):
                    break
            if (self.x, self.y) == goal:
                break
        return (self.x, self.y) == goal

    def _hop(self, move: int) -> "Ticks[bool]":
        motion, trail = self._motion, self.trail
        x, y = self.x + DX[move], self.y + DY[move]
        now = round(self._pose.heading / _QUARTER)
        quarters = self._winding.choose(move, now)
        moving_ms = motion.platform.job_ms - self._stood_ms
        if moving_ms > (_MOVING_MS if quarters != now else 2 * _MOVING_MS):
            yield from motion.stop()
            yield from motion.wait(_STAND_MS)
            self._stood_ms = motion.platform.job_ms
        self._grazed = False
        way = trail.way(self.x, self.y, move)
        if trail.has_visited(x, y):
            arrived = yield from self._return_to(x, y, quarters * _QUARTER, way)
        else:
            arrived = yield from self._enter(x, y, move, quarters * _QUARTER)
        if not arrived:
            trail.note_way(self.x, self.y, move, SHUT)
            yield from self._retreat()
            return False
        trail.visit(x, y)
        if not way & DRIVEN:
            trail.note_way(self.x, self.y, move, DRIVEN if self._grazed else DRIVEN | CLEAR)
        self._winding.note_cell(move, quarters)
        self.x, self.y = x, y
        return True

    def _enter(self, x: int, y: int, move: int, heading: float) -> "Ticks[bool]":
        """A cell that it has not been on."""
        motion, pose, cell_mm = self._motion, self._pose, self.cell_mm
        east, south = self.trail.shift_mm(self.x, self.y)
        left_mm: float = east * DY[move] - south * DX[move]
        left_mm -= min(max(left_mm, -_RELAX_MM), _RELAX_MM)
        last_met, last_short_mm = 0, 0.0
        for _ in range(_MAX_SIDESTEPS + 1):
            east, south = left_mm * DY[move], -left_mm * DX[move]
            met = yield from motion.go(x * cell_mm + east, y * cell_mm + south, heading)
            if not met:
                self.trail.note_shift(x, y, east, south)
                return True
            short_mm = (x * cell_mm - pose.x) * DX[move] + (y * cell_mm - pose.y) * DY[move]
            if short_mm < _MAX_SHORT * cell_mm:
                yield from motion.back_off(0)
                self.trail.note_shift(x, y, pose.x - x * cell_mm, pose.y - y * cell_mm)
                return True
            gained = met != last_met or last_short_mm - short_mm > _MIN_GAIN_MM
            if met == BOTH or not gained or motion.base.cliffs:
                break
            yield from self._sidestep(met, heading, 0.5 if met + last_met == BOTH else 1)
            last_met, last_short_mm = met, short_mm
            left_mm = (pose.x - x * cell_mm) * DY[move] - (pose.y - y * cell_mm) * DX[move]
            if abs(left_mm) > _MAX_ASIDE * cell_mm:
                break
        return False

    def _return_to(self, x: int, y: int, heading: float, way: int) -> "Ticks[bool]":
        """On a way that was clear, what it meets is most likely its own drift."""
        motion, pose = self._motion, self._pose
        goal_x, goal_y = self._place(x, y)
        side, share, is_clear = 0, 1.0, way & CLEAR
        for attempt in range(_DETOUR_SIDESTEPS if way & DRIVEN else _MAX_SIDESTEPS):
            met = yield from motion.go(goal_x, goal_y, heading)
            if not met:
                return True
            east, south = goal_x - pose.x, goal_y - pose.y
            is_near = east * east + south * south < (_NEAR_ENOUGH * self.cell_mm) ** 2
            if is_near and (met == BOTH or attempt or not is_clear):
                yield from motion.back_off(0)
                if is_clear:
                    pose.x, pose.y = pose.x + east, pose.y + south
                return True
            if met == BOTH and not way & DRIVEN:
                break
            bearing = nearest_turn(atan2(-south, east), heading)
            if met != BOTH:
                share = 0.5 if met + side == BOTH else 1
                side = met
            elif not side:
                side = LEFT if bearing < heading else BOTH - LEFT
            yield from self._sidestep(side, bearing, share)
            if is_clear:
                nudge_mm = _NUDGE_MM if side == LEFT else -_NUDGE_MM
                pose.x, pose.y = pose.x - nudge_mm * sin(bearing), pose.y - nudge_mm * cos(bearing)
        return False

    def _sidestep(self, met: int, bearing: float, share: float) -> "Ticks[None]":
        motion, pose = self._motion, self._pose
        self._grazed = True
        yield from motion.back_off(0)
        angle, mm = -_SIDESTEP_ANGLE if met == LEFT else _SIDESTEP_ANGLE, _SIDESTEP_MM * share
        for aside in (bearing + angle, bearing + angle / 2):
            yield from motion.go(pose.x + mm * cos(aside), pose.y - mm * sin(aside), aside)
            yield from motion.rest()
            in_a_gap = motion.base.bumps + met == BOTH  # so the way through lies between the two
            yield from motion.stop()
            if not in_a_gap:
                break

    def _retreat(self) -> "Ticks[None]":
        """Reversing is blind, so it does that only along the line that it came by."""
        pose = self._pose
        if self._grazed:
            yield from self._motion.stop()
            x, y = self._place(self.x, self.y)
            if (x - pose.x) ** 2 + (y - pose.y) ** 2 > (_NEAR_ENOUGH * self.cell_mm) ** 2:
                bearing = nearest_turn(atan2(pose.y - y, x - pose.x), pose.heading)
                yield from self._return_to(self.x, self.y, bearing, DRIVEN)
            return
        x, y = self._place(self.x, self.y)
        ahead_mm = (pose.x - x) * cos(pose.heading) - (pose.y - y) * sin(pose.heading)
        yield from self._motion.back_off(max(ahead_mm, 0))

    def _place(self, x: int, y: int) -> tuple[float, float]:
        east, south = self.trail.shift_mm(x, y)
        return x * self.cell_mm + east, y * self.cell_mm + south
