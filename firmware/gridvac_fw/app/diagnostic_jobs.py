"""Short, bounded motions that a host builds its check and its calibration from."""

from math import cos, pi, sin

from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.supervisor import Halt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gridvac_fw.drive.motion import Ticks

_OFFSET_MS = 1000
_MAX_PULSE_MS = 3000
_MAX_MM = 3000
_MAX_DEGREES = 3600


def start(verb: str, motion: Motion, request: "dict[str, Any]") -> "Ticks[None]":
    if verb == "pulse":
        wheels = [_bounded(request, side, motion.speed_mm_s) for side in ("left", "right")]
        return _pulse(
            motion, wheels, _bounded(request, "ms", _MAX_PULSE_MS), request.get("brushes")
        )
    if verb == "straight":
        return _straight(motion, _bounded(request, "mm", _MAX_MM))
    if verb == "spin":
        return _spin(motion, _bounded(request, "degrees", _MAX_DEGREES) * pi / 180)
    raise ValueError("unknown command " + verb)


def _bounded(request: "dict[str, Any]", name: str, most: float) -> float:
    value: float = request.get(name, 0)
    if not abs(value) <= most:
        raise ValueError(f"{name} may be at most {most}")
    return value


def _settle(motion: Motion) -> "Ticks[None]":
    motion.pose.forget_offset()
    yield from motion.wait(_OFFSET_MS)


def _pulse(motion: Motion, mm_s: list[float], duration_ms: float, brushes: object) -> "Ticks[None]":
    """It trusts no wiring, so only the clock ends it."""
    platform = motion.platform
    if platform.uses_gyro:
        yield from _settle(motion)
    platform.brushes(bool(brushes))
    end_ms = platform.job_ms + duration_ms
    while platform.job_ms < end_ms:
        platform.drive(mm_s[0], mm_s[1])
        yield
    yield from motion.wait(_OFFSET_MS // 2)


def _straight(motion: Motion, distance_mm: float) -> "Ticks[None]":
    pose = motion.pose
    yield from _settle(motion)
    if distance_mm < 0:
        yield from motion.back_off(-distance_mm)
        return
    x, y = pose.x + distance_mm * cos(pose.heading), pose.y - distance_mm * sin(pose.heading)
    met = yield from motion.go(x, y)
    yield from motion.stop()
    if met:
        raise Halt("something is in the way; clear the floor ahead")


def _spin(motion: Motion, angle: float) -> "Ticks[None]":
    yield from _settle(motion)
    yield from motion.turn_to(motion.pose.heading + angle)
    yield from motion.wait(_OFFSET_MS // 4)
