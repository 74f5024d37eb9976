"""Moves from cell to cell, in a room whose walls do not line up with the grid.

A cell's waypoint is its centre, or as near to it as the body fits. A bump on one side may be only
a graze, so the body sidesteps and tries again. That finds doors and gaps between two rows of cells.
"""

from math import atan2, cos, pi, sin

from gridvac_fw.agent import DX, DY, MOVES
from gridvac_fw.devices.base import BOTH, LEFT, RIGHT
from gridvac_fw.drive.motion import STUCK, Motion
from gridvac_fw.drive.odometry import unwrap
from gridvac_fw.drive.supervisor import JobAborted
from gridvac_fw.drive.trail import BLOCKED, CLEAR, DRIVEN, Trail
from gridvac_fw.drive.turn_balancer import TurnBalancer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.drive.motion import Ticks

_QUARTER_TURN = pi / 2

# The robot stands still now and then to measure the gyro's bias. That trades time for drift.
_BIAS_PERIOD_MS = 15_000
_BIAS_STAND_MS = 700

# Sidesteps. More and shorter ones find narrower gaps, and take longer at every wall.
_SIDESTEP_MM = 70
_SIDESTEP_RAD = 1.4  # a little less than a right angle
_MIN_GAIN_MM = 15  # a sidestep that gets no further than this has met a wall across the way
_MAX_SIDESTEPS = 4
_MAX_DRIVEN_SIDESTEPS = 8  # in a passage that has been driven, and so is known to exist

# How far from its goal the body may be and count as there, as shares of a cell.
_MAX_ASIDE = 0.65  # from a new cell's centre, across the move
_MAX_SHORT = 0.25  # from a new cell's centre, along the move
_NEAR_ENOUGH = 0.45  # from a visited cell's waypoint
_RECENTRE_MM = 15  # each new cell's waypoint is this much nearer to its centre than the last
_DRIFT_PER_GRAZE_MM = 25  # the pose is corrected by this, at a graze in a passage that was clear

# Limits on the time that one move may take.
_MAX_DETOUR_MOVES = 60
_MAX_ROUTES = 12


