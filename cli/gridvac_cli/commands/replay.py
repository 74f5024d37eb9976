"""`gridvac replay`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gridvac.printing import say
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac.traces.replay import Replay


def replay_command(
    trace: Annotated[Path, Argument(help="A file from run --trace or robot log.")],
    agent: options.Agents = None,
    target: options.Target = "host",
    firmware: Annotated[
        Path | None,
        Option(metavar="DIR", help="A gridvac_fw folder for an emulated target to run."),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="An agent.*, link.* or target.* setting."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Feed a trace's percepts to an agent; name the first step that differs."""
    from gridvac.targets.find import find_target
    from gridvac.traces.replay import replay

    found = find_target(target)
    if firmware:
        from gridvac_hil.bench.firmware_folder import choose_firmware

        choose_firmware(firmware, [found])
    with redirect_stdout(sys.stderr):  # a user's agent may print
        outcome = replay(trace, agent or [], found, options.overrides(assignments))
    if as_json:
        print(json.dumps(_facts(outcome)))
    else:
        say(_summary(outcome, target))
    if outcome.recorded:
        raise Exit(1)


def _facts(outcome: "Replay") -> dict[str, object]:
    step = outcome.recorded
    difference = step and {
        "t": step.t,
        "robot": step.robot,
        "percept": step.percept.model_dump(),
        "recorded": outcome.recorded_action,
        "answered": outcome.answered,
    }
    return {
        "same": not step,
        "matched": outcome.matched,
        "difference": difference,
        "complete": outcome.is_complete,
        "failure": outcome.failure and outcome.failure.message,
    }


def _summary(outcome: "Replay", target: str) -> str:
    if outcome.is_complete:
        return f"All {outcome.matched:,} actions are the same on {target}."
    if step := outcome.recorded:
        lines = [
            f"Step {step.t} differs: robot {step.robot} sensed {step.percept}.",
            f"The trace has {outcome.recorded_action or 'no action'}, "
            f"and the agent on {target} answered {outcome.answered}.",
        ]
    else:
        lines = [
            "The trace has no result: it was cut short, or it is a robot's log.",
            f"The {outcome.matched:,} actions that it holds match on {target}.",
        ]
    if outcome.failure:
        lines += f"The recorded run failed: {outcome.failure.message}".splitlines()
    return "\n".join(lines)
