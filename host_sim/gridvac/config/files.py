"""Reading users' files, with errors that name them."""

import os
import re
import reprlib
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import webencodings

from gridvac.errors import InputError

StrPath = str | os.PathLike[str]

UNDECODED = "\ufffd"
NOT_UTF8 = "the file is not UTF-8, but probably Windows-1252, so save it as UTF-8"

_MAX_TOML_BYTES = 16 << 20  # a scenario may hold the rows of the largest map
_MAX_TOML_KEYS = 200_000  # twenty for each case of the largest bench file
_MAX_TOML_LISTS = 1_100_000  # one for each cell of the largest map
# An = after a key, the start of a table, or a dot between two parts of a key.
_TOML_KEY_PART = re.compile(
    r"""=(?!=)|\{|^[ \t]*+\[\[?[^\[\],\n]++\]|\.[ \t]*+[A-Za-z_"']""", re.MULTILINE
)
_DEEP_TOML_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){20}""",
    re.MULTILINE,
)
# The keys that hold a path in any kind of file. An agent or a driver is known by its ".py".
_PATH_KEYS = ("file", "image", "uf2", "flash", "scenario", "board", "boards", "port", "roomba_port")
_OTHER_LINE_ENDS = ("\r\n", *"\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")  # as str.splitlines has them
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


@cache  # a study would say it for each run
def warn(message: str) -> None:
    """Tells the user, once, of something in a file that does not stop the work."""
    print(f"warning: {message}", file=sys.stderr)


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


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, _MAX_TOML_BYTES).removesuffix("\n") + "\n"
    _check_toml_size(text)
    try:
        tables = tomllib.loads(text)
        if UNDECODED in text:
            check_decoded(path, tables)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}{_quoted_line(error, text)}") from None
    except RecursionError:
        raise InputError("its values are nested too deeply") from None
    return tables


def check_decoded(path: Path, tables: dict[str, Any]) -> None:
    """Refuses a path that has undecodable bytes, and warns of the first other text that has."""
    garbled = [(key, text) for key, text in _texts("", tables) if UNDECODED in text]
    for key, text in garbled:
        if (
            key.rpartition(".")[2].strip().lower().replace("-", "_") in _PATH_KEYS
            or ".py" in text.lower()
        ):
            raise InputError(f"{key} has the path {_shown(text)}; {NOT_UTF8}")
    for key, text in garbled[:1]:
        warn(f"{path}: {key or 'a key'} has the text {_shown(text)}; {NOT_UTF8}")


def _texts(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Every text in a value, its keys included, each with the dotted key that it lies under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(key, item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield key, name
            yield from _texts(f"{key}.{name}".removeprefix("."), item)


def _shown(text: str) -> str:
    return repr(text[:_MAX_QUOTED_CHARACTERS])


def _check_toml_size(text: str) -> None:
    """tomllib takes a kilobyte for a table, and memory by the square of a dotted key's parts."""
    if next(islice(_TOML_KEY_PART.finditer(text), _MAX_TOML_KEYS, None), None):
        raise InputError(f"it has more than the limit of {_MAX_TOML_KEYS:,} keys and tables")
    if text.count("[") > _MAX_TOML_LISTS:
        raise InputError(f"it has more than the limit of {_MAX_TOML_LISTS:,} lists")
    if _DEEP_TOML_KEY.search(text):
        raise InputError("its values are nested too deeply")


def _quoted_line(error: ValueError, text: str) -> str:
    if not (found := re.search(r"at line (\d+), column \d+\)$", str(error))):
        return ""
    line = next(islice(StringIO(text), int(found[1]) - 1, None), "").strip()
    line = line[:_MAX_QUOTED_CHARACTERS]
    remedy = f"; {NOT_UTF8}" if UNDECODED in line.partition("#")[0] else ""
    remedy += f"; {_BACKSLASHES}" if "\\" in line else ""
    return f"{remedy}\n  {line}" if line.isprintable() else remedy
