"""What a study will run: its file, with the caller's choices laid over it."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import lcm, prod
from numbers import Integral
from pathlib import Path
from typing import Any

from gridvac.api import checked_seed
from gridvac.config.boards import Board, find_board, load_board
from gridvac.config.files import StrPath, naming, user_path
from gridvac.config.scenario import (
    Scenario,
    anchored,
    anchored_agent,
    dotted,
    layered,
    load_scenario,
)
from gridvac.errors import InputError
from gridvac.grid.layout import lay_out
from gridvac.grid.simulation import check_agent_options
from gridvac.studies.entrants import NamedAgents, find_entrants, renamed
from gridvac.studies.file import (
    MAX_RUNS,
    ChartSettings,
    StudySettings,
    built_in_studies,
    find_study,
    read_study,
)
from gridvac.studies.measures import BOARD_MEASURES, main_measures
from gridvac.targets.agents import AgentSource

MAX_ROWS = 1000  # agents × boards × cases
MAX_TOTAL_RUNS = 10_000_000

Vary = Mapping[str, Iterable[object]]
Boards = StrPath | Sequence[StrPath] | None
_Values = dict[str, object]


@dataclass(frozen=True)
class StudyCase:
    label: str
    varied: _Values  # what sets it apart from the other cases
    scenario: Scenario
    board: Board | None = None  # without one, it runs on the grid


@dataclass(frozen=True)
class StudyPlan:
    name: str
    description: str
    agents: dict[str, AgentSource]  # by a name that no other has
    cases: list[StudyCase]
    case_heading: str  # what the cases' labels are; empty if nothing varies
    seeds: range
    measures: list[str]
    charts: list[ChartSettings]
    is_built_in: bool = False
    keep_going: bool = False  # past an agent's errors

    @property
    def pairs(self) -> list[tuple[str, StudyCase]]:
        """A row's agent and case, in the order given."""
        return list(product(self.agents, self.cases))

    @property
    def board_names(self) -> list[str]:
        """Empty for a study on the grid."""
        return list(dict.fromkeys(case.board.name for case in self.cases if case.board))

    @property
    def title(self) -> str:
        """It names a lone board, which the cases' labels do not."""
        boards = self.board_names
        return f"{self.name} with {boards[0]}" if len(boards) == 1 else self.name

    @property
    def limit_name(self) -> str:
        """What cuts a run off."""
        return "time or step limit" if self.board_names else "step limit"

    @property
    def total_runs(self) -> int:
        return len(self.agents) * len(self.cases) * len(self.seeds)


def make_plan(
    source: StrPath,
    agents: NamedAgents = None,
    vary: Vary | None = None,
    settings: Mapping[str, object] | None = None,
    runs: int | None = None,
    seed: int | None = None,
    board: Boards = None,
    keep_going: bool = False,
) -> StudyPlan:
    path = find_study(source)
    description, table = read_study(path)
    fixed = dotted(settings or {})
    named, axes = _what_varies(table, path.parent, vary, fixed)
    if agents is None and table.agents and "run.agent" not in fixed:
        agents = [anchored_agent(agent, path.parent) for agent in table.agents]
    entrants = find_entrants(agents, load_scenario(path, fixed).settings.run.agent, keep_going)
    names, sources = _distinct(name for name, _ in entrants), [each for _, each in entrants]
    boards = _boards(board, table, path)
    rows = len(sources) * max(len(boards), 1) * max(len(named), 1) * prod(map(len, axes.values()))
    has_runs = runs is not None or "runs" in table.model_fields_set
    runs = _checked_size(rows, table.runs_for(bool(boards)) if runs is None else runs)
    first_seed = table.seed if seed is None else checked_seed(seed)

    cases = _cases(path, named, axes, fixed)
    for case in cases:
        check_agent_options(case.scenario, sources)
    headings = ["case", *axes] if named else list(axes)
    if boards:
        cases = _on_boards(cases, boards, is_labelled=bool(headings))
    else:
        with naming(path):
            _check_measured_on_the_grid(table)
        if not has_runs and (exact_runs := _runs_for_every_configuration(cases)):
            runs = _checked_size(rows, exact_runs)
    measures = table.measures or main_measures(cases[0].scenario.settings, bool(boards))
    return StudyPlan(
        name=path.stem,
        description=description,
        agents={name: renamed(each, name) for name, each in zip(names, sources, strict=True)},
        cases=cases,
        case_heading=", ".join(["board", *headings] if len(boards) > 1 else headings),
        seeds=range(first_seed, first_seed + runs),
        measures=measures,
        charts=table.charts or [ChartSettings(y=name) for name in measures[:2]],
        is_built_in=path in built_in_studies().values(),
        keep_going=keep_going,
    )


def plan_of_scenario(scenario: Scenario, agents: dict[str, AgentSource], seeds: range) -> StudyPlan:
    """These agents in one case, with nothing to show."""
    return StudyPlan(scenario.name, "", agents, [StudyCase("", {}, scenario)], "", seeds, [], [])


