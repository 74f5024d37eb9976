"""What short-range infrared sees of the walls round the bumper."""

from math import atan2, hypot

from gridvac.physical.room.chassis import Chassis
from gridvac.physical.room.geometry import Nearby, Pose, wrapped

REACH_MM = 80


class Proximity:
    def __init__(self, chassis: Chassis) -> None:
        self._chassis = chassis
        self._radius_mm = chassis.room.radius_mm
        self._near = Nearby(chassis.room.outline, self._radius_mm + REACH_MM)
        self._seen_from: Pose | None = None
        self._seen: list[tuple[float, float]] = []

    def nearest(self, from_bearing: float, to_bearing: float) -> tuple[float, float] | None:
        """The gap in millimetres to the nearest thing between two bearings, and its bearing."""
        if not self._chassis.on_floor:
            return None
        if self._chassis.pose != self._seen_from:  # one look serves all the sensors
            self._look(self._chassis.pose)
        for gap_mm, bearing in self._seen:
            if from_bearing <= bearing <= to_bearing:
                return gap_mm, bearing
        return None

    def _look(self, pose: Pose) -> None:
        x_mm, y_mm, heading = self._seen_from = pose
        self._seen = sorted(
            (gap_mm, wrapped(atan2(y_mm - y, x - x_mm) - heading))
            for x, y in self._near(x_mm, y_mm)
            if (gap_mm := hypot(x - x_mm, y - y_mm) - self._radius_mm) < REACH_MM
        )
