"""`gridvac.run`: one simulation, on the grid or with a board's robot."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from gridvac.config.files import StrPath, user_path
from gridvac.config.outputs import check_outputs
from gridvac.config.scenario import Scenario, load_scenario
from gridvac.errors import GridvacError, InputError
from gridvac.grid.simulation import Simulation, check_agent_options
from gridvac.targets.agents import AgentLike, AgentSource, find_agent
from gridvac.targets.data_files import with_imports_and_data
from gridvac.targets.find import find_target
from gridvac.targets.run_marks import noting_changes
from gridvac.targets.target import Target
from gridvac.traces.head_shading import HeadShading
from gridvac.traces.picture import picture_output, save_picture
from gridvac.traces.records import Observer, RunFailure
from gridvac.traces.result import Result, draw_result
from gridvac.traces.trace_file import TRACE_KIND, TraceWriter

if TYPE_CHECKING:
    from gridvac.config.boards import Board
    from gridvac.physical.simulation import RobotSimulation

Agents = AgentLike | Sequence[AgentLike] | None


def run(
    scenario: StrPath = "home",
    agent: Agents = None,
    *,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    target: str | Target = "host",
    trace: StrPath | None = None,
    picture: StrPath | None = None,
    board: StrPath | None = None,
    verbose: bool = False,
) -> Result:
    """Run one simulation.

    scenario: a built-in name or a TOML file.
    agent: a built-in name, "FILE.py[:NAME]", a function `f(bumpers, dirty)` or
        `program(percept)`, an object with such a `program`, or a class with the firmware's
        interface or an instance of one. A list shares the room among several robots.
    settings: overrides, such as `{"map.size": 10}`.
    target: "host", "micropython", "rp2040", or a serial port or pyserial URL.
    trace, picture: files to write.
    board: a built-in name or a folder. Its robot is simulated physically, through its drivers.
    verbose: whether to print each step.

    Raises `InputError` for bad input or an agent error, and `TargetError` when the link fails.
    """
    loaded = load_scenario(scenario, settings)
    observers: list[Observer] = []
    if verbose:
        from rich.console import Console

        from gridvac.traces.narrator import Narrator

        observers.append(Narrator(Console(highlight=False, markup=False, force_jupyter=False)))
    return run_observed(loaded, agent, seed, target, trace, picture, observers, board)


def run_observed(
    scenario: Scenario,
    agent: Agents,
    seed: int,
    target: str | Target,
    trace: StrPath | None,
    picture: StrPath | None,
    observers: Sequence[Observer] = (),
    board: StrPath | None = None,
) -> Result:
    """`run` for a loaded scenario. The observers are given each step as it happens."""
    sources = find_agents(agent, scenario)
    check_agent_options(scenario, sources)
    simulation = simulation_of(scenario, sources, checked_seed(seed), board)
    found_target = find_target(target)
    trace = None if trace is None else user_path(trace, "trace")
    picture = None if picture is None else user_path(picture, "picture")
    outputs = [(trace, TRACE_KIND)] if trace else []
    outputs += [picture_output(picture)] if picture else []
    if outputs:
        check_outputs(outputs, with_imports_and_data(simulation.input_files()))
    with noting_changes(sources):
        if trace is None:
            result = simulate(simulation, found_target, observers)
        else:
            result = run_traced(simulation, found_target, trace, observers)
    if picture is not None:
        save_picture(draw_result(result), picture)
    return result


def run_traced(
    simulation: "Simulation | RobotSimulation",
    target: Target,
    trace: Path,
    observers: Sequence[Observer] = (),
) -> Result:
    """Runs a simulation and writes its trace, which ends with the result or with the failure."""
    with closing(TraceWriter(trace)) as writer:
        try:
            result = simulate(simulation, target, [writer, *observers])
        except Exception as error:
            message = str(error) if isinstance(error, GridvacError) else repr(error)
            writer.fail(RunFailure(message=message, step=simulation.unanswered))
            raise
        writer.finish(result)
    return result


def simulate(
    simulation: "Simulation | RobotSimulation", target: Target, observers: Sequence[Observer]
) -> Result:
    """Runs it for the views, which also need the floor that a board's cleaning head covered."""
    if isinstance(simulation, Simulation):
        return simulation.run(target, observers)
    world = simulation.robot.world
    shading = HeadShading(world.head.reach, lambda: world.head_mask)
    result = simulation.run(target, [shading, *observers] if observers else [])
    true_path = result._scene.true_path
    assert true_path is not None
    true_path.head_reach, true_path.covered = world.head.reach, world.head_mask
    return result


def simulation_of(
    scenario: Scenario, agents: Sequence[AgentSource], seed: int, board: "StrPath | Board | None"
) -> "Simulation | RobotSimulation":
    if board is not None:
        from gridvac.config.boards import Board, load_board  # late: both are slow to import
        from gridvac.physical.simulation import RobotSimulation

        loaded = board if isinstance(board, Board) else load_board(board)
        return RobotSimulation(scenario, loaded, agents, seed)
    for key in scenario.overridden:
        if key.startswith(("physics.", "run.rooms")):
            raise InputError(f"{key} has no effect on the grid; add a board, such as pico-diy")
    return Simulation(scenario, agents, seed)


def find_agents(agent: Agents, scenario: Scenario) -> list[AgentSource]:
    if isinstance(agent, Sequence) and not isinstance(agent, str):
        return [find_agent(each) for each in agent]
    return [find_agent(scenario.settings.run.agent if agent is None else agent)]


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    return int(seed)
