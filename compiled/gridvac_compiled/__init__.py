"""Imports the compiled copy of each module that has a .pxd file, unless a source has changed.

It is all of them or none, since they share C types. Importing this package makes the choice.
"""

import json
import os
import sys
from binascii import crc32
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from importlib.util import find_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

BUILT = Path(__file__).with_name("built")
SUFFIX = EXTENSION_SUFFIXES[0]  # names this Python and this machine
MANIFEST = f"sources{SUFFIX}.json"  # each module's name and fingerprint


def fingerprint(source: Path) -> int:
    return crc32(source.read_bytes() + source.with_suffix(".pxd").read_bytes())


def _source(module: str) -> Path:
    package, *parts = module.split(".")
    found = find_spec(package)
    return Path(str(found and found.origin)).parent.joinpath(*parts).with_suffix(".py")


class _Loader(ExtensionFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.__file__ = str(_source(self.name))  # which is what goes on a board


class _Finder:
    def __init__(self, modules: list[str]) -> None:
        self._modules = modules

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        return spec_from_loader(name, _Loader(name, str(BUILT / (name + SUFFIX))))


def _choose() -> str:
    if os.environ.get("GRIDVAC_PURE"):
        return "pure Python, as GRIDVAC_PURE is set"
    if not (BUILT / MANIFEST).is_file():
        return "pure Python; to compile it, install it again with a C compiler and Python's headers"
    modules = json.loads((BUILT / MANIFEST).read_bytes())
    for module, built_from in modules.items():
        try:
            is_fresh = fingerprint(_source(module)) == built_from
        except OSError:
            is_fresh = False
        if not is_fresh:
            return f"pure Python, as {module} has changed; to compile it, install it again"
    sys.meta_path.insert(0, _Finder(list(modules)))
    return "compiled"


IN_USE = _choose()
