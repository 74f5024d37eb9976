"""Finds the agents under a folder, and tells them from the modules that lie beside them."""

import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from gridvac.config.files import naming
from gridvac.errors import InputError
from gridvac.printing import printable
from gridvac.targets.agents import AgentSource, find_agent
from gridvac.targets.imports import with_imports

MAX_FILES = 5000
_NOT_WORK = ("__MACOSX", "__pycache__", "site-packages", "node_modules")
_AGENT_WORDS = ("agent", "program")
_NOT_AGENTS = ("__init__.py", "conftest.py", "setup.py")


@dataclass(frozen=True)
class Submissions:
    """Every name is a path under the folder."""

    agents: dict[str, AgentSource]
    faulty: dict[str, str]  # why a file that stands for a student has no agent to run
    passed_over: list[str]  # other Python files, and students' folders that have none
    files: list[Path]


def discover(folder: Path) -> Submissions:
    with naming(folder):
        files = _python_files(folder)
    names = {file: printable(file.relative_to(folder).as_posix()) for file in files}
    main_files = {file for file in files if file.stem.lower() == "agent"}
    found: dict[Path, AgentSource] = {}
    problems: dict[Path, str] = {}
    with warnings.catch_warnings(action="ignore"):  # Python's, about the students' syntax
        for file in files:
            try:
                found[file] = replace(find_agent(file), name=names[file])
            except InputError as error:
                problem = str(error).replace(str(file), names[file])
                problems[file] = printable(problem, keep_lines=True)
        imported = {
            module
            for file in files
            if file in main_files or (file in found and not _is_support(file))
            for module in with_imports([file], file.parent)
            if module != file
        }
    with_main = {file.parent for file in main_files} - {folder}
    agents = {}
    for file, source in found.items():
        is_named = any(word in f"{file.stem} {source.attribute}".lower() for word in _AGENT_WORDS)
        if file.parent == folder:  # a student must not vanish because another imports their file
            is_agent = file not in imported or is_named
        elif file in imported or _is_support(file):
            is_agent = file in main_files
        else:  # a helper's function may have an agent's parameters
            is_agent = is_named or file.parent not in with_main
        if is_agent:
            agents[file] = source
    served = ({file.parent for file in agents} | with_main) - {folder}
    faulty = {
        names[file]: problem
        for file, problem in problems.items()
        if file in main_files
        or (file not in imported and not _is_support(file) and served.isdisjoint(file.parents))
    }
    if not agents and not faulty:
        raise InputError(f"{folder}: it has no agents; unpack the students' .py files into it")
    with_files = {parent for file in files for parent in file.parents}
    passed_over = [name for file, name in names.items() if file not in agents]
    passed_over = [name for name in passed_over if name not in faulty]
    passed_over += [
        f"{printable(each.name)}/"
        for each in sorted(folder.iterdir())
        if _is_work(each) and os.path.isdir(each) and each not in with_files
    ]
    return Submissions({each.name: each for each in agents.values()}, faulty, passed_over, files)


def _python_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(
            "is not a folder; unpack it first" if folder.exists() else "no such folder"
        )
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _is_work(Path(parent, name))]
        paths = (Path(parent, name) for name in names if name.lower().endswith(".py"))
        files += filter(_is_work, paths)
        if len(files) > MAX_FILES:
            raise InputError(f"it has more than the limit of {MAX_FILES:,} Python files")
    return sorted(files)


def _is_work(path: Path) -> bool:
    """False for what editors, archivers and virtual environments leave in a folder."""
    is_hidden = path.name.startswith(".") or path.name in _NOT_WORK
    return not is_hidden and not os.path.exists(path / "pyvenv.cfg")


def _is_support(file: Path) -> bool:
    return file.name in _NOT_AGENTS or file.name.startswith("test_")
