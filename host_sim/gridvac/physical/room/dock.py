"""The dock's contacts and its infrared, as they reach the robot."""

from math import atan2, hypot, radians
from typing import NamedTuple

from gridvac.config.physics_settings import PhysicsSettings
from gridvac.physical.room.chassis import Chassis
from gridvac.physical.room.dock_placement import DEPTH_MM, PARKED_GAP_MM
from gridvac.physical.room.geometry import Pose, middle_of, square_of, wrapped

_CONTACT_GAP_MM = 15  # the contacts meet with the bumper up to this far from the dock
_BEAM_HALF_ANGLE = radians(35)
# Each receiver sees a little across the robot's centre line, and far to its own side.
_VIEW_ACROSS = radians(10)
_VIEW_ASIDE = radians(60)
_FAR_MM = 100  # beyond any offset at which the contacts can meet
_INSET_MM = 10  # of the emitter from the wall, and of the receivers from the bumper


class Sighting(NamedTuple):
    """How the dock's infrared reaches the robot."""

    distance_mm: float
    off_axis: float  # positive where a robot that faces the dock is to the left of its axis
    in_beam: bool
    left: bool  # the dock is in that receiver's field of view
    right: bool


class Dock:
    def __init__(self, chassis: Chassis, physics: PhysicsSettings) -> None:
        self.powered = True
        self._chassis = chassis
        self._room = chassis.room
        self._offset_mm = physics.dock_offset_mm
        self._angle = radians(physics.dock_angle_deg)
        self._beam_mm = physics.beacon_mm
        self._reach_mm = max(physics.beacon_mm, physics.force_field_mm)
        docked = self._room.docked
        face_mm = self._room.radius_mm + PARKED_GAP_MM
        self._face = docked.point(face_mm)
        self._emitter = Pose(*docked.point(face_mm + DEPTH_MM - _INSET_MM), docked.heading)
        self._visible: dict[tuple[float, float], bool] = {}

    @property
    def touching(self) -> bool:
        x_mm, y_mm, heading = self._chassis.pose
        docked = self._room.docked
        # A quick test first, since this is asked at every step.
        if abs(x_mm - docked.x_mm) > _FAR_MM or abs(y_mm - docked.y_mm) > _FAR_MM:
            return False
        ahead_mm, left_mm = docked.offset(x_mm, y_mm)
        return (
            PARKED_GAP_MM - ahead_mm <= _CONTACT_GAP_MM
            and abs(left_mm) <= self._offset_mm
            and abs(wrapped(heading - docked.heading)) <= self._angle
            and self._chassis.on_floor
        )

    @property
    def feeding(self) -> bool:
        """Whether the dock supplies the robot with power."""
        return self.powered and self.touching

    def sighting(self) -> Sighting | None:
        """What arrives at the front of the robot, or None if no light from the dock does."""
        pose, emitter = self._chassis.pose, self._emitter
        x_mm, y_mm = pose.point(self._room.radius_mm - _INSET_MM)
        dx, dy = emitter.x_mm - x_mm, emitter.y_mm - y_mm
        distance_mm = hypot(dx, dy)
        if distance_mm > self._reach_mm or not self.powered:
            return None
        square = square_of(pose.x_mm, pose.y_mm)
        if square not in self._visible:
            self._visible[square] = self._room.in_sight(middle_of(square), self._face)
        if not self._visible[square]:
            return None
        direction = atan2(-dy, dx)
        off_axis = wrapped(emitter.heading - direction)
        bearing = wrapped(direction - pose.heading)
        return Sighting(
            distance_mm,
            off_axis,
            abs(off_axis) <= _BEAM_HALF_ANGLE and distance_mm <= self._beam_mm,
            -_VIEW_ACROSS <= bearing <= _VIEW_ASIDE,
            -_VIEW_ASIDE <= bearing <= _VIEW_ACROSS,
        )
