"""The worlds that the page may ask for. A request chooses among names; it never gives a path."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BaseModel, Field

from gridvac.config.limits import MAX_ROBOTS, MAX_SIDE_CELLS
from gridvac.config.scenario import (
    Scenario,
    built_in_scenarios,
    dotted,
    load_scenario,
    read_values,
    scenario_of,
)
from gridvac.config.settings import MapKind, MapSettings, Settings
from gridvac.errors import unknown
from gridvac.maps import IMAGE_SUFFIXES, ROS_SUFFIXES, floor_plan
from gridvac.targets.agents import AgentSource, find_agent
from gridvac_fw.agents import BUILT_IN

# The start-up settings that still apply when the page chooses another scenario.
_FOR_EVERY_SCENARIO = ("agent.", "link.", "target.", "physics.", "run.think_s")
# The form's numbers, and the setting that each one changes.
_NUMBERS = {
    "steps": "run.steps",
    "walls": "map.walls",
    "dirt_rate": "dirt.rate",
    "missed_wall": "sensors.missed_wall",
    "wrong_dirt": "sensors.wrong_dirt",
    "beacon_sigma": "sensors.beacon_sigma",
}
MAX_SEED = 2**53 - 1  # the page's numbers are exact up to here
_Row = Annotated[str, Field(max_length=MAX_SIDE_CELLS)]


class Drawing(BaseModel, extra="forbid"):
    rows: list[_Row] = Field(max_length=MAX_SIDE_CELLS)
    starts: list[tuple[int, int]] = Field([], max_length=MAX_ROBOTS)
    dock: tuple[int, int] | None = None
    painted: bool = False  # then its dirt, starts and dock are all that there are

    def overrides(self, own: Settings) -> dict[str, object]:
        given = _without_places(own) | {"map.rows": self.rows}
        if self.painted:
            # Kept with the map, so that they go when the scenario is given another.
            given |= {"map.starts": self.starts or None, "map.dock": self.dock, "dirt.cells": []}
            given |= {"robot.start": None} | ({} if self.dock else {"dock.at": None})
            if own.dirt.placement == "every":
                given["dirt.placement"] = "chance"
        return given


class WorldRequest(BaseModel, extra="forbid"):
    """What the page's form sends. Ranges are checked when it becomes settings."""

    scenario: str
    agents: list[str] = Field(min_length=1, max_length=MAX_ROBOTS)
    seed: int = Field(0, ge=-MAX_SEED, le=MAX_SEED)
    kind: MapKind | None = None
    size: tuple[int, int] | None = None
    drawing: Drawing | None = None
    steps: int | None = None
    walls: float | None = None
    dirt_rate: float | None = None
    missed_wall: float | None = None
    wrong_dirt: float | None = None
    beacon_sigma: float | None = None

    def overrides(self, own: Settings) -> dict[str, object]:
        """What it changes in the scenario's `own` settings."""
        values = {key: getattr(self, name) for name, key in _NUMBERS.items()}
        values |= {"map.kind": self.kind, "map.size": self.size}
        given: dict[str, object] = {k: value for k, value in values.items() if value is not None}
        if self.kind or self.size or self.walls:
            given |= _without_places(own)
        return given | (self.drawing.overrides(own) if self.drawing else {})


def _without_places(own: Settings) -> dict[str, object]:
    """Coordinates belong to the scenario's own map, and the form has no field for them."""
    values: dict[str, object] = {}
    if isinstance(own.robot.start, tuple):
        values["robot.start"] = None
    if isinstance(own.dock.at, tuple):
        values["dock.at"] = "random"
    if own.dirt.cells:
        values["dirt.cells"] = None
    return values


def _marks_dirt(settings: MapSettings) -> bool:
    """Only a text map can, and `dirt.rate` then has no effect."""
    if settings.file is None and settings.rows is None:
        return False
    is_image = (settings.file or "").lower().endswith(ROS_SUFFIXES + IMAGE_SUFFIXES)
    return not is_image and bool(floor_plan(settings, Random(0)).dirt)


