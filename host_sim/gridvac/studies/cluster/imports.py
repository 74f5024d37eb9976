"""Finds the user's own modules that an agent may import."""

import ast
import inspect
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any


def with_imports(files: Iterable[Path], folder: Path) -> list[Path]:
    """The files, and all that they import from `folder`.

    They are parsed and not run, since a function may import a module only late in some run.
    The standard modulefinder fails on a package that has no `__init__.py`.
    """
    found = list(dict.fromkeys(files))
    for file in found:  # it grows
        for stem in _imported(file, folder):
            for module in (stem.parent / f"{stem.name}.py", stem / "__init__.py"):
                if module not in found and folder in module.parents and module.is_file():
                    found.append(module)
    return found


def files_of_object(agent: Callable[..., Any]) -> tuple[Path, list[Path]] | None:
    """The folder that an agent's module was imported from, and the modules in use there."""
    home = inspect.getmodule(agent.func if isinstance(agent, partial) else agent)
    folder, files = Path.cwd(), []  # a notebook has no file
    if home and (file := Path(getattr(home, "__file__", None) or "")).is_file():
        files = [file.absolute()]
        folder = files[0].parents[len((home.__package__ or "").replace(".", " ").split())]
    if str(folder) in (*site.getsitepackages(), site.USER_SITE, sysconfig.get_path("stdlib")):
        return None
    for name in list(sys.modules):
        stem = folder.joinpath(*name.split("."))
        files += filter(Path.is_file, (stem.parent / f"{stem.name}.py", stem / "__init__.py"))
    return (folder, with_imports(files, folder)) if files else None


def _imported(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module that the file names would lie, without a suffix."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return  # the run that imports it will say so
    for node in nodes:
        base, names = folder, []
        match node:
            case ast.Import():
                names = [alias.name for alias in node.names]
            case ast.ImportFrom() if node.level <= len(file.parents):
                base = file.parents[node.level - 1] if node.level else folder
                names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
            case ast.Call(
                func=ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(str(name)), *_],
            ):
                names = [name]
        for name in names:
            stem = base
            for part in filter(None, name.split(".")):
                if part == "*":
                    yield from (each.with_suffix("") for each in stem.glob("*.py"))
                else:
                    yield (stem := stem / part)
