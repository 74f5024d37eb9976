"""`gridvac replay`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from gridvac_cli import options


def replay_command(
    trace: Annotated[Path, Argument(help="A file from gridvac run --trace.")],
    agent: options.Agents = None,
    target: options.Target = "host",
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Feed a trace's percepts to an agent; name the first step that differs."""
    from gridvac.targets.find import find_target
    from gridvac.traces.replay import replay

    with redirect_stdout(sys.stderr):  # a user's agent may print
        outcome = replay(trace, agent or [], find_target(target), options.overrides(assignments))
    step = outcome.recorded
    if as_json:
        difference = step and {
            "t": step.t,
            "robot": step.robot,
            "percept": step.percept.model_dump(),
            "recorded": step.action,
            "answered": outcome.answered,
        }
        print(json.dumps({"same": not step, "matched": outcome.matched, "difference": difference}))
    elif step:
        print(
            f"Step {step.t} differs: robot {step.robot} sensed {step.percept}.\n"
            f"The trace has {step.action}, and the agent on {target} answered {outcome.answered}."
        )
    else:
        print(f"All {outcome.matched:,} actions are the same on {target}.")
    if step:
        raise Exit(1)