def shown(value: object) -> str:
    """A setting's value, as it would be typed."""
    if value is None:
        return "none"
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def _what_varies(
    table: StudySettings, folder: Path, vary: Vary | None, fixed: _Values
) -> tuple[list[_Values], dict[str, list[object]]]:
    """The named cases, and the values of each varied setting."""
    if vary:
        named, axes = [], {key: _listed(key, values) for key, values in dotted(vary).items()}
        for key in axes.keys() & fixed.keys():
            raise InputError(f"{key} is both set and varied; remove one")
    else:
        named = [anchored(case, folder) for case in table.cases]
        still_free = layered(table.vary, fixed).keys() - fixed.keys()
        axes = {
            key: [anchored({key: value}, folder)[key] for value in _listed(key, values)]
            for key, values in table.vary.items()
            if key in still_free
        }
    if "run.agent" in set(axes).union(*named):
        raise InputError("run.agent cannot be varied; give several agents instead")
    if {"board", "boards"} & set(axes).union(*named, fixed):
        raise InputError("the board is not a setting; give --board, or study.boards in a file")
    return named, axes


def _boards(given: Boards, table: StudySettings, path: Path) -> list[Board]:
    """The caller's boards, or else the file's, each under a name that no other has."""
    if given is None:
        with naming(path):
            boards = [_robot(name, path.parent) for name in table.boards]
    else:
        several = given if isinstance(given, list | tuple) else [given]
        boards = [_robot(name, Path()) for name in several]
    names = _distinct(board.name for board in boards)
    return [replace(board, name=name) for board, name in zip(boards, names, strict=True)]


def _robot(name: Any, folder: Path) -> Board:
    user_path(name, "a board")
    board = load_board(find_board(name, folder))
    if board.settings.robot is None:
        raise InputError(
            f"the board {board.name} has no robot to simulate; choose one such as pico-create2"
        )
    return board


def _on_boards(cases: list[StudyCase], boards: list[Board], is_labelled: bool) -> list[StudyCase]:
    """Every case on each board. The labels name the board if there are several."""
    if any(case.scenario.settings.physics.flash for case in cases):
        raise InputError("a study's runs would write over each other's physics.flash; remove it")
    if len(boards) == 1:
        return [replace(case, board=boards[0]) for case in cases]
    return [
        replace(
            case, board=board, label=f"{board.name}, {case.label}" if is_labelled else board.name
        )
        for board, case in product(boards, cases)
    ]


def _check_measured_on_the_grid(table: StudySettings) -> None:
    for name in (*table.measures, *(name for each in table.charts for name in (each.y, each.x))):
        if name in BOARD_MEASURES:
            raise InputError(f"{name} is measured only with a board; give --board or study.boards")


def _listed(key: str, values: Any) -> list[object]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{key} must be varied over a list of values, not {values!r}")
    listed = [dotted({key: value}).get(key, value) for value in values]
    if not listed:
        raise InputError(f"{key} is varied over no values; give at least one")
    return listed


def _runs_for_every_configuration(cases: list[StudyCase]) -> int | None:
    """The fewest runs that take each case's configurations equally often, if all have them."""
    counts = []
    for case in cases:
        if case.scenario.settings.dirt.placement == "every":
            with suppress(InputError):  # the trial before the first run reports it, with its case
                counts.append(lay_out(case.scenario.settings, 0, 1).configurations or 1)
    return lcm(*counts) if len(counts) == len(cases) else None


def _checked_size(rows: int, runs: object) -> int:
    if not isinstance(runs, Integral) or not 1 <= int(runs) <= MAX_RUNS:
        raise InputError(f"runs must be a whole number from 1 to {MAX_RUNS}, not {runs!r}")
    if not 1 <= rows <= MAX_ROWS:
        raise InputError(
            f"a study takes 1 to {MAX_ROWS:,} combinations of agent and settings, not {rows:,}"
        )
    if rows * int(runs) > MAX_TOTAL_RUNS:
        raise InputError(
            f"a study takes at most {MAX_TOTAL_RUNS:,} runs in all, not {rows * int(runs):,}; "
            "split it by seed"
        )
    return int(runs)


def _cases(
    path: Path, named: list[_Values], axes: dict[str, list[object]], fixed: _Values
) -> list[StudyCase]:
    """Each named case, crossed with every combination of the varied values."""
    labels, made = [], []
    for case, values in product(named or [{}], product(*axes.values())):
        own = {key: value for key, value in case.items() if key != "name"}
        point = dict(zip(axes, values, strict=True))
        name = case.get("name") or ", ".join(f"{k}={shown(v)}" for k, v in own.items()) or "base"
        labels.append(", ".join(map(shown, [name, *values] if named else values)))
        in_force = layered(own, fixed)
        varied = {key: in_force[key] for key in own if key in in_force} | point
        made.append((varied, load_scenario(path, own, fixed, point)))
    return [StudyCase(label, *rest) for label, rest in zip(_distinct(labels), made, strict=True)]


def _distinct(names: Iterable[str]) -> Sequence[str]:
    """Number the repeats: "a", "a" gives "a", "a (2)"."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] = 1
        numbered.append(name)
    return numbered
