"""The last half metre: find the dock's beacon, get in front of it, and drive onto the contacts."""

from math import cos, pi, sin

from gridvac_fw.devices.base import BOTH, LEFT, LEFT_BUOY, NEAR, RIGHT, RIGHT_BUOY
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.odometry import nearest_turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.drive.motion import Ticks

APPROACH_POINT_MM = 480
_LOOK_MM_S = 80
_LOOK_BEFORE = 0.6  # radians before the expected bearing at which a look begins
_LOOK_MS = 20_000
_APPROACH_MM_S, _CONTACT_MM_S = 180, 85
_APPROACH_MS = 25_000
_BLIND_MS = 2500
_VEER = 0.1  # radians
_SQUARE = 0.1  # radians off the dock's axis that need no correcting
_TRIES = 7
_TRIES_BY_AXIS = 3
_GUESSES = (0.35, -0.7, 0.9, -1.1)  # of the angle off the axis, each from where the last one led
_CONTACT_MS = 300


def dock(motion: Motion, axis: float | None, is_close: bool) -> "Ticks[bool]":
    """`axis` is the heading of a docked robot, if that is known. True when it is on the dock."""
    pose, base = motion.pose, motion.base
    bearing = yield from _look(motion, nearest_turn(axis or 0, pose.heading) if is_close else None)
    guesses = 0
    for attempt in range(_TRIES):
        if bearing is None:
            return False
        off_axis = 0.0
        if axis is not None and attempt < _TRIES_BY_AXIS:
            off_axis = nearest_turn(bearing - axis, 0) if is_close else 0
        elif attempt:
            buoy = base.beacon & (LEFT_BUOY | RIGHT_BUOY)
            off_axis = {LEFT_BUOY: -_GUESSES[0], RIGHT_BUOY: _GUESSES[0]}.get(buoy, 0)
            off_axis = off_axis or _GUESSES[guesses % len(_GUESSES)]
            guesses += 1
        if abs(off_axis) > _SQUARE:
            bearing = yield from _circle(motion, bearing, off_axis)
        if bearing is not None:
            if (yield from _approach(motion, bearing)):
                return True
            is_close = True
            bearing = yield from _look(motion, pose.heading)
    return False


def _look(motion: Motion, expected: float | None) -> "Ticks[float | None]":
    """The beacon's bearing: midway from where the right eye finds it to where the left loses it."""
    pose, base, platform = motion.pose, motion.base, motion.platform
    yield from motion.turn_to(pose.heading if expected is None else expected - _LOOK_BEFORE)
    end, end_ms = pose.heading + 2 * pi + 2 * _LOOK_BEFORE, platform.job_ms + _LOOK_MS
    found = lost = None
    seen = base.beacon
    while pose.heading < end and platform.job_ms < end_ms:
        platform.drive(-_LOOK_MM_S, _LOOK_MM_S)
        yield
        if base.beacon & ~seen & RIGHT:
            found = pose.heading
        if seen & ~base.beacon & LEFT:
            lost = pose.heading
        seen = base.beacon
        if found is not None and lost is not None and abs(found - lost) < pi / 2:
            yield from motion.rest()
            return (found + lost) / 2
    yield from motion.rest()
    return None


def _circle(motion: Motion, bearing: float, off_axis: float) -> "Ticks[float | None]":
    """Round the dock to its axis, or back again if the beacon cannot be seen from there."""
    pose = motion.pose
    x, y, axis = pose.x, pose.y, bearing - off_axis
    east = APPROACH_POINT_MM * (cos(bearing) - cos(axis))
    south = APPROACH_POINT_MM * (sin(axis) - sin(bearing))
    for place, expected in (((x + east, y + south), axis), ((x, y), bearing)):
        yield from motion.go(place[0], place[1], expected)
        seen = yield from _look(motion, nearest_turn(expected, pose.heading))
        if seen is not None:
            return seen
    return None


def _approach(motion: Motion, heading: float) -> "Ticks[bool]":
    """If it misses the contacts, it backs off for another run."""
    pose, base, platform = motion.pose, motion.base, motion.platform
    yield from motion.turn_to(heading)
    x, y, seen_ms = pose.x, pose.y, platform.job_ms
    end_ms, gone_mm = seen_ms + _APPROACH_MS, 0.0
    while not motion.obstacle() and platform.job_ms < min(end_ms, seen_ms + _BLIND_MS):
        eyes = base.beacon & BOTH
        if eyes:
            seen_ms = platform.job_ms
        if eyes in (LEFT, RIGHT):
            heading = pose.heading + (_VEER if eyes == LEFT else -_VEER)
        gone_mm = ((pose.x - x) ** 2 + (pose.y - y) ** 2) ** 0.5
        close = base.beacon & NEAR or gone_mm > APPROACH_POINT_MM / 2
        motion.steer(_CONTACT_MM_S if close else _APPROACH_MM_S, heading)
        yield
    yield from motion.rest()
    yield from motion.wait(_CONTACT_MS)
    if base.on_dock:
        return True
    yield from motion.back_off(min(max(gone_mm, APPROACH_POINT_MM / 2), APPROACH_POINT_MM))
    return False
