"""Keeps names and messages as text, so that no file, agent or board can steer the terminal."""

import re
from typing import TextIO

# Control characters, line separators, what reverses text, and a file name's undecodable bytes.
_NOT_TEXT = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str | bytes, keep_lines: bool = False) -> str:
    r"""Spells out what a terminal would obey, as in `\x1b`."""
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = re.split(r"\r?\n", text) if keep_lines else [text]
    return "\n".join(_NOT_TEXT.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


def say(text: object, file: TextIO | None = None, end: str = "\n") -> None:
    """Takes the place of `print` for all but JSON, which has its own escapes."""
    print(printable(str(text), keep_lines=True), file=file, end=end, flush=True)
