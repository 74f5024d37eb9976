"""Finds the target that a user names."""

from importlib.metadata import entry_points
from os import PathLike, fspath

from gridvac.config.files import StrPath
from gridvac.errors import InputError
from gridvac.targets.host import HostTarget
from gridvac.targets.target import Target


def find_target(target: StrPath | Target) -> Target:
    if isinstance(target, PathLike):
        target = fspath(target)
    if not isinstance(target, str):
        if not hasattr(target, "open"):
            raise InputError(f'a target is a name such as "host", or a port, not {target!r}')
        return target
    if target.lower() == "host":
        return HostTarget()
    # The other targets are in gridvac_hil, which this package must not import.
    found: Target = entry_points(group="gridvac.targets")["link"].load()(target)
    return found
