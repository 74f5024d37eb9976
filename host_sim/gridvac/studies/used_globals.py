"""Warns when a study is about to copy, for every run, what earlier calls left in an agent."""

import ast
import dis
import inspect
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType

from gridvac.printing import printable
from gridvac.targets.agents import AgentSource
from gridvac.targets.run_marks import changed_by_runs, globals_of

_EMPTY: dict[str, object] = {"set()": set(), "dict()": {}, "list()": []}


def warn_of_used_globals(agents: dict[str, AgentSource]) -> None:
    for name, source in agents.items():
        if isinstance(source.given, FunctionType):
            _warn_if_used(name, source.given)


def _warn_if_used(name: str, function: FunctionType) -> None:
    if used := sorted({*changed_by_runs(function), *_unlike_their_source(function)}):
        warnings.warn(
            f"{printable(name)} was used before this study, which changed its globals "
            f"({', '.join(used)}). Every run starts from their present state; "
            "reset them, or give the agent as a file",
            stacklevel=4,
        )


def _unlike_their_source(function: FunctionType) -> Iterator[str]:
    """The globals that the module gives a literal value once, and that now have another."""
    try:
        module = ast.parse(inspect.getsource(inspect.getmodule(function) or function))
    except (OSError, TypeError, SyntaxError):
        return  # a notebook has no file
    top = [each for each in module.body if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
    mentions = [node.id for each in top for node in ast.walk(each) if isinstance(node, ast.Name)]
    rebound = {op.argval for op in dis.get_instructions(function) if op.opname == "STORE_GLOBAL"}
    present = globals_of(function)
    for statement in top:
        match statement:
            case ast.Assign([ast.Name(name)], value) if name in present:
                now = present[name]
                # Any other difference is a parameter that the caller has set.
                if mentions.count(name) == 1 and (
                    name in rebound or isinstance(now, list | dict | set)
                ):
                    with suppress(ValueError, TypeError):
                        text = ast.unparse(value)
                        if now != (_EMPTY[text] if text in _EMPTY else ast.literal_eval(value)):
                            yield name
