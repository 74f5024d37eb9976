"""What short-range infrared sees of the walls round the bumper."""

from math import atan2, hypot

from gridvac.physics.chassis import Chassis
from gridvac.physics.geometry import Nearby

REACH_MM = 80


class Proximity:
    def __init__(self, chassis: Chassis) -> None:
        self._chassis, self._radius_mm = chassis, chassis.room.radius_mm
        self._near = Nearby(chassis.room.outline, self._radius_mm + REACH_MM)

    def nearest(self, from_bearing: float, to_bearing: float) -> tuple[float, float] | None:
        """The gap in millimetres and the bearing of the nearest thing between two bearings."""
        pose, least_mm, found = self._chassis.pose, self._radius_mm + REACH_MM, None
        for x, y in self._near(pose.x_mm, pose.y_mm) if self._chassis.on_floor else ():
            distance_mm = hypot(x - pose.x_mm, y - pose.y_mm)
            if distance_mm < least_mm:
                ahead_mm, left_mm = pose.offset(x, y)
                if from_bearing <= (bearing := atan2(left_mm, ahead_mm)) <= to_bearing:
                    least_mm, found = distance_mm, (distance_mm - self._radius_mm, bearing)
        return found