def _for_the_form(settings: Settings) -> dict[str, Any]:
    values = dotted(settings.model_dump())
    if settings.dirt.cells is not None:
        values["dirt.rate"] = None
    return {field: values[key] for field, key in _NUMBERS.items()} | {
        "is_generated": settings.map.file is None and settings.map.rows is None,
        "marks_dirt": _marks_dirt(settings.map),
    }


class ChosenWorld(NamedTuple):
    """All that makes a run, in the order that `simulation_of` takes it."""

    scenario: Scenario
    agents: list[AgentSource]
    seed: int
    board: str | None


@dataclass(frozen=True)
class _OfferedScenario:
    load: Callable[..., Scenario]  # takes overrides
    board: str | None
    described: dict[str, Any]


class Worlds:
    """The scenarios and agents on offer. The constructor checks what was given at start-up."""

    def __init__(
        self, first: str, settings: Mapping[str, object], agents: Sequence[str], board: str | None
    ) -> None:
        given = dotted(settings)
        self._shared = {k: value for k, value in given.items() if k.startswith(_FOR_EVERY_SCENARIO)}
        self.board = board
        self.first = load_scenario(first, given)
        self.agents = {name: AgentSource(name) for name in BUILT_IN}
        self._first_agents = [self._offer_agent(agent) for agent in agents]
        files = {name: (path, self._shared) for name, path in built_in_scenarios().items()}
        files[self.first.name] = (self.first.file, given)
        self._scenarios: dict[str, _OfferedScenario] = {}
        for name, (path, overrides) in files.items():
            description = str(read_values(path).get("description", ""))
            self._offer(name, partial(load_scenario, path, overrides), board, description)

    def offer(self) -> dict[str, Any]:
        own_agent = self._scenarios[self.first.name].described["agent"]
        return {
            "scenario": self.first.name,
            "scenarios": {name: offered.described for name, offered in self._scenarios.items()},
            "kinds": get_args(MapKind),
            "agents": list(self.agents),
            "users_agents": [name for name, agent in self.agents.items() if agent.file],
            "agents_at_start": self._first_agents or [own_agent],
            "is_crew_given": bool(self._first_agents),
        }

    def add(
        self, name: str, values: Mapping[str, object], board: str | None, description: str
    ) -> None:
        """Offers the settings of a file that the page opened. They must name no other file."""
        shared = {k: v for k, v in self._shared.items() if board or not k.startswith("physics.")}
        self._offer(name, partial(scenario_of, Path(name), values, shared), board, description)

    def remove(self, name: str) -> None:
        self._scenarios.pop(name, None)

    def resolve(self, request: WorldRequest) -> ChosenWorld:
        if (offered := self._scenarios.get(request.scenario)) is None:
            raise unknown("scenario", request.scenario, self._scenarios)
        for name in request.agents:
            if name not in self.agents:
                raise unknown("agent", name, self.agents)
        own = offered.load().settings
        offered.described.update(_for_the_form(own))  # its file may have been edited
        scenario = offered.load(request.overrides(own))
        agents = [self.agents[name] for name in request.agents]
        return ChosenWorld(scenario, agents, request.seed, offered.board)

    def _offer_agent(self, agent: str) -> str:
        source = find_agent(agent)
        if self.agents.get(source.name, source) != source:  # another folder's, of the same name
            source = replace(source, name=agent)
        self.agents[source.name] = source
        return source.name

    def _offer(
        self, name: str, load: Callable[..., Scenario], board: str | None, description: str
    ) -> None:
        settings = load().settings
        described = _for_the_form(settings) | {
            "description": description,
            "agent": self._offer_agent(settings.run.agent),
            "has_board": board is not None,
            "most_robots": 1 if board else MAX_ROBOTS,
        }
        self._scenarios[name] = _OfferedScenario(load, board, described)
