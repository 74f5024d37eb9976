"""What a bench will run. All the user's input is checked here, before a board is touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gridvac.api import find_agents, simulation_of
from gridvac.config.boards import Board, load_board
from gridvac.config.files import naming
from gridvac.config.scenario import anchored, anchored_agent, dotted, load_scenario
from gridvac.config.settings import Settings, validated
from gridvac.errors import InputError
from gridvac.grid.simulation import check_agent_options
from gridvac.physical.simulation import GRID_ONLY
from gridvac.targets.data_files import with_imports_and_data
from gridvac.targets.find import find_target
from gridvac.targets.target import Target
from gridvac_hil.bench import wired_roomba
from gridvac_hil.bench.expectations import CHIP_EXPECTATIONS
from gridvac_hil.bench.file import BUILT_IN_SUITE, BenchCase, Expectations, read_bench
from gridvac_hil.bench.firmware_folder import choose_firmware
from gridvac_hil.bench.loaded_case import LoadedCase
from gridvac_hil.bench.selection import board_file_of, cases_for, matching, suits_its_parts
from gridvac_hil.bench.skips import all_skipped, why_skipped
from gridvac_hil.emulators.create2 import NO_BRC_WIRE
from gridvac_hil.link.user_agents import name_on_a_board
from gridvac_hil.targets.board import BoardTarget
from gridvac_hil.targets.link_target import LinkTarget

_DEFAULT_TARGET = "micropython"


@dataclass(frozen=True)
class BenchOptions:
    """From the command line. Each overrides the file."""

    file: Path | None = None
    board: str | None = field(default=None, kw_only=True)
    flash: bool = field(default=False, kw_only=True)
    targets: Sequence[str] = ()
    cases: Sequence[str] = ()
    agent: str | None = None
    seed: int | None = None
    settings: Mapping[str, object] | None = None
    firmware: Path | None = None  # a gridvac_fw folder to test, or its parent


@dataclass(frozen=True)
class BenchPlan:
    targets: list[Target]
    cases: list[LoadedCase]
    tries_flashed_agents: bool
    handshake_settings: Settings  # for finding out whether a board is there
    board: Board | None = None  # from --board
    flashes_first: bool = False

    @property
    def input_files(self) -> list[Path]:
        return with_imports_and_data(file for loaded in self.cases for file in loaded.input_files)


def plan_bench(options: BenchOptions) -> BenchPlan:
    path = options.file or BUILT_IN_SUITE
    bench = read_bench(path)
    names = options.targets or [entry.name for entry in bench.targets] or [_DEFAULT_TARGET]
    targets = [find_target(name) for name in dict.fromkeys(names)]
    if options.firmware:
        choose_firmware(options.firmware, targets)
    if not bench.cases:
        path = BUILT_IN_SUITE
        bench = read_bench(path)
    if options.flash and not any(isinstance(target, BoardTarget) for target in targets):
        raise InputError("--flash needs a board's port as --target; the others install themselves")
    board = None if options.board is None else load_board(options.board)
    cases = matching(options.cases, bench.cases) if options.cases else bench.cases
    if board:
        cases = cases_for(board, cases, path.parent)
    is_mixed = len({bool(case.board or case.roomba_port) for case in bench.cases}) > 1
    loaded_cases = []
    for case in cases:
        with naming(f"case {case.name!r}"):
            own_board = board_file_of(case, path.parent)
            board_file = board.file if board and own_board else own_board
            if suits_its_parts(case, board_file):
                loaded_cases.append(_load_case(case, board_file, path.parent, options, is_mixed))
    if not loaded_cases:
        raise InputError("these cases are for a robot with other parts; see --board and --list")
    if any(isinstance(target, LinkTarget) for target in targets):
        for agent in (
            agent for loaded in loaded_cases for agent in loaded.agents if not agent.built_in
        ):
            name_on_a_board(agent)  # it refuses one that MicroPython cannot load
    elif all(reasons := [why_skipped(loaded, targets[0], None) for loaded in loaded_cases]):
        raise all_skipped(reasons[0])
    whole_suite = path == BUILT_IN_SUITE and not (options.cases or options.agent or board)
    handshake_settings = _handshake_settings(loaded_cases[0], options)
    return BenchPlan(targets, loaded_cases, whole_suite, handshake_settings, board, options.flash)


def _handshake_settings(first: LoadedCase, options: BenchOptions) -> Settings:
    """The first case's, but with the default timeout, so that a silent board is found quickly."""
    settings = first.scenario.settings
    if "link.timeout_s" in dotted(options.settings or {}):
        return settings
    return settings.model_copy(update={"link": Settings().link})


def _load_case(
    case: BenchCase, board: Path | None, folder: Path, options: BenchOptions, is_mixed: bool
) -> LoadedCase:
    """Applies the command line to a case, and loads and checks all that it names.

    In a bench that mixes grid and robot cases, each takes only those of --set that apply to it.
    """
    own = anchored(dotted(case.settings), folder)
    if case.roomba_port:
        own = NO_BRC_WIRE | own
    if case.faults:
        if "faults" in own:
            raise InputError("faults is given twice; remove the one in settings")
        own["faults"] = case.faults
    is_file = Path(case.scenario).suffix or len(Path(case.scenario).parts) > 1
    source = folder / Path(case.scenario).expanduser() if is_file else case.scenario
    given = dotted(options.settings or {})
    if is_mixed:
        validated(given)  # so that a mistake is reported even in one that is left out
        inapplicable = GRID_ONLY if board else "physics."
        given = {key: value for key, value in given.items() if not key.startswith(inapplicable)}
    scenario = load_scenario(source, own, given)
    own_faults = scenario.settings.faults
    if "faults" in given:  # they are added to the case's own, which must still be tried
        own_faults = load_scenario(source, own).settings.faults
        added = scenario.settings.faults
        if is_mixed and board:
            added = [fault for fault in added if fault.kind.startswith("link.")]
        faults = [*own_faults, *added]
        scenario = load_scenario(source, own, given, {"faults": faults})
    named = [anchored_agent(agent, folder) for agent in case.agent]
    agents = find_agents(named or options.agent, scenario)
    seeds = list(dict.fromkeys(case.seeds)) if options.seed is None else [options.seed]
    check_agent_options(scenario, agents)
    files = simulation_of(scenario, agents, seeds[0], board).input_files()
    _check_measured(case.expect, scenario.settings, board is not None)
    if board and case.roomba_port:
        wired_roomba.check(load_board(board), scenario.settings)
    return LoadedCase(
        case.name,
        scenario,
        agents,
        seeds,
        case.expect,
        files,
        own_faults,
        board,
        case.roomba_port,
        case.check,
    )


def _check_measured(expect: Expectations, settings: Settings, has_board: bool) -> None:
    """An expectation of something that the case does not measure could never fail."""
    for keys, is_measured, need in (
        (("min_swept", "message", "max_motors_off_ms", "charging"), has_board, "a board"),
        (("max_from_start_mm",), has_board, "a board"),
        (("min_head_coverage", "min_picked_up", *CHIP_EXPECTATIONS), has_board, "a board"),
        (("max_motors_off_ms", "cleaning_at_fault"), settings.physics.events, "physics.events"),
        (("max_agent_bytes", "max_think_ms"), not has_board, "a case with no board"),
        (("min_presses", "min_strikes"), settings.target.real_inputs, "target.real_inputs"),
    ):
        for key in keys:
            if key in expect.model_fields_set and not is_measured:
                raise InputError(f"expect.{key} needs {need}")
