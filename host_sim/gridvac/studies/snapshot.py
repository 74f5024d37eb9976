"""Copies a user's function or class with its module's state, so that each run starts alike."""

import inspect
import io
import marshal
import random
import site
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from gridvac.errors import AgentError

# `from random import choice` holds one of these, and it must stay the one that a run seeds.
_GLOBAL_GENERATORS = ((random, "_inst"), (np.random.mtrand, "_rand"))
_CACHED = type(lru_cache(len))
_BY_VALUE_PARTS = 6  # in what cloudpickle reduces a class to


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle, changed where its copy would share state with the original or lose it."""

    def reducer_override(self, obj: Any) -> Any:
        for module, name in _GLOBAL_GENERATORS:
            if obj is getattr(module, name):
                return getattr, (module, name)
        if isinstance(obj, CodeType):  # cloudpickle drops the file's name, which errors show
            return marshal.loads, (marshal.dumps(obj),)
        if isinstance(obj, _CACHED):  # otherwise pickled by name
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        reduced = super().reducer_override(obj)
        if isinstance(obj, type) and isinstance(reduced, tuple) and len(reduced) == _BY_VALUE_PARTS:
            # With its tracking id, loading would hand back the same class, attributes and all.
            make, (*arguments, _tracking_id, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


def snapshot(name: str, agent: Callable[..., Any]) -> bytes:
    """Each `pickle.loads` of this makes an independent copy of the agent as it is now."""
    buffer = io.BytesIO()
    with ExitStack() as stack:
        for module in _own_modules(agent):
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(buffer).dump(agent)
        except Exception as error:  # a user's __reduce__ may raise anything
            raise AgentError(
                f"{name} cannot be copied for each run: {error}; "
                'save it in a file and give it as "FILE.py:NAME"'
            ) from error
    return buffer.getvalue()


def _own_modules(agent: Callable[..., Any]) -> list[ModuleType]:
    """The agent's module, and the loaded modules whose files lie beside it."""
    home = inspect.getmodule(agent.func if isinstance(agent, partial) else agent)
    if home is None or home.__name__.partition(".")[0] in (*sys.stdlib_module_names, "gridvac_fw"):
        return []
    file = getattr(home, "__file__", None)
    folder = Path(file).parent if file else Path.cwd()  # a notebook has no file
    if str(folder) in (*site.getsitepackages(), site.getusersitepackages()):
        return [home]
    return [
        module
        for name, module in list(sys.modules.items())
        if module is home
        or (
            isinstance(module, ModuleType)
            and vars(module).get("__name__") == name
            and Path(vars(module).get("__file__") or "") == folder / f"{name.rpartition('.')[2]}.py"
        )
    ]
