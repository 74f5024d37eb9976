"""A case whose input has been checked and loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gridvac.config.faults import Fault
from gridvac.config.scenario import Scenario
from gridvac.targets.agents import AgentSource
from gridvac_hil.bench.file import CheckName, Expectations


@dataclass(frozen=True)
class LoadedCase:
    name: str
    scenario: Scenario
    agents: list[AgentSource]
    seeds: list[int]
    expect: Expectations
    input_files: Sequence[Path] = ()
    faults: Sequence[Fault] = ()  # the case's own, which the run must last long enough to meet
    board: Path | None = None  # its board.toml
    roomba_port: str | None = None
    check: CheckName | None = None
