"""The data files beside an agent, which go wherever its code goes."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gridvac.printing import warn
from gridvac.targets.imports import with_imports

MAX_BOARD_BYTES = 256 << 10  # a judgement: with the firmware, it fits the flash of any board
MAX_CLUSTER_BYTES = 16 << 20  # every worker is sent it all

_SUFFIXES = "json|csv|tsv|txt|bin|dat|npy|npz|pkl|pickle"
# No part has another dot, so no hidden file and no parent folder matches.
_FOLDER = re.compile(r"[\w -]{1,100}(/[\w -]{1,100}){0,8}")
_FILE = re.compile(rf"{_FOLDER.pattern}(\.[\w-]{{1,20}})?\.({_SUFFIXES})", re.IGNORECASE)


def data_files(modules: Iterable[Path], folder: Path, max_bytes: int) -> list[Path]:
    """The files in `folder` that these modules name in a string. No folder is ever listed."""
    found, total_bytes = [], 0
    for file in _named_files(modules, folder):
        if file.resolve() != folder.resolve() / file.relative_to(folder):
            _leave_behind(file, "it is reached through a link")
        elif total_bytes + file.stat().st_size > max_bytes:
            _leave_behind(file, f"an agent's data files may total {max_bytes >> 10} KB there")
        else:
            total_bytes += file.stat().st_size
            found.append(file)
    return found


def with_imports_and_data(files: Iterable[Path]) -> list[Path]:
    """The files, and all that the Python files among them import or name."""
    found = list(dict.fromkeys(files))
    for file in [each.absolute() for each in found if each.suffix.lower() == ".py"]:
        modules = with_imports([file], file.parent)
        found += [*modules, *_named_files(modules, file.parent)]
    return found


def open_beside(folder: Path, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
    """`open`, which reads from the agent's folder what the current folder lacks."""
    is_missing = "r" in mode and isinstance(file, str | Path) and not os.path.exists(file)
    if is_missing and os.path.isfile(folder / file):
        file = folder / file
    return open(file, mode, *more, **named)


def _named_files(modules: Iterable[Path], folder: Path) -> list[Path]:
    texts = {text.removeprefix("./").strip("/") for file in modules for text in _strings(file)}
    inner = (folder / text for text in texts if _FOLDER.fullmatch(text))
    folders = [folder, *filter(os.path.isdir, inner)]  # as in HERE / "data" / "table.json"
    named = {each / text for text in texts if _FILE.fullmatch(text) for each in folders}
    return sorted(filter(os.path.isfile, named))


def _leave_behind(file: Path, reason: str) -> None:
    warn(f"{file} is not copied with its agent, as {reason}")


def _strings(file: Path) -> Iterator[str]:
    try:
        statements = ast.parse(file.read_bytes()).body
    except (OSError, SyntaxError, ValueError):
        return  # the run that imports it will say so
    for statement in statements:
        if (
            isinstance(statement, ast.If)
            and ast.unparse(statement.test) == "__name__ == '__main__'"
        ):
            continue  # an agent never runs that
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
