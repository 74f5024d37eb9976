"""Reads the TOML files that users write, within limits, and with errors that quote the line."""

import re
import tomllib
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from gridvac.config.files import NO_BACKSLASHES, NOT_UTF8, UNDECODED, read_text
from gridvac.errors import InputError
from gridvac.printing import warn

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
_MAX_QUOTED_CHARACTERS = 80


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
    remedy += f"; {NO_BACKSLASHES}" if "\\" in line else ""
    return f"{remedy}\n  {line}" if line.isprintable() else remedy
