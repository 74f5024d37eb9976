"""Reading users' files, with errors that name them."""

import os
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from gridvac.errors import InputError

StrPath = str | os.PathLike[str]

UNDECODED = "\ufffd"
NOT_UTF8 = "the file is not UTF-8, but probably Windows-1252, so save it as UTF-8"

_OTHER_LINE_ENDS = ("\r\n", *"\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")  # as str.splitlines has them
NO_BACKSLASHES = "write a path with / in place of \\"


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
        raise InputError(f"{what} {text!r} has a control character; {NO_BACKSLASHES}")
    return Path(os.path.expanduser(text))


def require_file(path: Path) -> None:
    """Refuse folders, and the pipes and devices that would keep a reader waiting."""
    if not path.is_file():
        raise InputError("is not a regular file" if path.exists() else "no such file")
    if path.stat().st_size == 0:
        raise InputError("the file is empty")


def read_text(path: Path, max_bytes: int) -> str:
    """A byte that is not UTF-8 becomes UNDECODED, so one in a comment does no harm."""
    require_file(path)
    if path.stat().st_size > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes >> 10:,} KB")
    text: str = webencodings.decode(path.read_bytes(), "utf-8")[0]
    if "\0" in text:
        raise InputError("this is a binary file, where text was expected")
    # Text pasted from a page has no-break spaces.
    return with_plain_line_ends(text).replace("\xa0", " ")


def with_plain_line_ends(text: str) -> str:
    for line_end in _OTHER_LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text


def read_lines(path: Path, max_bytes: int) -> list[str]:
    """Only for small files, as a line takes far more memory than its text."""
    return read_text(path, max_bytes).splitlines()
