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
_SWITCH_TRAVEL_MM = 2  # a bumper's switch closes when it is pushed in this far
_BOTH_BUMPERS_SLOPE = tan(radians(10))  # contact within this angle of ahead closes both
_SLIP_STRETCH_MM = 100  # the slip is drawn afresh after each such distance
_HALF_TYRE_MM = 15
_CLIFF_SENSOR_INSET_MM = 10
_SLIDE_TRIES = 3  # enough for the two walls of a corner
_OVERLAP_MM = 0.05  # an overlap this small counts as none


class Chassis:
    def __init__(self, room: Room, body: BodySettings, settings: Settings, seed: int) -> None:
        self.room = room
        self.coverage = Coverage(room)
        self.tolerances = Tolerances(settings.physics, seed)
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
        self._slip = settings.physics.slip
        self._friction = settings.physics.wall_friction
        self._rng = stream(seed, "slip")
        self._travel_factors = (1.0, 1.0)
        self._redraw_in_mm = 0.0
        self._solid_near = Nearby(room.outline, room.radius_mm)
        at_random = settings.robot.start == "random"
        self.pose = room.random_pose(stream(seed, "places")) if at_random else room.docked
        self.update_contacts()

    @property
    def on_floor(self) -> bool:
        return not (self.lifted or self.fell)

    def move(self, left_mm: float, right_mm: float, ms: int) -> None:
        """Differential-drive kinematics, integrated by the midpoint rule.

        The distances are what wheels of the board file's size would roll, with no slip.
        """
        ahead_mm = turn = 0.0
        if (left_mm or right_mm) and self.on_floor:
            self._redraw_in_mm -= (abs(left_mm) + abs(right_mm)) / 2
            if self._redraw_in_mm <= 0:
                self._draw_slip()
            left_mm *= 0 if self.dropped[0] else self._travel_factors[0]
            right_mm *= 0 if self.dropped[1] else self._travel_factors[1]
            ahead_mm = (left_mm + right_mm) / 2
            turn = (right_mm - left_mm) / self._base_mm
        if self.hand_rad:
            by_hand = copysign(min(abs(self.hand_rad), self.hand_rad_s * ms / 1000), self.hand_rad)
            self.hand_rad -= by_hand
            turn += by_hand
        self.turn_rad_s = turn * 1000 / ms
        self.blocked = False
        if ahead_mm or turn:
            x_mm, y_mm, heading = self.pose
            middle = heading + turn / 2
            x_mm, y_mm = self._slide(x_mm, y_mm, ahead_mm * cos(middle), -ahead_mm * sin(middle))
            self.pose = Pose(x_mm, y_mm, heading + turn)
            self.update_contacts()

    def update_contacts(self) -> None:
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
                        left = left or left_mm > -_BOTH_BUMPERS_SLOPE * ahead_mm
                        right = right or left_mm < _BOTH_BUMPERS_SLOPE * ahead_mm
            if self.room.cliffs:
                is_drop = self.room.is_drop
                tyre_mm = self.wheel_base_mm / 2 - _HALF_TYRE_MM
                self.dropped = is_drop(*pose.point(0, tyre_mm)), is_drop(*pose.point(0, -tyre_mm))
                if is_drop(x_mm, y_mm) or all(self.dropped):
                    self.fell = True
                    self.dropped = (True, True)
        self.bumps = left, right

    def sees_cliff(self, bearing: float) -> bool:
        """Whether a sensor at the body's edge, `bearing` radians left of ahead, is over a drop."""
        if self.lifted or self.fell or self.over_cliff["left" if bearing > 0 else "right"]:
            return True
        if not self.room.cliffs:
            return False
        out_mm = self.room.radius_mm - _CLIFF_SENSOR_INSET_MM
        return self.room.is_drop(*self.pose.point(out_mm * cos(bearing), out_mm * sin(bearing)))

    def fits_at(self, x_mm: float, y_mm: float) -> bool:
        here = x_mm, y_mm
        return self.room.in_sight(here, here) and self._deepest_overlap(x_mm, y_mm) is None

    def _draw_slip(self) -> None:
        left, right = self.tolerances.wheels
        gauss = self._rng.gauss
        self._travel_factors = left * gauss(1, self._slip), right * gauss(1, self._slip)
        self._redraw_in_mm = _SLIP_STRETCH_MM

    def _slide(self, x_mm: float, y_mm: float, dx: float, dy: float) -> Point:
        """Where a move by dx, dy ends.

        A wall stops the motion into it, and Coulomb friction takes some of the motion along it.
        """
        for _ in range(_SLIDE_TRIES):
            touch = self._deepest_overlap(x_mm + dx, y_mm + dy)
            if touch is None:
                return x_mm + dx, y_mm + dy
            self.blocked = True
            depth_mm, out_x, out_y = touch
            along_mm = dy * out_x - dx * out_y
            held_mm = copysign(min(abs(along_mm), self._friction * depth_mm), along_mm)
            dx += depth_mm * out_x + held_mm * out_y
            dy += depth_mm * out_y - held_mm * out_x
        return x_mm, y_mm  # wedged

    def _deepest_overlap(self, x_mm: float, y_mm: float) -> tuple[float, float, float] | None:
        """How far something solid reaches into the shell, and the unit vector out of it."""
        least_mm = self._shell_mm - _OVERLAP_MM
        nearest = None
        for x, y in self._solid_near(x_mm, y_mm):
            if (distance_mm := hypot(x - x_mm, y - y_mm)) < least_mm:
                least_mm, nearest = distance_mm, (x, y)
        if nearest is None:
            return None
        scale = 1 / (least_mm or 1)
        return self._shell_mm - least_mm, (x_mm - nearest[0]) * scale, (y_mm - nearest[1]) * scale
