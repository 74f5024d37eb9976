"""Cases for the agents that a user flashed, so that one that crashes fails the built-in suite."""

from collections.abc import Sequence
from pathlib import Path

from gridvac.config.scenario import load_scenario
from gridvac.config.settings import Settings
from gridvac.targets.agents import AgentSource
from gridvac_hil.bench.file import Expectations
from gridvac_hil.bench.loaded_case import LoadedCase

_SCENARIOS = ("home", "room")  # contact sensing with a dock, and sensing all round
_SMALL = {"map.size": 10, "run.steps": 300}
_NO_EXCEPTION = Expectations(same_digest=False)  # the host does not have the agent's source


def flashed_agent_cases(names: Sequence[str], settings: Settings) -> list[LoadedCase]:
    """`names` are as the board imports them: gridvac_fw.user.MODULE:CLASS."""
    cases = []
    for name in names:
        module, _, attribute = name.rpartition(".")[2].partition(":")
        agent = AgentSource(f"{module}.py:{attribute}", Path("<board>", f"{module}.py"), attribute)
        for scenario in _SCENARIOS:
            loaded = load_scenario(scenario, _SMALL, {"link.timeout_s": settings.link.timeout_s})
            cases.append(
                LoadedCase(f"{agent.name} in {scenario}", loaded, [agent], [0], _NO_EXCEPTION)
            )
    return cases
