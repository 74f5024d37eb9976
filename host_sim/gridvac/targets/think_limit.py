"""Holds users' agents to run.think_s.

A decision only counts itself, which costs next to nothing. One thread watches the counts, and
raises an exception in a run whose count has stood still for too long.
"""

import ctypes
import linecache
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

from gridvac.targets.agents import AgentSource
from gridvac.targets.limited_call import LimitedCall, OutOfTimeError, Overtime, Thinking
from gridvac.targets.target import Act
from gridvac_fw.agent import Agent, Percept

_POLL_S = 0.05
_LONGEST_POLL_S = 1  # more than this passes only while the whole process is suspended
_MIN_START_S = 5  # an agent may import a large library, however short its decisions must be
_DEBUGGERS = ("bdb", "pydevd")
_WAKE = getattr(signal, "SIGURG", None)  # ends a sleep or a read, and is harmless if it comes late

_limits: set["ThinkLimit"] = set()
_watcher = threading.Thread()


def start_limit_s(think_s: float) -> float:
    """How long an agent may take to load and start."""
    return max(3 * think_s, _MIN_START_S)


def overtime_message(limit_s: float) -> str:
    return f"it took longer than {limit_s:g} s; if it needs longer, raise run.think_s"


class ThinkLimit:
    """For the agents of one run, which take turns in one thread, until `stack` closes."""

    def __init__(self, think_s: float | None, stack: ExitStack) -> None:
        self._think_s, self._stack = think_s, stack
        self._thinking = Thinking()
        self._seen_calls = 0
        self._waited_s = 0.0
        self._thread = threading.get_ident()

    def started(self, source: AgentSource, start: Callable[[], Agent]) -> Agent:
        """The agent that `start` makes, within its limit."""
        if source.built_in or self._think_s is None:
            return start()
        if self not in _limits:
            self._stack.enter_context(self._watching())
        limited: Callable[[None], Agent] = LimitedCall(
            lambda _: start(), source, start_limit_s(self._think_s), self._thinking
        )
        try:
            return limited(None)
        except OutOfTimeError as error:
            raise OutOfTimeError(f"{source.name} could not start: {error}") from None

    def act_of(self, source: AgentSource, agent: Agent) -> Act:
        """For an agent from `started`."""
        if source.built_in or self._think_s is None:
            return agent.act
        return LimitedCall(agent.act, source, self._think_s, self._thinking)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        global _watcher
        _limits.add(self)
        if not _watcher.is_alive():
            _watcher = threading.Thread(target=_watch, name="gridvac think limit", daemon=True)
            _watcher.start()
        before = None
        if _WAKE and threading.current_thread() is threading.main_thread():
            before = signal.signal(_WAKE, self._wake)
        try:
            yield
        finally:
            _limits.discard(self)
            if _WAKE and before is not None:
                signal.signal(_WAKE, before)

    def check(self, passed_s: float) -> None:
        """Called by the watcher."""
        thinking = self._thinking
        inside, calls = thinking.inside, thinking.calls
        if inside is None or calls != self._seen_calls:
            self._seen_calls, self._waited_s = calls, 0
            return
        self._waited_s += passed_s
        if self._waited_s < inside.limit_s:
            return
        stack = list(traceback.walk_stack(sys._current_frames()[self._thread]))
        if any(_module(frame).startswith(_DEBUGGERS) for frame, _ in stack):
            self._waited_s = 0
            return
        message = thinking.overran or overtime_message(inside.limit_s) + _users_line(stack, inside)
        if thinking.inside is None or thinking.calls != calls:
            return
        thinking.overran = message
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._thread), ctypes.py_object(Overtime)
        )
        if _WAKE and self._thread == threading.main_thread().ident:
            signal.pthread_kill(self._thread, _WAKE)

    def _wake(self, *_: object) -> None:
        if self._thinking.overran and self._thinking.inside:
            raise Overtime


class LimitedAgent(Agent):
    """For a robot's firmware, which takes a whole agent."""

    def __init__(self, agent: Agent, act: Act) -> None:
        self._agent, self._act = agent, act

    def act(self, percept: Percept) -> int:
        return self._act(percept)

    @property
    def is_lost(self) -> bool:  # type: ignore[override]
        return self._agent.is_lost

    @property
    def follows_edges(self) -> bool:  # type: ignore[override]
        return self._agent.follows_edges


def _watch() -> None:
    while True:
        before_s = time.monotonic()
        time.sleep(_POLL_S)
        passed_s = min(time.monotonic() - before_s, _LONGEST_POLL_S)
        with suppress(MemoryError, KeyError):  # an agent took it all, or its thread just ended
            for limit in list(_limits):
                limit.check(passed_s)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _users_line(stack: list[tuple[FrameType, int]], call: LimitedCall) -> str:
    """The innermost line of the agent's own file. The stack starts with the innermost frame."""
    places = []
    for frame, line in stack:
        if frame.f_code is call.caller:
            break
        if not _module(frame).startswith(("gridvac.", "gridvac_fw.", "contextlib")):
            places.append((frame.f_code.co_filename, line or frame.f_code.co_firstlineno))
    if not places:
        return ""
    own_file = str(call.source.file) if call.source.file else places[-1][0]
    return quoted_line(*next((each for each in places if each[0] == own_file), places[0]))


def quoted_line(file: str, line: int) -> str:
    """To go at the end of an error."""
    return f"\n  {file}, line {line}: {linecache.getline(file, line).strip()}".removesuffix(": ")
