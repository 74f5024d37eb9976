"""Feeds a trace's percepts to agents, and finds the first action that differs."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gridvac.config.files import naming
from gridvac.config.scenario import dotted
from gridvac.config.settings import Settings, validated
from gridvac.errors import AgentError, InputError, TargetError
from gridvac.targets.agents import AgentLike, AgentSource, find_agent
from gridvac.targets.target import BriefedAgents, Target, TargetSession
from gridvac.traces.briefing_fields import checked_briefing
from gridvac.traces.records import Header, RunFailure, Step, UnansweredStep
from gridvac.traces.step_error import at_step
from gridvac.traces.trace_file import TraceEnd, read_trace
from gridvac_fw.agent import ACTION_NAMES, Briefing
from gridvac_fw.agents import BUILT_IN

_MAY_CHANGE = ("agent.", "link.", "target.")  # the rest is already in the percepts


@dataclass(frozen=True)
class Replay:
    matched: int  # how many actions were the same
    recorded: Step | UnansweredStep | None = None  # the first that differs
    answered: str | None = None  # what the agent did in its place
    is_complete: bool = False  # the replay reached the run's result
    failure: RunFailure | None = None  # the recorded run's, if the replay got that far

    @property
    def recorded_action(self) -> str | None:
        """None at a step where the recorded run failed."""
        return self.recorded.action if isinstance(self.recorded, Step) else None


def replay(
    path: Path, agents: Sequence[AgentLike], target: Target, overrides: Mapping[str, object]
) -> Replay:
    """An agent that fails raises the error that it would in a run."""
    end = TraceEnd()
    header, steps = read_trace(path, end)
    changes = dotted(overrides)
    for key in changes:
        if not key.startswith(_MAY_CHANGE):
            raise InputError(f"{key} has no effect on a replay; set agent.*, link.* or target.*")
    with naming(path):
        sources = _sources(header, agents)
        briefed_agents(header, sources, {})  # so that the trace is not blamed for a bad override
    matched = 0
    with ExitStack() as stack:

        def brief(header: Header) -> TargetSession:
            stack.close()
            briefed, settings = briefed_agents(header, sources, changes)
            return stack.enter_context(target.open(briefed, settings, header.seed))

        session = brief(header)

        def answer(step: Step | UnansweredStep) -> str:
            percept = step.percept.percept()
            try:
                return ACTION_NAMES[session.agents[step.robot](percept)]
            except (AgentError, TargetError) as error:
                raise at_step(error, sources[step.robot], step.t, percept) from error.__cause__
            except (ArithmeticError, LookupError, ValueError) as error:
                # Fields that are each in range can still be nonsense together.
                cause = AgentError(f"{error!r}; {path} may be damaged")
                raise at_step(cause, sources[step.robot], step.t, percept) from error

        for step in steps:
            if step.briefing:
                with naming(f"{path}: step {step.t}"):
                    if len(sources) > 1:
                        raise InputError("only a lone robot is given a new briefing")
                    checked_briefing(step.briefing)
                session = brief(header.model_copy(update={"briefings": [step.briefing]}))
            if (answered := answer(step)) != step.action:
                return Replay(matched, step, answered)
            matched += 1
        if end.failure and (fatal := end.failure.step):
            return Replay(matched, fatal, answer(fatal), failure=end.failure)
    return Replay(matched, is_complete=end.result is not None, failure=end.failure)


def briefed_agents(
    header: Header, agents: Sequence[AgentSource], changes: dict[str, object]
) -> tuple[BriefedAgents, Settings]:
    """The agents with the header's briefings, and its settings."""
    settings = validated(dotted(header.settings) | changes)
    briefings = [_briefing(fields, settings) for fields in header.briefings]
    return list(zip(agents, briefings, strict=True)), settings


def _sources(header: Header, agents: Sequence[AgentLike]) -> list[AgentSource]:
    if not agents:
        for name in header.agents:
            if name not in BUILT_IN:  # a trace is data: it never chooses code to run
                raise InputError(f"it was made with {name!r}; name that agent with --agent")
        agents = header.agents
    if len(agents) != len(header.agents):
        raise InputError(f"it has {len(header.agents)} robots; give --agent once for each")
    return [find_agent(agent) for agent in agents]


def _briefing(fields: Mapping[str, object], settings: Settings) -> Briefing:
    briefing = checked_briefing(fields)
    briefing.options = settings.agent.model_dump(exclude_none=True)
    return briefing
