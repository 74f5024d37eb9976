"""Reading users' files, with errors that name them."""

import os
import re
import reprlib
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import webencodings

from gridvac.errors import InputError

StrPath = str | os.PathLike[str]

_MAX_TOML_BYTES = 16 << 20  # a scenario may hold the rows of the largest map
_BACKSLASHES = "write a path with / in place of \\"
_MAX_QUOTED_CHARACTERS = 80


@contextmanager
def naming(source: StrPath) -> Iterator[None]:
    """Turn an OSError or InputError in the block into an InputError that starts with `source`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from None
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None


def user_path(given: object, what: str) -> Path:
    """A path that a user gave, with ~ expanded. `what` names the argument or the setting."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{what} must be a name or a path, not {reprlib.repr(given)}")
    text = os.fspath(given)
    if re.search(r"[\0-\x1f]", text):  # TOML and Python read the \f of "maps\flat.txt" as one
        raise InputError(f"{what} {text!r} has a control character; {_BACKSLASHES}")
    return Path(os.path.expanduser(text))


def require_file(path: Path) -> None:
    """Refuse folders, and the pipes and devices that would keep a reader waiting."""
    if not path.is_file():
        raise InputError("is not a regular file" if path.exists() else "no such file")
    if path.stat().st_size == 0:
        raise InputError("the file is empty")


def read_lines(path: Path, max_bytes: int) -> list[str]:
    require_file(path)
    if path.stat().st_size > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes >> 10:,} KB")
    text: str = webencodings.decode(path.read_bytes(), "utf-8")[0]
    if "\0" in text:
        raise InputError("this is a binary file, where text was expected")
    return text.replace("\xa0", " ").splitlines()  # text pasted from a page has no-break spaces


def read_toml(path: Path) -> dict[str, Any]:
    lines = read_lines(path, _MAX_TOML_BYTES)
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}{_quoted_line(error, lines)}") from None
    except RecursionError:
        raise InputError("its values are nested too deeply") from None


def _quoted_line(error: ValueError, lines: list[str]) -> str:
    if not (found := re.search(r"at line (\d+), column \d+\)$", str(error))):
        return ""
    line = lines[int(found[1]) - 1].strip()[:_MAX_QUOTED_CHARACTERS]
    remedy = f"; {_BACKSLASHES}" if "\\" in line else ""
    return f"{remedy}\n  {line}" if line.isprintable() else remedy
