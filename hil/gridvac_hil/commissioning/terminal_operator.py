"""The operator at the terminal."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from gridvac.errors import InputError
from gridvac.printing import say
from gridvac_hil.commissioning.operator import Question, Task
from gridvac_hil.link.robot_client import RobotClient

_ANSWER_TIMEOUT_S = 15 * 60
_HEARTBEAT_S = 0.5
_NOTICE_POLL_S = 0.05
_MAX_LINE_BYTES = 4096


class TerminalOperator:
    """The robot is polled while the person reads. If it were not, its button would start a run."""

    def __init__(self, robot: RobotClient) -> None:
        self._robot = robot
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._reader: Thread | None = None

    def say(self, text: str) -> None:
        say(text, file=sys.stderr)

    def do(self, task: Task, is_noticed: Callable[[], bool] | None = None) -> None:
        then = "If nothing happens, press Enter." if is_noticed else "Then press Enter."
        self._read(f"{task.value} {then}", is_noticed)

    def watch(self, what: str) -> None:
        self.say(f"Watch {what}.")

    def ask(self, question: Question, hint: str) -> str:
        return self._read(question.value + hint)

    def _read(self, prompt: str, is_noticed: Callable[[], bool] | None = None) -> str:
        self._listen()
        while not self._lines.empty():  # a spare Enter must not start a motor
            _checked(self._lines.get())
        say(prompt, end=" ", file=sys.stderr)
        deadline_s = monotonic() + _ANSWER_TIMEOUT_S
        while monotonic() < deadline_s:
            with suppress(Empty):
                return _checked(
                    self._lines.get(timeout=_NOTICE_POLL_S if is_noticed else _HEARTBEAT_S)
                )
            if is_noticed is None:
                self._robot.status()
            elif is_noticed():
                self.say("")
                return ""
        raise InputError(
            f"nobody answered for {_ANSWER_TIMEOUT_S // 60} minutes; run the command again"
        )

    def _listen(self) -> None:
        if self._reader:
            return
        if not (sys.stdin and sys.stdin.isatty()):
            raise InputError(
                "this needs a person at a terminal; run it in one, or simulate it with --board NAME"
            )
        self._reader = Thread(target=self._forward, args=[sys.stdin.fileno()], daemon=True)
        self._reader.start()

    def _forward(self, terminal: int) -> None:
        """Reads the file descriptor: a thread waiting on sys.stdin would block Python's exit."""
        with suppress(OSError):
            while line := os.read(terminal, _MAX_LINE_BYTES):
                self._lines.put(line)
        self._lines.put(b"")


def _checked(line: bytes) -> str:
    if not line:
        raise InputError("the input ended before the last answer; run the command again")
    return line.decode(errors="replace").strip()
