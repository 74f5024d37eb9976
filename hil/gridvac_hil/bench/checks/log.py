"""The log that a job leaves in flash has every step, and replays with the same actions."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from gridvac.traces.replay import replay
from gridvac.traces.robot_log import logged_run
from gridvac_fw.app.log import LOG_FILE
from gridvac_hil.bench.checks.context import CheckContext
from gridvac_hil.commissioning.log import save

_STEPS = 10  # in a small dirty room, these include a bump and some dirt
_MAX_JOB_S = 120


def check_log(context: CheckContext) -> Iterator[str]:
    with context.simulated_robot() as (robot, client):
        client.do("clean", seed=context.seed)
        status = client.wait(lambda now: now.steps >= _STEPS or not now.is_busy, _MAX_JOB_S)
        client.do("stop")
        # A chip that the simulator stands in for keeps its files here, and a whole one has its own.
        log = bytes(robot.chip.flash.files[LOG_FILE])
        if client.log_from(0):
            log = b""
            while piece := client.log_from(len(log)):
                log += piece
    if status.steps < _STEPS:
        yield f"the job did not last {_STEPS} steps. {status.headline}"
        return
    try:
        run = logged_run(log)
    except ValueError as error:
        yield f"the robot's log is damaged: {error}" if log else "the job left no log"
        return
    if len(run.steps) < status.steps:
        yield f"the robot's log has {len(run.steps)} of the job's {status.steps} steps"
        return
    if not any(step.percept.dirt for step in run.steps):
        yield "the robot drove over dirt, and its log shows that the agent was told of none"
    if not any(step.percept.blocked for step in run.steps):
        yield "the robot's log shows that the agent was told of no bump, in a small room"
    with TemporaryDirectory(prefix="gridvac-") as folder:
        trace = Path(folder, "log.jsonl")
        save(run, trace)
        agent = context.case.agents[0]
        name = f"{agent.file}:{agent.attribute}" if agent.file else agent.name
        replayed = replay(trace, [name], context.target, {})
    if replayed.recorded:
        yield (
            f"the robot's log does not replay: it has {replayed.recorded.action} at step "
            f"{replayed.matched}, where the agent answers {replayed.answered}"
        )
