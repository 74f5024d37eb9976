"""Finds the agent that a user names: a built-in, a file, or an object from Python."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridvac.config.files import StrPath, naming, require_file, user_path
from gridvac.errors import AgentError, InputError, unknown
from gridvac_fw.agents import BUILT_IN

AgentLike = StrPath | Callable[..., Any]

_MAX_SOURCE_BYTES = 4 << 20


@dataclass(frozen=True)
class AgentSource:
    """Enough to make a fresh agent for each run. With only a name, it is a built-in."""

    name: str
    file: Path | None = None
    attribute: str = ""
    is_function: bool = False
    given: Callable[..., Any] | None = None

    @property
    def built_in(self) -> bool:
        return self.file is None and self.given is None


def find_agent(agent: AgentLike) -> AgentSource:
    if callable(agent):
        name = getattr(agent, "__name__", type(agent).__name__)
        return AgentSource(name, None, name, not isinstance(agent, type), agent)
    if not isinstance(agent, str | Path):
        raise InputError(f"an agent is a name, a file, a function or a class, not {agent!r}")
    text = str(agent).strip()
    if text.lower() in BUILT_IN:
        return AgentSource(text.lower())
    file, attribute = text, ""
    if not text.lower().endswith(".py"):
        file, _, attribute = text.rpartition(":")
    if not file.lower().endswith(".py"):
        raise unknown("agent", text, [*BUILT_IN, "FILE.py[:NAME]"])
    path = user_path(file, "the agent")
    with naming(path):
        definitions = _definitions(path)
        attribute = attribute or _only_agent(definitions)
    is_function = isinstance(definitions.get(attribute), ast.FunctionDef)
    return AgentSource(f"{path.name}:{attribute}", path.absolute(), attribute, is_function)


class UnsuitableError(AgentError):
    """The agent cannot work in this world, as when it needs a sensor that is missing."""


def unsuitable(source: AgentSource, reason: str) -> AgentError:
    return UnsuitableError(f"{source.name} cannot work in this world: {reason}")


def _definitions(path: Path) -> dict[str, ast.FunctionDef | ast.ClassDef]:
    """Read without running the file, which may be meant for MicroPython alone."""
    require_file(path)
    if path.stat().st_size > _MAX_SOURCE_BYTES:
        raise InputError(f"the file is larger than the limit of {_MAX_SOURCE_BYTES >> 20} MB")
    try:
        module = ast.parse(path.read_bytes(), path.name)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise AgentError(f"not valid Python: {error}") from None
    kinds = (ast.FunctionDef, ast.ClassDef)
    return {node.name: node for node in module.body if isinstance(node, kinds)}


def _only_agent(definitions: dict[str, ast.FunctionDef | ast.ClassDef]) -> str:
    """The name of the file's one agent, where the user gave none."""
    classes, subclasses, functions = [], [], []
    for name, node in definitions.items():
        if name.startswith("_"):
            continue
        if isinstance(node, ast.FunctionDef):
            if len(node.args.args) - len(node.args.defaults) == 2:
                functions.append(name)
        elif any(getattr(member, "name", "") == "act" for member in node.body):
            classes.append(name)
        elif node.bases:
            subclasses.append(name)  # it may inherit its act method
    found = classes + functions or subclasses
    named_agent = [name for name in found if "agent" in name.lower()]
    for candidates in (found, named_agent):
        if len(candidates) == 1:
            return candidates[0]
    if found:
        raise AgentError("say which agent you mean, as FILE.py:NAME; it has " + ", ".join(found))
    others = [
        f"{name}({ast.unparse(node.args)})" if isinstance(node, ast.FunctionDef) else name
        for name, node in definitions.items()
    ]
    raise AgentError(
        "it has no function f(bumpers, dirty) and no class with an act method"
        + (f", only {', '.join(others)}" if others else "; name any other agent as FILE.py:NAME")
    )
