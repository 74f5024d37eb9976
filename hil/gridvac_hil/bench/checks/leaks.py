"""Job after job leaves the live heap as it was."""

from collections.abc import Iterator

from gridvac.physical.robot import SimulatedRobot
from gridvac_hil.bench.checks.context import CheckContext, NotMeasuredError
from gridvac_hil.link.remote_agents import FirmwareError
from gridvac_hil.link.robot_client import RobotClient, RobotStoppedError

_JOBS = 4  # the first one loads the modules that all of them need
_STEPS = 1
_MAX_JOB_S = 60
# The collector is conservative, so a stale pointer can keep a few dead objects. A leak of one
# reference a tick comes to more than this.
_MAX_GROWTH_BYTES = 1024


def check_leaks(context: CheckContext) -> Iterator[str]:
    live_bytes: list[int] = []
    failure = ""
    try:
        with context.simulated_robot() as (robot, client):
            for _ in range(_JOBS):
                live_bytes.append(_live_bytes_after_a_job(robot, client))
    except FirmwareError as error:  # a leak can fill or fragment the heap before the last job
        if not _has_grown(live_bytes):
            raise
        failure = f", and then {error}"
    if _has_grown(live_bytes):
        figures = ", ".join(f"{each:,}" for each in live_bytes)
        yield f"the firmware leaks: job after job, its live heap was {figures} bytes{failure}"


def _has_grown(live_bytes: list[int]) -> bool:
    """A leak shows after both of the last two jobs, and a stale pointer seldom does."""
    return len(live_bytes) > 1 and min(live_bytes[1:][-2:]) - live_bytes[0] > _MAX_GROWTH_BYTES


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
