"""Each motor does as it is told, and the encoders and the gyro report what truly happened."""

from collections.abc import Iterator
from math import degrees, dist, pi

from gridvac.config.board_file import BodySettings
from gridvac.physical.robot import SimulatedRobot
from gridvac_hil.bench.checks.context import CheckContext
from gridvac_hil.link.robot_client import RobotClient

_PULSE_MS = 600
_SPEED_SHARE = 0.6  # of the cleaning speed
_BEFORE_THE_DOCK_MM = 450
# A wheel starts and stops within the pulse, so it only roughly goes as far as it was told.
_TRAVEL_TOLERANCE = 0.4
_SENSING_TOLERANCE = 0.15  # well above the simulated slip and errors of scale
_STANDING_MM = 5


def check_motors(context: CheckContext) -> Iterator[str]:
    body = context.board.settings.body
    assert body
    with context.simulated_robot() as (robot, client):
        world = robot.world
        docked = world.room.docked
        world.hands.put_at(*docked.point(-_BEFORE_THE_DOCK_MM, 0), docked.heading)
        speed_mm_s = _SPEED_SHARE * body.speed_mm_s
        yield from _wheel_problems(robot, client, body, "left", speed_mm_s, brushes=False)
        if world.vacuum_ms:
            yield "the vacuum ran when it was not told to"
        yield from _wheel_problems(robot, client, body, "right", -speed_mm_s, brushes=True)
        if not world.vacuum_ms:
            yield "the vacuum never ran, though it was told to"
        if world.motors_running:
            yield "a motor was left running"


def _wheel_problems(
    robot: SimulatedRobot,
    client: RobotClient,
    body: BodySettings,
    side: str,
    speed_mm_s: float,
    brushes: bool,
) -> Iterator[str]:
    """Runs one wheel. A wrong motion is reported alone, since it would confuse what follows."""
    index = ("left", "right").index(side)
    start = robot.world.chassis.pose
    before, after = client.run_motion("pulse", ms=_PULSE_MS, brushes=brushes, **{side: speed_mm_s})
    end = robot.world.chassis.pose
    # Differential-drive kinematics, backwards: the body's motion gives each wheel's.
    turn = end.heading - start.heading
    ahead_mm, _ = start.offset(end.x_mm, end.y_mm)
    centre_mm = dist(start[:2], end[:2]) * (1 if ahead_mm > 0 else -1)
    travels_mm = [centre_mm + sign * turn * body.wheel_base_mm / 2 for sign in (-1, 1)]
    rolled_mm, other_mm = travels_mm[index], travels_mm[1 - index]
    told_mm = speed_mm_s * _PULSE_MS / 1000
    told = f"the {side} wheel was told to roll {told_mm:+.0f} mm"
    if abs(other_mm) > max(abs(rolled_mm), _STANDING_MM):
        yield f"{told}, and the other wheel turned"
    elif abs(rolled_mm) < _STANDING_MM:
        yield f"{told}, and did not turn"
    elif rolled_mm * told_mm < 0:
        yield f"{told}, and turned the wrong way"
    else:
        counts = after.counts[index] - before.counts[index]
        counted_mm = counts * pi * body.wheel_mm / body.counts_per_turn
        if _differs(counted_mm, rolled_mm, _SENSING_TOLERANCE):
            rolled = f"the {side} wheel rolled {rolled_mm:+.0f} mm"
            yield f"{rolled}, and by its encoder {counted_mm:+.0f}"
            return
        if _differs(rolled_mm, told_mm, _TRAVEL_TOLERANCE):
            yield f"{told}, and rolled {rolled_mm:+.0f}"
        sensed = after.pose[2] - before.pose[2]
        if _differs(sensed, turn, _SENSING_TOLERANCE):
            yield f"the robot turned {degrees(turn):+.0f}°, and by its gyro {degrees(sensed):+.0f}°"
        believed_mm = dist(before.pose[:2], after.pose[:2])
        if _differs(believed_mm, abs(centre_mm), _SENSING_TOLERANCE):
            yield f"the robot moved {abs(centre_mm):.0f} mm, and by its odometry {believed_mm:.0f}"


def _differs(value: float, reference: float, share: float) -> bool:
    return abs(value - reference) > share * abs(reference)
