"""The part of the think limit that runs at every decision. It is compiled, so as to cost little."""

import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from gridvac.errors import AgentError
from gridvac.targets.agents import AgentSource


class OutOfTimeError(AgentError):
    """An agent took longer than run.think_s allows."""


class Overtime(BaseException):
    """Raised in the agent's code. It is not an Exception, which an agent might catch."""


class Thinking:
    """What the agents of one run share with the thread that watches them."""

    def __init__(self) -> None:
        self.calls = 0
        self.inside: LimitedCall | None = None
        self.overran = ""  # the message, once an agent has


class LimitedCall:
    """Calls an agent's code, and tells `thinking` when that begins and ends."""

    def __init__(
        self, call: Callable[[Any], Any], source: AgentSource, limit_s: float, thinking: Thinking
    ) -> None:
        self._call, self._thinking = call, thinking
        self.source, self.limit_s = source, limit_s
        self.caller: CodeType | None = None  # on the stack, the agent's frames end at this code

    def __call__(self, given: Any) -> Any:
        thinking = self._thinking
        thinking.calls += 1
        if self.caller is None:
            self.caller = sys._getframe().f_code
        made = None
        try:
            try:
                thinking.inside = self
                made = self._call(given)
            finally:
                thinking.inside = None
        except (Overtime, AgentError):
            if not thinking.overran:
                raise
        if thinking.overran:  # even if the agent caught the exception, and answered
            raise OutOfTimeError(thinking.overran)
        return made
