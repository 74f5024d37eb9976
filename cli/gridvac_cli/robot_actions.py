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
_KEEP = "--set physics.flash=FOLDER"


@dataclass(frozen=True)
class Call:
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
    def forgets(self) -> bool:
        return self.is_simulated and not self.scenario.settings.physics.flash


_Outcome = tuple[dict[str, Any], bool]  # what --json prints, and whether it succeeded


def _check(call: Call) -> _Outcome:
    from gridvac_hil.commissioning.check import check

    findings = check(call.robot, call.operator, call.show)
    faults = sum(finding.failed for finding in findings)
    robot = "The simulated robot" if call.is_simulated else "The robot"
    if faults:
        call.show(f"{robot} has {faults} fault{'s' * (faults > 1)}. Mend, and check again.")
    else:
        call.show(f"{robot} passed. Next: gridvac robot calibrate")
    return {"passed": not faults, "findings": [asdict(each) for each in findings]}, not faults


def _calibrate(call: Call) -> _Outcome:
    from gridvac_hil.commissioning.calibrate import calibrate

    measures = calibrate(call.robot, call.operator)
    call.show(f"Measured {measures}.")
    if call.forgets:
        call.show(f"The simulated robot forgets this now. To keep it, add {_KEEP}.")
    else:
        call.show("It is stored on the board, where a power cut or a new flash leaves it.")
    return measures.model_dump() | {"stored": not call.forgets}, True


def _work(call: Call) -> _Outcome:
    from gridvac_hil.commissioning.jobs import follow, start

    robot = call.robot
    status = start(robot, call.action, _clean_arguments(call) if call.action == "clean" else {})
    if status.is_busy and not (call.is_simulated or call.wait):
        call.show(f"{status.headline} You can unplug the cable.")
        return status.model_dump(), True
    if not call.is_simulated and status.is_busy:
        call.show("Ctrl-C leaves the robot at work; gridvac robot stop stops it.")
    seconds = call.scenario.settings.physics.minutes * 60 if call.is_simulated else _A_DAY_S
    status = follow(robot, seconds, lambda status: call.show(status.headline))
    succeeded = not (status.is_busy or status.message)
    if status.is_busy:
        call.show(f"It has not finished in {seconds / 60:g} minutes.")
        if call.is_simulated:
            status = robot.do("stop")  # which saves its log
    call.show(status.headline)
    return status.model_dump(), succeeded


def _clean_arguments(call: Call) -> dict[str, object]:
    from gridvac.config.limits import MAX_COUNT
    from gridvac.grid.random_streams import stream
    from gridvac.grid.simulation import check_agent_options
    from gridvac.targets.agents import find_agent

    settings = call.scenario.settings
    arguments: dict[str, object] = {
        "seed": stream(call.seed, "agent 0").randrange(MAX_COUNT),
        "options": settings.agent.model_dump(exclude_none=True),
    }
    if settings.run.steps is not None:
        arguments["steps"] = settings.run.steps
    agent = find_agent(settings.run.agent)
    if not agent.built_in:
        raise InputError("run.agent must be built in; put your own on the robot with gridvac flash")
    if call.is_simulated or "run.agent" in call.scenario.overridden:
        check_agent_options(call.scenario, [agent])
        arguments["agent"] = agent.name
    return arguments


def _stop(call: Call) -> _Outcome:
    status = call.robot.do("stop")
    call.show(status.headline)
    return status.model_dump(), True


def _status(call: Call) -> _Outcome:
    status = call.robot.wake()
    call.show(status)
    return status.model_dump(), True


def _log(call: Call) -> _Outcome:
    from gridvac_fw.agents import BUILT_IN
    from gridvac_hil.commissioning.log import fetch, save

    assert call.out is not None
    if_empty = f"give clean and log the same {_KEEP}" if call.forgets else "it has not cleaned yet"
    run, notes = fetch(call.robot, if_empty)
    save(run, call.out)
    agent, steps = run.header.agents[0], len(run.steps)
    for note in notes:
        call.show(note)
    replay = f"gridvac replay {call.out}" + ("" if agent in BUILT_IN else " --agent FILE.py")
    call.show(f"Wrote {steps:,} steps of {agent}. To replay them: {replay}")
    return {"out": str(call.out), "agent": agent, "steps": steps, "notes": notes}, True


ACTIONS = {
    "check": _check,
    "calibrate": _calibrate,
    "clean": _work,
    "dock": _work,
    "stop": _stop,
    "status": _status,
    "log": _log,
}
