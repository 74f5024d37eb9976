"""Agents that run at the far end of a link."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from gridvac.config.settings import Settings
from gridvac.errors import AgentError, TargetError
from gridvac.printing import printable, say
from gridvac.targets.agents import AgentSource, unsuitable
from gridvac.targets.target import Act, BriefedAgents, TargetSession
from gridvac_fw.agent import STOP, Briefing, Percept
from gridvac_fw.link import messages, percept_codec
from gridvac_hil.link.board_inputs import BoardInputs
from gridvac_hil.link.handshake import greet, say_goodbye, unpack
from gridvac_hil.link.line_faults import FaultyLine, link_faults
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.user_agents import agent_file, explain_agent_error, require_whole_options


@dataclass(frozen=True)
class Connection:
    link: Link
    names: list[str]  # what the far end calls each robot's agent
    reboot: Callable[[], None]


@contextmanager
def remote_session(
    connection: Connection, briefed: BriefedAgents, settings: Settings, seed: int
) -> Iterator[TargetSession]:
    require_whole_options(settings)
    link = connection.link
    firmware_hash = greet(link)
    try:
        agents: list[Act] = [
            partial(_act, link, source, n) for n, (source, _) in enumerate(briefed)
        ]
        # Faults start after the greeting, which is what turns the board's Ctrl-C off.
        if faults := link_faults(settings):
            link.port.faulty_line = FaultyLine(faults, seed, link.port.now_s)
            clock = _FaultClock(link.port.faulty_line, connection.reboot)
            agents = [partial(clock.act, act) for act in agents]
        elif not all(source.built_in for source, _ in briefed):
            link.on_text = partial(say, file=sys.stderr)  # the user's own print() calls
        for (source, briefing), name in zip(briefed, connection.names, strict=True):
            try:
                ask(link, source, messages.BRIEF, _briefing_message(name, briefing))
            except RemoteAgentError as error:
                raise AgentError(f"{source.name} could not start: {error}") from error.__cause__
        read_real_inputs = (
            BoardInputs(link, settings.target.step_ms) if settings.target.real_inputs else None
        )
        ask_belief = partial(_ask_belief, link, briefed)
        yield TargetSession(
            agents, ask_belief, partial(_report, link, firmware_hash), read_real_inputs
        )
    finally:
        say_goodbye(link)


class FirmwareError(TargetError):
    """The firmware raised an exception, and still answers."""


class RemoteAgentError(AgentError):
    """A user's agent raised an exception on the board."""


class RemoteTraceback(Exception):
    """The whole traceback from a board, as the cause of the error that shortens it."""


class _FaultClock:
    """Tells the faulty line when a step begins. Robots share a step, so it goes by `steps_left`."""

    def __init__(self, line: FaultyLine, reboot: Callable[[], None]) -> None:
        self._line = line
        self._reboot = reboot
        self._step = self._steps_left = -1

    def act(self, act: Act, percept: Percept) -> int:
        if percept.steps_left != self._steps_left:
            self._step = self._step + 1
            self._steps_left = percept.steps_left
            if "link.reset" in self._line.begin_step(self._step):
                self._reboot()
        return act(percept)


def _briefing_message(name: str, briefing: Briefing) -> bytes:
    defaults = vars(Briefing())
    fields = {key: value for key, value in vars(briefing).items() if value != defaults[key]}
    return json.dumps([name, fields], separators=(",", ":")).encode()


def _act(link: Link, source: AgentSource, robot: int, percept: Percept) -> int:
    answer = ask(link, source, messages.STEP, percept_codec.pack_percept(robot, percept))
    if len(answer) != 1 or answer[0] > STOP:
        raise TargetError(f"the board answered {answer!r}, which is no action; run gridvac flash")
    return answer[0]


def _ask_belief(link: Link, briefed: BriefedAgents, robot: int, request: bytes) -> bytes:
    return ask(link, briefed[robot][0], messages.BELIEF, bytes((robot,)) + request)


def ask(link: Link, source: AgentSource, kind: int, payload: bytes) -> bytes:
    """Makes a request and returns its answer, or raises what went wrong on the board."""
    outcome, answer = link.request(kind, payload)
    if outcome == messages.UNSUITABLE:
        text = _indented(answer)
        raise TargetError(text) if kind == messages.SIMULATE else unsuitable(source, text)
    if outcome != messages.OK:
        raise_failure(source, answer)
    return answer


def _indented(lines: bytes) -> str:
    return "\n  ".join(printable(line) for line in lines.splitlines())


def raise_failure(source: AgentSource, traceback: bytes) -> NoReturn:
    """Raises the error for a traceback from a board that runs this agent."""
    text = _indented(traceback).replace('.mpy", line', '.py", line')  # the source has the lines
    if "MemoryError" in text:
        text += " (on the micropython target, raise target.heap_kb)"
    if source.built_in:
        raise FirmwareError(f"the firmware failed:\n  {text}")
    explained = explain_agent_error(text, agent_file(source), source.attribute)
    raise RemoteAgentError(explained) from RemoteTraceback(text.replace("\n  ", "\n"))


def link_report(link: Link, firmware_hash: str) -> dict[str, Any]:
    counts = {"round_trips": link.round_trips, "retries": link.retries, "bytes": link.port.bytes}
    return {"link": counts, "firmware": firmware_hash}


def _report(link: Link, firmware_hash: str) -> dict[str, Any]:
    _, answer = link.request(messages.REPORT)
    agent_bytes, think_us_max, out_of_memory = unpack(messages.REPORT_FORMAT, answer)
    return link_report(link, firmware_hash) | {
        "agent_bytes": agent_bytes,
        "think_us_max": think_us_max,
        "out_of_memory": bool(out_of_memory),
    }
