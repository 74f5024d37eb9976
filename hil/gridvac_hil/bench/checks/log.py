"""The log that a job leaves in flash has every step, and replays with the same actions."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from gridvac.physical.robot import SimulatedRobot
from gridvac.traces.replay import replay
from gridvac.traces.robot_log import logged_run
from gridvac.traces.trace_file import save_trace
from gridvac_fw.app.log import LOG_FILE
from gridvac_hil.bench.checks.context import CheckContext

_MAX_JOB_S = 60
_DIRT_UNITS = 3  # a move that ends in a bump reports no dirt, so one unit could go unreported
_STEPS_AFTER = 2  # until the agent has had the percept, and has answered it


def check_log(context: CheckContext) -> Iterator[str]:
    with context.simulated_robot() as (robot, client):
        client.do("clean", seed=context.seed)
        picked_up = _run_until_dirt_and_a_bump(robot)
        last_step = client.status().steps + _STEPS_AFTER
        status = client.wait(lambda now: now.steps >= last_step or not now.is_busy, _MAX_JOB_S)
        client.do("stop")
        # A chip that the simulator stands in for keeps its files here, and a whole one has its own.
        log = bytes(robot.chip.flash.files[LOG_FILE])
        if client.log_from(0):
            log = b""
            while piece := client.log_from(len(log)):
                log += piece
    if status.message:
        yield f"the robot stopped: {status.message}"
        return
    try:
        run = logged_run(log)
    except ValueError as error:
        yield f"the robot's log is damaged: {error}" if log else "the job left no log"
        return
    if len(run.steps) < max(status.steps, 1):
        yield f"the robot's log has {len(run.steps)} of the job's {status.steps} steps"
        return
    should_feel_dirt = picked_up >= _DIRT_UNITS and "dirt_sensor" in context.board.settings.fitted
    if should_feel_dirt and not any(step.percept.dirt for step in run.steps):
        yield "the robot picked up dirt, and its log shows that the agent was told of none"
    with TemporaryDirectory(prefix="gridvac-") as folder:
        trace = Path(folder, "log.jsonl")
        save_trace(trace, run.header, run.steps, run.failure)
        agent = context.case.agents[0]
        name = f"{agent.file}:{agent.attribute}" if agent.file else agent.name
        replayed = replay(trace, [name], context.target, {})
    if replayed.recorded:
        yield f"the robot's log does not replay: the agent differs at step {replayed.matched}"


def _run_until_dirt_and_a_bump(robot: SimulatedRobot) -> int:
    """Gives the log every kind of percept. Returns the units of dirt that were picked up."""
    world = robot.world
    dirt_before, end_ms = world.dirt.left, world.now_ms + _MAX_JOB_S * 1000

    def has_ended() -> bool:
        return robot.state in ("idle", "stopped")

    robot.run_until(lambda: dirt_before - world.dirt.left >= _DIRT_UNITS or has_ended(), end_ms)
    robot.run_until(lambda: any(world.chassis.bumps) or has_ended(), end_ms)
    return dirt_before - world.dirt.left
