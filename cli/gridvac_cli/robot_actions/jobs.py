"""The actions that start and end a robot's jobs, and `status`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from gridvac.errors import InputError
from gridvac.printing import warn
from gridvac_cli.robot_actions.context import ActionContext, ActionOutcome

if TYPE_CHECKING:
    from gridvac_hil.link.robot_status import RobotStatus

_A_DAY_S = 86_400


def run_job(context: ActionContext) -> ActionOutcome:
    from gridvac_hil.commissioning.jobs import follow, start

    robot = context.robot
    status = start(
        robot, context.action, _clean_arguments(context) if context.action == "clean" else {}
    )
    if context.action == "dock" and status.state == "cleaning":  # its state until it is home
        context.show("The robot ends its clean by driving to the dock.")
    if status.is_busy and not (context.is_simulated or context.wait):
        context.show(status.headline + ("" if context.is_remote else " You can unplug the cable."))
        return status.model_dump(), True
    if not context.is_simulated and status.is_busy:
        context.show("Ctrl-C leaves the robot at work; gridvac robot stop stops it.")
    seconds = context.scenario.settings.physics.minutes * 60 if context.is_simulated else _A_DAY_S
    status = follow(robot, seconds, lambda status: context.show(status.headline))
    succeeded = not (status.is_busy or status.message)
    if status.is_busy:
        context.show(f"It has not finished in {seconds / 60:g} minutes.")
        if context.is_simulated:
            status = robot.do("stop")  # which saves its log
    context.show("\n".join([status.headline, *status.remarks]))
    if context.action == "dock":
        return status.model_dump(), succeeded
    return _with_history(context, status), succeeded


def _clean_arguments(context: ActionContext) -> dict[str, object]:
    from gridvac.config.limits import MAX_COUNT
    from gridvac.config.zones import stored_zones
    from gridvac.grid.random_streams import stream
    from gridvac.grid.simulation import check_agent_options
    from gridvac.targets.agents import find_agent
    from gridvac_fw.app.store import ZONES_FILE
    from gridvac_hil.link.user_agents import require_whole_options

    settings = context.scenario.settings
    require_whole_options(settings)
    arguments: dict[str, object] = {
        "seed": stream(context.seed, "agent 0").randrange(MAX_COUNT),
        "options": settings.agent.model_dump(exclude_none=True),
    }
    if settings.run.steps is not None:
        arguments["steps"] = settings.run.steps
    if settings.run.rooms:
        zones = stored_zones(context.robot.file(ZONES_FILE))
        arguments["rooms"] = zones.room_numbers(settings.run.rooms)
    agent = find_agent(settings.run.agent)
    if not agent.built_in:
        raise InputError("run.agent must be built in; put your own on the robot with gridvac flash")
    if context.is_simulated or "run.agent" in context.scenario.overridden:
        check_agent_options(context.scenario, [agent])
        arguments["agent"] = agent.name
    return arguments


def halt(context: ActionContext) -> ActionOutcome:
    """`stop` drops the clean's progress, and `pause` keeps it."""
    status = context.robot.do(context.action)
    context.show("\n".join([status.headline, *status.remarks]))
    return status.model_dump(), True


def show_status(context: ActionContext) -> ActionOutcome:
    status = context.robot.wake()
    context.show(status)
    return _with_history(context, status), True


def _with_history(context: ActionContext, status: "RobotStatus") -> dict[str, Any]:
    """Shows the last cleans, and returns them with the status for --json."""
    from gridvac_hil.commissioning.history import cleans_table, last_cleans

    try:
        cleans = last_cleans(context.robot, status)
    except ValueError as why:
        cleans = []
        warn(f"the record of its cleans is {why}; the next clean starts a new one")
    if cleans:
        context.show(cleans_table(cleans))
    return status.model_dump() | {"cleans": [asdict(clean) for clean in cleans]}
