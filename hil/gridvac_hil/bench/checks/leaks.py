"""Job after job leaves the live heap as it was."""

from collections.abc import Iterator

from gridvac.physical.robot import SimulatedRobot
from gridvac_hil.bench.checks.context import CheckContext, NotMeasuredError
from gridvac_hil.link.robot_client import RobotClient, RobotStoppedError

_JOBS = 4  # the first one loads the modules that all of them need
_STEPS = 1
_MAX_JOB_S = 60
# The collector is conservative, so a stale pointer can keep a few dead objects. A leak of one
# reference a tick comes to more than this.
_MAX_GROWTH_BYTES = 1024


def check_leaks(context: CheckContext) -> Iterator[str]:
    with context.simulated_robot() as (robot, client):
        live_bytes = [_live_bytes_after_a_job(robot, client) for _ in range(_JOBS)]
    # A leak shows in both of the last two, and a stale pointer seldom does.
    growth = min(live_bytes[-2:]) - live_bytes[0]
    if growth > _MAX_GROWTH_BYTES:
        figures = ", ".join(f"{each:,}" for each in live_bytes)
        yield f"the firmware leaks: after each of {_JOBS} jobs its live heap was {figures} bytes"


def _live_bytes_after_a_job(robot: SimulatedRobot, client: RobotClient) -> int:
    client.do("clean")
    status = client.wait(lambda now: now.steps >= _STEPS or not now.is_busy, _MAX_JOB_S)
    if status.message:
        raise RobotStoppedError(f"the robot stopped: {status.message}")
    client.do("stop")
    live_bytes = robot.command({"do": "heap"}).get("live_bytes")
    if not isinstance(live_bytes, int):
        raise NotMeasuredError("this firmware is too old to report its heap; flash it again")
    return live_bytes
