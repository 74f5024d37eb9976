"""Where the walls, the robots, the dock and the dirt are when a run starts."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from gridvac.config.settings import DirtSettings, Settings
from gridvac.errors import InputError
from gridvac.grid.configurations import Configurations, check_enumerable
from gridvac.grid.random_streams import stream
from gridvac.maps import floor_plan
from gridvac.maps.generate import exact_share
from gridvac.maps.plan import FloorPlan, Mask, Place, places_in


@dataclass(frozen=True)
class Layout:
    plan: FloorPlan
    reachable: Mask
    starts: list[Place]
    dock: Place | None
    dirt: dict[Place, int]
    configurations: int | None = None  # how many the seeds go through, if they number them


def lay_out(settings: Settings, seed: int, robots: int) -> Layout:
    plan = floor_plan(settings.map, stream(seed, "map"))
    for key in ("keep_out", "rooms"):
        for left, top, right, bottom in getattr(settings.robot, key):
            if left > right or top > bottom:
                raise InputError(f"robot.{key} must give each area's top left cell first")
    if settings.robot.keep_out:  # a robot's body blocks a move into one, just as a wall does
        plan = replace(plan, floor=plan.floor.copy())
        for left, top, right, bottom in settings.robot.keep_out:
            plan.floor[top : bottom + 1, left : right + 1] = False
        if not plan.floor.any():
            raise InputError("robot.keep_out leaves no floor")
    start, dock = settings.robot.start, settings.map.dock or settings.dock.at
    if start == "dock" and dock is None:
        raise InputError("robot.start is dock, but there is no dock; set dock.at as well")
    for key, place in given_places(settings):
        require_floor(key, place, plan.floor, "a wall or off the map")
    marked = list(dict.fromkeys(settings.map.starts or plan.starts))
    starts = [] if start == "random" else marked[:robots]
    if isinstance(start, tuple):
        starts = [start]
    elif start == "dock" and isinstance(dock, tuple):
        starts = [dock]
    given = [*starts, dock] if isinstance(dock, tuple) else starts
    reachable = plan.connected_part(given[0] if given else None)
    for place in given:
        require_floor("the start or dock", place, reachable, "cut off from the first robot")

    cells = int(reachable.sum())
    rng = stream(seed, "places")
    if cells < robots:
        raise InputError(f"{robots} robots do not fit on {cells} cells; raise map.size")
    every = None
    if settings.dirt.placement == "every":
        check_enumerable(settings, plan, cells, robots)
        every = Configurations(places_in(reachable), starts)
        starts = every.starts(seed)
    # Enough random places for every robot and the dock, even if some are given starts.
    shuffled = places_in(reachable, rng.sample(range(cells), min(cells, 2 * robots + 1)))
    if dock == "random" and start != "dock":
        dock = next((place for place in shuffled if place not in starts), shuffled[0])
    spare = [place for place in shuffled if place not in starts]
    spare.sort(key=lambda place: place == dock)  # the dock is the last choice for a start
    starts = [*starts, *spare][:robots]
    if isinstance(dock, str):
        dock = starts[0]
    if every:
        return Layout(plan, reachable, starts, dock, every.dirt(seed), every.count)
    dirt = place_dirt(settings.dirt, plan, reachable, stream(seed, "dirt"))
    return Layout(plan, reachable, starts, dock, dirt)


def given_places(settings: Settings) -> list[tuple[str, Place]]:
    """The cells that the settings give for the dock and then the starts, each with its key."""
    docks = ("map.dock", settings.map.dock) if settings.map.dock else ("dock.at", settings.dock.at)
    marked = [("map.starts", place) for place in settings.map.starts or ()]
    named = [docks, ("robot.start", settings.robot.start), *marked]
    return [(key, place) for key, place in named if isinstance(place, tuple)]


def place_dirt(
    settings: DirtSettings, plan: FloorPlan, reachable: Mask, rng: Random
) -> dict[Place, int]:
    if settings.placement == "every":
        raise InputError("dirt.placement every is only for the grid; remove it, or the board")
    if plan.dirt:
        return {(x, y): units for (x, y), units in plan.dirt.items() if reachable[y, x]}
    cells, rate = int(reachable.sum()), settings.rate
    if settings.cells is not None:
        dirty = settings.cells
        for place in dirty:
            require_floor("dirt.cells", place, reachable, "not floor that the robot can reach")
    elif settings.placement == "chance":
        draws = np.fromiter(iter(rng.random, None), float, cells)  # one for each cell
        dirty = places_in(reachable, draws < rate)
    else:
        wholes = {"share": cells, "inside_share": _cells_inside(plan), "grid_share": reachable.size}
        whole = wholes[settings.placement]
        dirty = places_in(reachable, rng.sample(range(cells), min(exact_share(rate, whole), cells)))
    if settings.cap == 1:
        return dict.fromkeys(dirty, 1)
    return {place: rng.randint(1, settings.cap) for place in sorted(dirty)}


def unreachable_dirt(plan: FloorPlan, placed: dict[Place, int]) -> str | None:
    """A notice of the map's dirt that `place_dirt` left out."""
    lost = [place for place in plan.dirt if place not in placed]
    if not lost:
        return None
    some = f"the dirt in {len(lost):,} of the map's {len(plan.dirt):,} dirty cells"
    return (
        f"{some if placed else 'all of the dirt in the map'} is out of the robot's reach, as at "
        f"{list(lost[0])}, so it is left out of the run and its score"
    )


def _cells_inside(plan: FloorPlan) -> int:
    """The cells within the map's ring of walls, or all of them if it has no such ring."""
    inside = plan.floor[1:-1, 1:-1]
    return inside.size if inside.sum() == plan.floor.sum() else plan.floor.size


def require_floor(name: str, place: Place, floor: Mask, otherwise: str) -> None:
    (x, y), (height, width) = place, floor.shape
    if x >= width or y >= height or not floor[y, x]:
        raise InputError(
            f"{name} [{x}, {y}] is {otherwise}; choose a floor cell of the {width}×{height} map"
        )
