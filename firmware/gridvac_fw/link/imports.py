"""Answers IMPORT, with which the bench proves that every module of the build loads."""

import sys

from gridvac_fw.identity import FOLDER, SETTINGS_FILE, USER_PACKAGE, installed_files


def answer(modules: list[str]) -> bytes:
    if not modules:
        return "\n".join(_modules()).encode()
    loaded_before = list(sys.modules)
    try:
        for module in modules:
            __import__("gridvac_fw." + module)
    finally:
        _forget_all_but(loaded_before)
    return b""


def _modules() -> list[str]:
    """Their names within the package. Users' agents are left out, as they have their own cases."""
    names = []
    for path in installed_files(FOLDER):
        parts = [part for part in path.rsplit(".", 1)[0].split("/") if part != "__init__"]
        if parts and path != SETTINGS_FILE and parts[0] != USER_PACKAGE:
            names.append(".".join(parts))
    return names


def _forget_all_but(kept: list[str]) -> None:
    """Frees the heap that the others took. A package also holds its modules, as attributes."""
    for name in list(sys.modules):
        if name not in kept:
            del sys.modules[name]
            package, _, attribute = name.rpartition(".")
            if package in kept and hasattr(sys.modules[package], attribute):
                delattr(sys.modules[package], attribute)
