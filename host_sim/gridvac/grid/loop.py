# cython: boundscheck=False, wraparound=False, nonecheck=False, initializedcheck=False
"""The inner loop of a run: sense, decide, act."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gridvac.grid.engine import World
from gridvac.grid.sensors import GridSensors
from gridvac.traces.digest import Digest
from gridvac_fw.agent import Percept

if TYPE_CHECKING:
    from gridvac.grid.real_inputs import RealInputs
    from gridvac.grid.recorder import StepRecorder

_ACTIONS_PER_CALL = 1000


def play_some(
    world: World,
    all_sensors: list[GridSensors],
    agents: list[Callable[[Percept], int]],
    digest: Digest,
    real: "RealInputs | None",
    recorder: "StepRecorder | None",
) -> None:
    """Play a batch of actions. Python handles Ctrl-C and other threads only between batches."""
    for _ in range(_ACTIONS_PER_CALL):
        if world.ended:
            return
        robot = world.robot.number
        sensors = all_sensors[robot]
        percept = sensors.read()
        if real is not None:
            real.merge(percept)
        # Before the agent has the percept, which it might change.
        digest.add_percept(robot, percept)
        if recorder is not None:
            recorder.before(percept)
        action = agents[robot](percept)
        digest.add_action(action)
        world.apply(action)
        if recorder is not None:
            recorder.after(action)
