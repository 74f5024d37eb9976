"""A round body on two wheels: where their turning takes it, and what it touches."""

from math import copysign, cos, hypot, radians, sin, tan

from gridvac.config.board_file import BodySettings
from gridvac.config.settings import Settings
from gridvac.grid.random_streams import stream
from gridvac.physical.room.coverage import Coverage
from gridvac.physical.room.geometry import Nearby, Point, Pose
from gridvac.physical.room.room import Room
from gridvac.physical.room.tolerances import Tolerances

BUMPER_TRAVEL_MM = 10  # the hard shell is this far inside the bumper, all the way round
_SWITCH_TRAVEL_MM = 2
_BOTH_BUMPERS = tan(radians(10))
_SLIP_STRETCH_MM = 100  # the slip is drawn afresh for each
_HALF_TYRE_MM = 15
_CLIFF_SENSOR_INSET_MM = 10
_OVERLAP_MM = 0.05  # that counts as none


class Chassis:
    def __init__(self, room: Room, body: BodySettings, settings: Settings, seed: int) -> None:
        self.room, self.coverage, self.tolerances = (
            room,
            Coverage(room),
            Tolerances(settings.physics, seed),
        )
        self.wheel_base_mm = body.wheel_base_mm  # as the robot believes
        self.turn_rad_s = 0.0
        self.blocked = self.fell = False
        self.bumps = self.dropped = (False, False)  # left, right

        # What hands do.
        self.lifted = self.jammed = False
        self.pressed = {"left": False, "right": False}
        self.over_cliff = {"left": False, "right": False}
        self.hand_rad = self.hand_rad_s = 0.0  # the turn still to come, and its rate

        self._base_mm = body.wheel_base_mm * self.tolerances.wheel_base
        self._shell_mm = room.radius_mm - BUMPER_TRAVEL_MM
        self._slip, self._friction = settings.physics.slip, settings.physics.wall_friction
        self._rng = stream(seed, "slip")
        self._grip, self._grip_for_mm = (1.0, 1.0), 0.0
        self._solid_near = Nearby(room.outline, room.radius_mm)
        at_random = settings.robot.start == "random"
        self.pose = room.random_pose(stream(seed, "places")) if at_random else room.docked
        self.feel()

    @property
    def on_floor(self) -> bool:
        return not (self.lifted or self.fell)

    def move(self, left_mm: float, right_mm: float, ms: int) -> None:
        """The distances are as a wheel of the board file's size would roll."""
        ahead_mm = turn = 0.0
        if (left_mm or right_mm) and self.on_floor:
            self._grip_for_mm -= (abs(left_mm) + abs(right_mm)) / 2
            if self._grip_for_mm <= 0:
                self._draw_grip()
            left_mm *= 0 if self.dropped[0] else self._grip[0]
            right_mm *= 0 if self.dropped[1] else self._grip[1]
            ahead_mm, turn = (left_mm + right_mm) / 2, (right_mm - left_mm) / self._base_mm
        if self.hand_rad:
            by_hand = copysign(min(abs(self.hand_rad), self.hand_rad_s * ms / 1000), self.hand_rad)
            self.hand_rad -= by_hand
            turn += by_hand
        self.turn_rad_s, self.blocked = turn * 1000 / ms, False
        if ahead_mm or turn:
            x_mm, y_mm, heading = self.pose
            middle = heading + turn / 2
            x_mm, y_mm = self._slide(x_mm, y_mm, ahead_mm * cos(middle), -ahead_mm * sin(middle))
            self.pose = Pose(x_mm, y_mm, heading + turn)
            self.feel()

    def feel(self) -> None:
        """Brings the contacts up to date with the pose and the hands."""
        x_mm, y_mm, _ = pose = self.pose
        left, right = self.pressed["left"], self.pressed["right"]
        self.dropped = (self.lifted or self.fell,) * 2
        if self.on_floor:
            self.coverage.mark(x_mm, y_mm)
            closes_mm = self.room.radius_mm - _SWITCH_TRAVEL_MM
            for x, y in self._solid_near(x_mm, y_mm):
                if hypot(x - x_mm, y - y_mm) < closes_mm:
                    ahead_mm, left_mm = pose.offset(x, y)
                    if ahead_mm > 0:
                        left = left or left_mm > -_BOTH_BUMPERS * ahead_mm
                        right = right or left_mm < _BOTH_BUMPERS * ahead_mm
            if self.room.cliffs:
                is_drop, tyre_mm = self.room.is_drop, self.wheel_base_mm / 2 - _HALF_TYRE_MM
                self.dropped = is_drop(*pose.point(0, tyre_mm)), is_drop(*pose.point(0, -tyre_mm))
                if is_drop(x_mm, y_mm) or all(self.dropped):
                    self.fell, self.dropped = True, (True, True)
        self.bumps = left, right

    def sees_cliff(self, bearing: float) -> bool:
        """For a sensor at the body's edge, so many radians to the left of ahead."""
        if self.lifted or self.fell or self.over_cliff["left" if bearing > 0 else "right"]:
            return True
        if not self.room.cliffs:
            return False
        out_mm = self.room.radius_mm - _CLIFF_SENSOR_INSET_MM
        return self.room.is_drop(*self.pose.point(out_mm * cos(bearing), out_mm * sin(bearing)))

    def fits_at(self, x_mm: float, y_mm: float) -> bool:
        here = x_mm, y_mm
        return self.room.in_sight(here, here) and self._deepest(x_mm, y_mm) is None

    def _draw_grip(self) -> None:
        left, right = self.tolerances.wheels
        gauss = self._rng.gauss
        self._grip = left * gauss(1, self._slip), right * gauss(1, self._slip)
        self._grip_for_mm = _SLIP_STRETCH_MM

    def _slide(self, x_mm: float, y_mm: float, dx: float, dy: float) -> Point:
        """A wall takes away the motion into it, and by friction some of the motion along it."""
        for _ in range(3):
            touch = self._deepest(x_mm + dx, y_mm + dy)
            if touch is None:
                return x_mm + dx, y_mm + dy
            self.blocked = True
            depth_mm, out_x, out_y = touch
            along_mm = dy * out_x - dx * out_y
            held_mm = copysign(min(abs(along_mm), self._friction * depth_mm), along_mm)
            dx += depth_mm * out_x + held_mm * out_y
            dy += depth_mm * out_y - held_mm * out_x
        return x_mm, y_mm  # wedged

    def _deepest(self, x_mm: float, y_mm: float) -> tuple[float, float, float] | None:
        """How far something solid reaches into the shell, and the way out."""
        least_mm, nearest = self._shell_mm - _OVERLAP_MM, None
        for x, y in self._solid_near(x_mm, y_mm):
            if (distance_mm := hypot(x - x_mm, y - y_mm)) < least_mm:
                least_mm, nearest = distance_mm, (x, y)
        if nearest is None:
            return None
        scale = 1 / (least_mm or 1)
        return self._shell_mm - least_mm, (x_mm - nearest[0]) * scale, (y_mm - nearest[1]) * scale
