"""Keeps names and messages as text, so that no file, agent or board can steer the terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TextIO

# Control characters, line separators, what reverses text, and a file name's undecodable bytes.
_NOT_TEXT = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


def printable(text: str | bytes, keep_lines: bool = False) -> str:
    r"""Spells out what a terminal would obey, as in `\x1b`."""
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = re.split(r"\r?\n", text) if keep_lines else [text]
    return "\n".join(_NOT_TEXT.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


def say(text: object, file: TextIO | None = None, end: str = "\n") -> None:
    """Takes the place of `print` for all but JSON, which has its own escapes."""
    print(printable(str(text), keep_lines=True), file=file, end=end, flush=True)


def warn(message: str) -> None:
    """Tells the user, once in a process, of something that does not stop the work."""
    if (collected := _collected.get()) is None:
        _say_once(f"warning: {message}")
    elif message not in collected:
        collected.append(message)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Holds this thread's warnings back, for a user who is not at the terminal."""
    collected: list[str] = []
    before = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(before)


@cache  # a study would say it for each run
def _say_once(warning: str) -> None:
    say(warning, file=sys.stderr)
