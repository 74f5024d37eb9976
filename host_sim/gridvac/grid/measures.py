"""How a finished run is judged."""

from typing import Any

import numpy as np

from gridvac.config.settings import Settings
from gridvac.grid.engine import GridRobot, World
from gridvac_fw.agent import ABSENT

# What each action earns where run.score is "points".
_POINTS_FOR_DIRT = 500
_POINTS_FOR_BUMP = -100
_POINTS_FOR_OTHER = -10
_COUNTS = ("energy", "moves", "bumps", "sucks", "cleaned")


def measure(world: World, settings: Settings) -> dict[str, Any]:
    robots, floor = world.robots, world.layout.plan.floor
    totals = {name: sum(getattr(robot, name) for robot in robots) for name in _COUNTS}
    # "mapped" counts the cells that a robot stood on, bumped into, or sensed as a wall.
    touched = world.as_array(world.trail) > 0
    visited = touched & floor
    if settings.sensors.walls == "around":
        ringed = np.pad(visited, 1)
        beside = ringed[:-2, 1:-1] | ringed[2:, 1:-1] | ringed[1:-1, :-2] | ringed[1:-1, 2:]
        touched |= beside & ~floor

    summed = world.summed_steps
    return totals | {
        "ended": world.ended,
        "steps": world.steps,
        "dirt_initial": world.dirt_initial,
        "dirt_left": world.dirt_left,
        "reachable": world.reachable,
        "visited": int(visited.sum()),
        "at_dock": _at_dock(world),
        "score": score(world, settings.run.score),
        "mean_clean": mean_clean(world),
        "dirt_sos": world.dirt_squares,
        "dirt_sos_mean": world.dirt_square_steps / summed if summed else world.dirt_squares,
        "efficiency": totals["cleaned"] / totals["energy"] if totals["energy"] else 0.0,
        "mapped": float(np.mean(touched)),
    }


def score(world: World, kind: str) -> float:
    if kind == "points":
        return sum(_points(robot) for robot in world.robots)
    if kind == "clean_share":
        return 1 - _mean_dirty_cells(world) / world.reachable
    if kind == "energy":
        return sum(robot.energy for robot in world.robots)
    if kind == "dirt_sos":
        return world.dirt_squares
    # What a robot dropped is taken off, or soiling cells to clean them again would pay.
    cleaned = max(sum(robot.cleaned - robot.dropped for robot in world.robots), 0)
    share = cleaned / (cleaned + world.dirt_left) if cleaned + world.dirt_left else 1.0
    return share if kind == "cleaned" else (share + _at_dock(world)) / 2


def mean_clean(world: World) -> float:
    return world.reachable - _mean_dirty_cells(world)


def _at_dock(world: World) -> bool:
    return any(robot.cell == world.dock for robot in world.robots)


def _mean_dirty_cells(world: World) -> float:
    steps = world.summed_steps
    return world.dirty_cell_steps / steps if steps else world.dirty_cells


def measure_robot(world: World, robot: GridRobot) -> dict[str, Any]:
    counts = {name: getattr(robot, name) for name in _COUNTS}
    if robot.battery != ABSENT:
        counts["battery"] = robot.battery
    return counts | {"points": _points(robot), "at": list(world.place_of(robot.cell))}


def _points(robot: GridRobot) -> int:
    others = robot.actions - robot.useful_sucks - robot.bumps
    return (
        _POINTS_FOR_DIRT * (robot.useful_sucks - robot.dropped)
        + _POINTS_FOR_BUMP * robot.bumps
        + _POINTS_FOR_OTHER * others
    )
