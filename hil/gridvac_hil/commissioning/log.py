"""Fetches a robot's log."""

from gridvac.errors import InputError, TargetError
from gridvac.traces.robot_log import LoggedRun, logged_run
from gridvac_hil.link.robot_client import RobotClient

_MAX_LOG_BYTES = 4 << 20


def fetch(robot: RobotClient, if_empty: str) -> tuple[LoggedRun, list[str]]:
    """The last run, and what its reader should know about it."""
    status, log = robot.status(), bytearray()
    while piece := robot.log_from(len(log)):
        log += piece
        if len(log) > _MAX_LOG_BYTES:
            raise TargetError("the robot's log does not end; run gridvac flash")
    if not log:
        raise InputError(f"the robot has no log; {if_empty}")
    try:
        run = logged_run(bytes(log))
    except ValueError as error:
        raise TargetError(
            f"the robot's log is damaged: {error}. The next clean replaces it"
        ) from None
    if not (run.steps or run.failure):
        why = "it is saved every 128 steps" if status.is_busy else "the run ended before a save"
        raise InputError(f"the robot's log has no steps: {why}")
    notes = {
        "The log is cut short within a step, as by a power cut.": run.is_cut_short,
        "The board's flash is full, so the log is cut short or older.": status.flash_is_full,
        "The robot is still at work, so the latest steps may be missing.": status.is_busy,
        "The log ends with the percept at which the agent crashed.": run.failure,
    }
    return run, [note for note, holds in notes.items() if holds]
