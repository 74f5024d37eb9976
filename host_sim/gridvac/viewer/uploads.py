"""Files that the page sends. They are read from copies, so no name in them is ever opened."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from werkzeug.datastructures import FileStorage

from gridvac.config.files import naming
from gridvac.config.settings import MapSettings
from gridvac.config.zones import Zones, read_zones
from gridvac.errors import InputError
from gridvac.maps import IMAGE_SUFFIXES, ROS_SUFFIXES, read_map, with_floor
from gridvac.maps.ros import read_description
from gridvac.maps.text import format_text
from gridvac.printing import collecting_warnings, warn

_SUFFIX = re.compile(r"\.[a-z]{1,5}\Z")
_MAX_NAME_CHARACTERS = 255


class Upload:
    def __init__(self, file: FileStorage) -> None:
        self.name = (file.filename or "file")[:_MAX_NAME_CHARACTERS]
        found = _SUFFIX.search(self.name.lower())
        self.suffix = found[0] if found else ""
        self.save = file.save

    @contextmanager
    def copy(self) -> Iterator[Path]:
        """A copy on disk. An error or a warning that names it gets the user's name for it."""
        with TemporaryDirectory(prefix="gridvac-") as folder:
            self.save(path := Path(folder, "copy" + self.suffix))
            with collecting_warnings() as warnings, named_as(self.name, path):
                yield path
        for warning in warnings:
            warn(warning.replace(str(path), self.name))


@contextmanager
def named_as(name: str, copy: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(copy), name)) from None


def read_map_upload(files: Sequence[Upload], scale: MapSettings) -> dict[str, Any]:
    files = sorted(files, key=lambda file: file.suffix not in ROS_SUFFIXES)
    if files and files[0].suffix in ROS_SUFFIXES:
        if len(files) != 2 or files[1].suffix not in IMAGE_SUFFIXES:
            raise InputError("a ROS map is two files; choose its YAML file and its image together")
    elif len(files) != 1:
        raise InputError("choose one map file, or a ROS map's YAML file and its image")
    first, *others = files
    with first.copy() as copy, naming(copy):
        if others:
            named = PureWindowsPath(read_description(copy).image).name
            if named.lower() != others[0].name.lower():
                raise InputError(f"it describes the image {named}, not {others[0].name}")
            with others[0].copy() as image:
                plan = read_map(copy, scale, image)
        else:
            plan = read_map(copy, scale)
        for warning in plan.warnings:
            warn(f"{copy}: {warning}")
        rows = format_text(with_floor(plan)).replace(" ", "").splitlines()
    return {"rows": rows, "name": first.name}


def read_zones_upload(files: Sequence[Upload]) -> Zones:
    if not files:
        raise InputError("choose a zones file")
    with files[0].copy() as copy:
        return read_zones(copy)
