"""What each action of `gridvac robot` does and says."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridvac.errors import InputError

if TYPE_CHECKING:
    from gridvac.config.scenario import Scenario
    from gridvac_hil.commissioning.operator import Operator
    from gridvac_hil.link.robot_client import RobotClient

_A_DAY_S = 86_400
_KEEP_FLASH_OPTION = "--set physics.flash=FOLDER"


@dataclass(frozen=True)
class ActionContext:
    """What the command line asked for, and the connection to the robot."""

    action: str
    robot: "RobotClient"
    operator: "Operator"
    scenario: "Scenario"
    is_simulated: bool
    seed: int
    wait: bool
    out: Path | None
    as_json: bool

    def show(self, what: object) -> None:
        print(what, file=sys.stderr if self.as_json else sys.stdout, flush=True)

    @property
    def loses_its_flash(self) -> bool:
        """A simulated robot's files last only for this command, unless they have a folder."""
        return self.is_simulated and not self.scenario.settings.physics.flash


_Outcome = tuple[dict[str, Any], bool]  # what --json prints, and whether it succeeded


def _check(context: ActionContext) -> _Outcome:
    from gridvac_hil.commissioning.check import check

    findings = check(context.robot, context.operator, context.show)
    faults = sum(finding.failed for finding in findings)
    robot = "The simulated robot" if context.is_simulated else "The robot"
    if faults:
        context.show(f"{robot} has {faults} fault{'s' * (faults > 1)}. Mend, and check again.")
    else:
        context.show(f"{robot} passed. Next: gridvac robot calibrate")
    return {"passed": not faults, "findings": [asdict(each) for each in findings]}, not faults


def _calibrate(context: ActionContext) -> _Outcome:
    from gridvac_hil.commissioning.calibrate import calibrate

    measures = calibrate(context.robot, context.operator)
    context.show(f"Measured {measures}.")
    if context.loses_its_flash:
        context.show(f"The simulated robot forgets this now. To keep it, add {_KEEP_FLASH_OPTION}.")
    else:
        context.show("It is stored on the board, where a power cut or a new flash leaves it.")
    return measures.model_dump() | {"stored": not context.loses_its_flash}, True


def _run_job(context: ActionContext) -> _Outcome:
    from gridvac_hil.commissioning.jobs import follow, start

    robot = context.robot
    status = start(
        robot, context.action, _clean_arguments(context) if context.action == "clean" else {}
    )
    if status.is_busy and not (context.is_simulated or context.wait):
        context.show(f"{status.headline} You can unplug the cable.")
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
    context.show(status.headline)
    return status.model_dump(), succeeded


def _clean_arguments(context: ActionContext) -> dict[str, object]:
    from gridvac.config.limits import MAX_COUNT
    from gridvac.grid.random_streams import stream
    from gridvac.grid.simulation import check_agent_options
    from gridvac.targets.agents import find_agent

    settings = context.scenario.settings
    arguments: dict[str, object] = {
        "seed": stream(context.seed, "agent 0").randrange(MAX_COUNT),
        "options": settings.agent.model_dump(exclude_none=True),
    }
    if settings.run.steps is not None:
        arguments["steps"] = settings.run.steps
    agent = find_agent(settings.run.agent)
    if not agent.built_in:
        raise InputError("run.agent must be built in; put your own on the robot with gridvac flash")
    if context.is_simulated or "run.agent" in context.scenario.overridden:
        check_agent_options(context.scenario, [agent])
        arguments["agent"] = agent.name
    return arguments


def _stop(context: ActionContext) -> _Outcome:
    status = context.robot.do("stop")
    context.show(status.headline)
    return status.model_dump(), True


def _status(context: ActionContext) -> _Outcome:
    status = context.robot.wake()
    context.show(status)
    return status.model_dump(), True


def _log(context: ActionContext) -> _Outcome:
    from gridvac_fw.agents import BUILT_IN
    from gridvac_hil.commissioning.log import fetch, save

    assert context.out is not None
    if_empty = (
        f"give clean and log the same {_KEEP_FLASH_OPTION}"
        if context.loses_its_flash
        else "it has not cleaned yet"
    )
    run, notes = fetch(context.robot, if_empty)
    save(run, context.out)
    agent, steps = run.header.agents[0], len(run.steps)
    for note in notes:
        context.show(note)
    replay = f"gridvac replay {context.out}" + ("" if agent in BUILT_IN else " --agent FILE.py")
    context.show(f"Wrote {steps:,} steps of {agent}. To replay them: {replay}")
    return {"out": str(context.out), "agent": agent, "steps": steps, "notes": notes}, True


ACTIONS = {
    "check": _check,
    "calibrate": _calibrate,
    "clean": _run_job,
    "dock": _run_job,
    "stop": _stop,
    "status": _status,
    "log": _log,
}