class CellNavigator:
    """`x` and `y` are the body's cell. Cell (0, 0) is centred on the pose's origin."""

    def __init__(self, motion: Motion, cell_mm: float) -> None:
        self._motion = motion
        self._pose = motion.pose
        self.cell_mm = cell_mm
        self.x = self.y = 0
        self._trail = Trail()
        self._turns = TurnBalancer()
        self._bias_measured_ms = 0  # on the job's clock
        self._grazed = False  # during this move

    def reset_origin(self) -> None:
        """Forgets the trail, and makes this place cell (0, 0)."""
        self._pose.x = self._pose.y = self.x = self.y = 0
        self._trail = Trail()

    def move(self, move: int) -> "Ticks[bool]":
        """Makes an agent's move, and says whether it arrived. If not, it is back where it was."""
        start = (self.x, self.y)
        goal = (self.x + DX[move], self.y + DY[move])
        if not self._trail.has_visited(*goal):
            return (yield from self._cross_passage(move))
        # A passage can be open one way and blocked on the way back. The agent expects a visited
        # cell to stay reachable, so the body takes a detour without telling it.
        if (yield from self.travel(goal, _MAX_DETOUR_MOVES)):
            return True
        if not (yield from self.travel(start, 2 * _MAX_DETOUR_MOVES)):
            raise JobAborted(STUCK)
        return False

    def travel(self, goal: tuple[int, int], most_moves: int) -> "Ticks[bool]":
        """Follows the trail to a visited cell, and plans again at each blocked passage."""
        for _ in range(_MAX_ROUTES):
            moves = [move for move in MOVES if (self.x + DX[move], self.y + DY[move]) == goal]
            if not moves or (self._trail.passage(self.x, self.y, moves[0]) & BLOCKED):
                self._motion.supervisor.pause()
                moves = self._trail.route((self.x, self.y), goal)
            if not moves or len(moves) > most_moves:
                break
            for move in moves:
                if not (yield from self._cross_passage(move)):
                    break
            if (self.x, self.y) == goal:
                break
        return (self.x, self.y) == goal

    def _cross_passage(self, move: int) -> "Ticks[bool]":
        """Drives straight to a neighbour, and notes on the trail how that went."""
        trail = self._trail
        x, y = self.x + DX[move], self.y + DY[move]
        present_quarters = round(self._pose.heading / _QUARTER_TURN)
        quarters = self._turns.choose(move, present_quarters)
        yield from self._measure_bias_if_due(quarters != present_quarters)
        self._grazed = False
        passage = trail.passage(self.x, self.y, move)
        if trail.has_visited(x, y):
            arrived = yield from self._revisit(x, y, quarters * _QUARTER_TURN, passage)
        else:
            arrived = yield from self._enter_new(x, y, move, quarters * _QUARTER_TURN)
        if not arrived:
            trail.note_passage(self.x, self.y, move, BLOCKED)
            yield from self._retreat()
            return False
        trail.visit(x, y)
        if not (passage & DRIVEN):
            trail.note_passage(self.x, self.y, move, DRIVEN if self._grazed else DRIVEN | CLEAR)
        self._turns.note_move(move, quarters)
        self.x, self.y = x, y
        return True

    def _measure_bias_if_due(self, will_turn: bool) -> "Ticks[None]":
        """It prefers a turn, for which the robot stops anyway."""
        motion = self._motion
        period_ms = _BIAS_PERIOD_MS if will_turn else 2 * _BIAS_PERIOD_MS
        if motion.supervisor.job_ms - self._bias_measured_ms > period_ms:
            yield from motion.stop()
            yield from motion.wait(_BIAS_STAND_MS)
            self._bias_measured_ms = motion.supervisor.job_ms

    def _enter_new(self, x: int, y: int, move: int, heading: float) -> "Ticks[bool]":
        """Tries for a cell that it has not been on, and notes the waypoint that it finds there."""
        motion, pose, cell_mm = self._motion, self._pose, self.cell_mm
        centre_x, centre_y = x * cell_mm, y * cell_mm
        # It keeps most of this cell's offset, since a wall alongside is likely to go on.
        east, south = self._trail.offset_mm(self.x, self.y)
        leftward_mm: float = east * DY[move] - south * DX[move]
        leftward_mm -= min(max(leftward_mm, -_RECENTRE_MM), _RECENTRE_MM)
        last_hit = 0
        last_short_mm = 0.0
        for _ in range(_MAX_SIDESTEPS + 1):
            east, south = leftward_mm * DY[move], -leftward_mm * DX[move]
            hit = yield from motion.go_to(centre_x + east, centre_y + south, heading)
            if not hit:
                self._trail.note_offset(x, y, east, south)
                return True
            short_mm = (centre_x - pose.x) * DX[move] + (centre_y - pose.y) * DY[move]
            if short_mm < _MAX_SHORT * cell_mm:
                yield from motion.back_off(0)
                self._trail.note_offset(x, y, pose.x - centre_x, pose.y - centre_y)
                return True
            made_progress = hit != last_hit or last_short_mm - short_mm > _MIN_GAIN_MM
            if hit == BOTH or not made_progress or motion.base.cliffs:
                break
            yield from self._sidestep(hit, heading, _sidestep_share(hit, last_hit))
            last_hit, last_short_mm = hit, short_mm
            leftward_mm = (pose.x - centre_x) * DY[move] - (pose.y - centre_y) * DX[move]
            if abs(leftward_mm) > _MAX_ASIDE * cell_mm:
                break
        return False

    def _revisit(self, x: int, y: int, heading: float, passage: int) -> "Ticks[bool]":
        """Tries for a visited cell's waypoint.

        A bump in a passage that was clear most likely shows drift, so it corrects the pose.
        """
        motion, pose = self._motion, self._pose
        goal_x, goal_y = self._waypoint(x, y)
        was_clear, was_driven = passage & CLEAR, passage & DRIVEN
        side = 0  # that it steps away from
        share = 1.0
        for attempt in range(_MAX_DRIVEN_SIDESTEPS if was_driven else _MAX_SIDESTEPS):
            hit = yield from motion.go_to(goal_x, goal_y, heading)
            if not hit:
                return True
            east, south = goal_x - pose.x, goal_y - pose.y
            is_near = east * east + south * south < (_NEAR_ENOUGH * self.cell_mm) ** 2
            is_first_graze = hit != BOTH and attempt == 0
            if is_near and not (was_clear and is_first_graze):
                yield from motion.back_off(0)
                if was_clear:
                    pose.x, pose.y = pose.x + east, pose.y + south
                return True
            if hit == BOTH and not was_driven:
                break
            bearing = unwrap(atan2(-south, east), heading)
            if hit != BOTH:
                share = _sidestep_share(hit, side)
                side = hit
            elif not side:  # head on, so it steps to the side that the goal is on
                side = LEFT if bearing < heading else RIGHT
            yield from self._sidestep(side, bearing, share)
            if was_clear:
                drift_mm = _DRIFT_PER_GRAZE_MM if side == LEFT else -_DRIFT_PER_GRAZE_MM
                pose.x -= drift_mm * sin(bearing)
                pose.y -= drift_mm * cos(bearing)
        return False

    def _sidestep(self, hit: int, bearing: float, share: float) -> "Ticks[None]":
        """Moves across `bearing`, away from the side that was hit, by a share of a full step."""
        motion, pose = self._motion, self._pose
        self._grazed = True
        yield from motion.back_off(0)
        angle = -_SIDESTEP_RAD if hit == LEFT else _SIDESTEP_RAD
        step_mm = _SIDESTEP_MM * share
        for aside in (bearing + angle, bearing + angle / 2):
            x, y = pose.x + step_mm * cos(aside), pose.y - step_mm * sin(aside)
            yield from motion.go_to(x, y, aside)
            yield from motion.brake()
            # If the other side bumps now, the way through lies between the two directions.
            is_in_a_gap = _are_opposite(motion.base.bumps, hit)
            yield from motion.stop()
            if not is_in_a_gap:
                break

    def _retreat(self) -> "Ticks[None]":
        """Returns to its cell. No sensor looks back, so it reverses only along its own line."""
        motion, pose = self._motion, self._pose
        x, y = self._waypoint(self.x, self.y)
        if self._grazed:
            yield from motion.stop()
            if (x - pose.x) ** 2 + (y - pose.y) ** 2 > (_NEAR_ENOUGH * self.cell_mm) ** 2:
                bearing = motion.bearing_to(x, y, pose.heading)
                yield from self._revisit(self.x, self.y, bearing, DRIVEN)
        else:
            ahead_mm = (pose.x - x) * cos(pose.heading) - (pose.y - y) * sin(pose.heading)
            yield from motion.back_off(max(ahead_mm, 0))

    def _waypoint(self, x: int, y: int) -> tuple[float, float]:
        east, south = self._trail.offset_mm(x, y)
        return x * self.cell_mm + east, y * self.cell_mm + south


def _are_opposite(side: int, other: int) -> bool:
    """Whether one is LEFT and the other RIGHT, given that one of them is a single side."""
    return side + other == BOTH


def _sidestep_share(hit: int, last_hit: int) -> float:
    """A graze on the other side means that the last step overshot, so the next is half as long."""
    return 0.5 if _are_opposite(hit, last_hit) else 1
