"""Agents that run at the far end of a link."""

import inspect
import json
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from gridvac.agents import AgentSource, unsuitable
from gridvac.errors import AgentError, TargetError
from gridvac.settings import LinkSettings
from gridvac.targets import Crew, Session
from gridvac.world.chance import stream
from gridvac_fw.agent import STOP, Briefing, Percept
from gridvac_fw.link import messages
from gridvac_hil.blame import explain_fault
from gridvac_hil.link import Link, printable
from gridvac_hil.noise import Noise

_GOODBYE_S = 0.3


def class_file(source: AgentSource) -> Path:
    """The file that holds a user's agent, which must be one that MicroPython can run."""
    if source.is_function:
        raise AgentError(
            f"{source.name} is a plain function, and runs on the host only; "
            "for MicroPython, write a class with the firmware's Agent interface"
        )
    try:
        return source.file or Path(inspect.getfile(source.given))  # type: ignore[arg-type]
    except (OSError, TypeError):
        raise AgentError(f"save {source.name} in a .py file to run it on MicroPython") from None


@contextmanager
def remote_session(
    link: Link, crew: Crew, names: Sequence[str], settings: LinkSettings, seed: int
) -> Iterator[Session]:
    """`names` are what the far end calls the crew's agents."""
    firmware_hash = _greet(link)
    try:
        # Noise starts after the greeting, which is what turns the board's Ctrl-C off.
        if settings.corrupt or settings.drop:
            link.wire.noise = Noise(settings.corrupt, settings.drop, stream(seed, "link"))
        elif not all(source.built_in for source, _ in crew):
            link.on_text = partial(print, file=sys.stderr)  # the user's own print() calls
        for (source, briefing), name in zip(crew, names, strict=True):
            try:
                _ask(link, source, messages.BRIEF, _briefing_message(name, briefing))
            except _Fault as fault:
                raise AgentError(f"{source.name} could not start: {fault}") from None
        yield Session(
            [partial(_act, link, source, robot) for robot, (source, _) in enumerate(crew)],
            partial(_report, link, firmware_hash),
        )
    finally:
        link.wire.noise, link.timeout_s = None, _GOODBYE_S
        with suppress(TargetError):
            link.request(messages.BYE)


class _Fault(AgentError):
    """A user's agent raised an exception on the board."""


def _greet(link: Link) -> bytes:
    _, hello = link.request(messages.HELLO)
    version = hello[0] if hello else 0
    if version != messages.PROTOCOL_VERSION:
        raise TargetError(
            f"the board speaks protocol version {version} and this gridvac speaks "
            f"{messages.PROTOCOL_VERSION}; put this gridvac's firmware on the board"
        )
    firmware_hash: bytes = _unpack(messages.HELLO_FORMAT, hello)[2]
    return firmware_hash


def _briefing_message(name: str, briefing: Briefing) -> bytes:
    defaults = vars(Briefing())
    fields = {key: value for key, value in vars(briefing).items() if value != defaults[key]}
    return json.dumps([name, fields], separators=(",", ":")).encode()


def _act(link: Link, source: AgentSource, robot: int, percept: Percept) -> int:
    answer = _ask(link, source, messages.STEP, messages.pack_percept(robot, percept))
    if len(answer) != 1 or answer[0] > STOP:
        raise TargetError(f"the board answered {answer!r}, which is no action; flash it again")
    return answer[0]


def _ask(link: Link, source: AgentSource, kind: int, payload: bytes) -> bytes:
    outcome, answer = link.request(kind, payload)
    if outcome == messages.OK:
        return answer
    text = "\n  ".join(printable(line) for line in answer.splitlines())
    if outcome == messages.UNSUITABLE:
        raise unsuitable(source, text)
    if "MemoryError" in text:
        text += " (on the micropython target, raise target.heap_kb)"
    if source.built_in:
        raise TargetError(f"the firmware failed:\n  {text}")
    raise _Fault(explain_fault(text, class_file(source), source.attribute))


def _report(link: Link, firmware_hash: bytes) -> dict[str, Any]:
    _, answer = link.request(messages.REPORT)
    agent_bytes, think_us_max, out_of_memory = _unpack(messages.REPORT_FORMAT, answer)
    counts = {"round_trips": link.round_trips, "retries": link.retries, "bytes": link.wire.bytes}
    return {
        "link": counts,
        "firmware": firmware_hash.hex(),
        "agent_bytes": agent_bytes,
        "think_us_max": think_us_max,
        "out_of_memory": bool(out_of_memory),
    }


def _unpack(layout: str, answer: bytes) -> tuple[Any, ...]:
    if len(answer) != struct.calcsize(layout):
        raise TargetError(f"the board gave a malformed answer, {answer[:80]!r}; flash it again")
    return struct.unpack(layout, answer)
