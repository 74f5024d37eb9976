"""Recovers beliefs, which records do not hold, by feeding the percepts to fresh agents."""

import io
import json
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stdout,
)
from typing import Any

import numpy as np

from gridvac.errors import GridvacError
from gridvac.targets.agents import AgentSource
from gridvac.targets.target import Target
from gridvac.traces.records import Header, Step
from gridvac.traces.replay import briefed_agents
from gridvac.viewer.beliefs import Beliefs
from gridvac.viewer.feed import Send
from gridvac_fw.agent import ACTION_NAMES


class Replayer:
    """It gives up at the first action that differs from the record."""

    def __init__(
        self, agents: Sequence[AgentSource], target: Target, send: Send, is_beside_a_run: bool
    ) -> None:
        self._known, self._target, self._send = {each.name: each for each in agents}, target, send
        self._stack = ExitStack()
        self._beliefs: Beliefs | None = None
        self._apart: Callable[[], AbstractContextManager[None]] = nullcontext
        if is_beside_a_run and not all(agent.built_in for agent in agents):
            self._apart = _OwnGlobals().in_use

    def start(self, header: Header) -> "Replayer":
        self._header = header
        if missing := [name for name in header.agents if name not in self._known]:
            self._give_up(f"To see what {missing[0]} believes, name its file with --agent.")
        elif not all(self._known[name].is_function for name in header.agents):
            try:
                self._brief(header)
            except GridvacError as error:
                self._give_up(f"No beliefs: {error}")
        return self

    def after(self, step: Step) -> dict[str, Any] | None:
        if self._beliefs is None:
            return None
        try:
            if step.briefing:
                self._brief(self._header.model_copy(update={"briefings": [step.briefing]}))
            with self._apart():
                action = self._session.agents[step.robot](step.percept.percept())
                if ACTION_NAMES[action] == step.action:
                    return self._beliefs.after(step)
            reason = "the agent now acts otherwise than in the record"
        except GridvacError as error:
            reason = str(error)
        self._give_up(f"No beliefs from step {step.t:,} on: {reason}")
        return None

    def last_places(self) -> list[tuple[float, float] | None]:
        return self._beliefs.last_places() if self._beliefs else []

    def close(self) -> None:
        self._beliefs = None
        with self._apart():
            self._stack.close()

    def _brief(self, header: Header) -> None:
        self.close()
        agents = [self._known[name] for name in header.agents]
        with self._apart():
            opened = self._target.open(*briefed_agents(header, agents, {}), header.seed)
            self._session = self._stack.enter_context(opened)
        self._beliefs = Beliefs(header, self._session.ask_belief)

    def _give_up(self, note: str) -> None:
        self.close()
        self._send(json.dumps({"note": note}))


class _OwnGlobals:
    """Keeps a second copy of an agent from taking the first's random numbers, or printing again."""

    def __init__(self) -> None:
        self._unused = random.getstate(), np.random.get_state()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._swap()
        try:
            with redirect_stdout(io.StringIO()):
                yield
        finally:
            self._swap()

    def _swap(self) -> None:
        python_state, numpy_state = self._unused
        self._unused = random.getstate(), np.random.get_state()
        random.setstate(python_state)
        np.random.set_state(numpy_state)
