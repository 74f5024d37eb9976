"""The simulator's public API. Only the names in `__all__` are kept stable between releases."""

from importlib import import_module
from typing import TYPE_CHECKING

import gridvac_compiled  # noqa: F401 (first, as it chooses between compiled and pure modules)
from gridvac.errors import AgentError, GridvacError, InputError, TargetError

if TYPE_CHECKING:
    from gridvac.api import run
    from gridvac.studies.api import study
    from gridvac.studies.result import StudyResult
    from gridvac.traces.result import Result

__all__ = [
    "AgentError",
    "GridvacError",
    "InputError",
    "Result",
    "StudyResult",
    "TargetError",
    "run",
    "study",
]

# Loaded on first use, so that `gridvac --help` does not wait for NumPy.
_MODULE_OF = {
    "run": "gridvac.api",
    "Result": "gridvac.traces.result",
    "study": "gridvac.studies.api",
    "StudyResult": "gridvac.studies.result",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gridvac' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
