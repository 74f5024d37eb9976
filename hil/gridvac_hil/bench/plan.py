"""What a bench will run. All the user's input is checked here, before a board is touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gridvac.agents import AgentSource
from gridvac.api import find_agents
from gridvac.errors import InputError, unknown
from gridvac.faults import Fault
from gridvac.files import naming
from gridvac.scenario import Scenario, anchored, anchored_agent, dotted, load_scenario
from gridvac.settings import Settings
from gridvac.simulation import Simulation, check_agent_options
from gridvac.targets import Target, find_target
from gridvac_hil.bench.file import BUILT_IN_SUITE, Case, Expect, read_bench
from gridvac_hil.line_faults import link_faults
from gridvac_hil.link_target import LinkTarget
from gridvac_hil.user_agents import class_file

_DEFAULT_TARGET = "micropython"


@dataclass(frozen=True)
class Trial:
    name: str
    scenario: Scenario
    agents: list[AgentSource]
    seeds: list[int]
    expect: Expect
    input_files: Sequence[Path] = ()
    faults: Sequence[Fault] = ()  # the case's own, which the run must last long enough to meet


@dataclass(frozen=True)
class Choices:
    """From the command line. Each overrides the file."""

    file: Path | None = None
    targets: Sequence[str] = ()
    cases: Sequence[str] = ()
    agent: str | None = None
    seed: int | None = None
    settings: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Plan:
    targets: list[Target]
    trials: list[Trial]
    tries_flashed_agents: bool
    greeting: Settings  # for finding out whether a board is there

    @property
    def input_files(self) -> list[Path]:
        return [file for trial in self.trials for file in trial.input_files]


def plan_bench(choices: Choices) -> Plan:
    path = choices.file or BUILT_IN_SUITE
    bench = read_bench(path)
    names = choices.targets or [entry.name for entry in bench.targets] or [_DEFAULT_TARGET]
    targets = [find_target(name) for name in dict.fromkeys(names)]
    if not bench.cases:
        path = BUILT_IN_SUITE
        bench = read_bench(path)
    cases = {case.name.lower(): case for case in bench.cases}
    wanted = dict.fromkeys(name.strip().lower() for name in choices.cases) or cases
    trials = []
    for name in wanted:
        if name not in cases:
            raise unknown("case", name, cases)
        with naming(f"case {cases[name].name!r}"):
            trials.append(_trial(cases[name], path.parent, choices))
    if any(isinstance(target, LinkTarget) for target in targets):
        for agent in (agent for trial in trials for agent in trial.agents if not agent.built_in):
            class_file(agent)
    elif all(link_faults(trial.scenario.settings) for trial in trials):
        raise InputError(
            "every case faults the link, and the host has none; use --target micropython"
        )
    whole_suite = path == BUILT_IN_SUITE and not (choices.cases or choices.agent)
    return Plan(targets, trials, whole_suite, _greeting(trials[0], choices))


def _greeting(first: Trial, choices: Choices) -> Settings:
    """A case's time to think must not delay the news that a board is mute."""
    settings = first.scenario.settings
    if "link.timeout_s" in dotted(choices.settings or {}):
        return settings
    return settings.model_copy(update={"link": Settings().link})


def _trial(case: Case, folder: Path, choices: Choices) -> Trial:
    own = anchored(dotted(case.settings), folder)
    if case.faults:
        if "faults" in own:
            raise InputError("faults is given twice; remove the one in settings")
        own["faults"] = case.faults
    is_file = Path(case.scenario).suffix or len(Path(case.scenario).parts) > 1
    source = folder / Path(case.scenario).expanduser() if is_file else case.scenario
    given = dotted(choices.settings or {})
    scenario = load_scenario(source, own, given)
    own_faults = scenario.settings.faults
    if "faults" in given:  # in place of the case's own, they would let it pass untried
        own_faults = load_scenario(source, own).settings.faults
        faults = [*own_faults, *scenario.settings.faults]
        scenario = load_scenario(source, own, given, {"faults": faults})
    named = [anchored_agent(agent, folder) for agent in case.agent]
    agents = find_agents(named or choices.agent, scenario)
    seeds = list(dict.fromkeys(case.seeds)) if choices.seed is None else [choices.seed]
    check_agent_options(scenario, agents)
    input_files = Simulation(scenario, agents, seeds[0]).input_files()
    return Trial(case.name, scenario, agents, seeds, case.expect, input_files, own_faults)
