"""Errors that are the user's to mend. Each message names the cause and the remedy."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_MAX_NAME_CHARACTERS = 80
_MAX_CHOICES = 30


class GridvacError(Exception):
    exit_status = 2


class InputError(GridvacError, ValueError):
    """A bad file, setting or name."""


class AgentError(InputError):
    """An agent raised an exception, gave no action, or cannot work in this world."""


class TargetError(GridvacError):
    """The board, the interpreter or the link to it failed."""

    exit_status = 3


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest right one."""
    name, choices = name[:_MAX_NAME_CHARACTERS], list(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    if len(choices) > _MAX_CHOICES:  # dotted keys fold into their tables
        choices = list(dict.fromkeys(re.sub(r"\..*", ".*", choice) for choice in choices))
    hint = f"did you mean {nearest[0]}?" if nearest else "choose from " + ", ".join(choices)
    return InputError(f"unknown {kind} {name!r}; {hint}")
