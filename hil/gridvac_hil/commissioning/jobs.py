"""Starting a clean or a return to the dock, and following it."""

from collections.abc import Callable, Mapping

from gridvac.errors import TargetError
from gridvac_hil.link.robot_client import RobotClient
from gridvac_hil.link.robot_status import RobotStatus

_START_S = 20
_FOLLOW_POLL_S = 1


def start(robot: RobotClient, verb: str, arguments: Mapping[str, object]) -> RobotStatus:
    """Returns once it is under way, or has failed to be."""
    robot.do(verb, **arguments)
    status = robot.wait(lambda status: status.state != "starting", _START_S)
    if status.state == "starting":
        raise TargetError(f"the robot has not started in {_START_S} s; run gridvac robot check")
    return status


def follow(
    robot: RobotClient, seconds: float, report: Callable[[RobotStatus], object]
) -> RobotStatus:
    """Until it has finished, or for so long. `report` gets each new state on the way."""
    state = ""

    def has_finished(status: RobotStatus) -> bool:
        nonlocal state
        if status.is_busy and status.state != state:
            state = status.state
            report(status)
        return not status.is_busy

    return robot.wait(has_finished, seconds, _FOLLOW_POLL_S)
