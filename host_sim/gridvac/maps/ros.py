"""ROS map_server's format: a YAML file that describes an image."""

from pathlib import Path, PureWindowsPath
from typing import Literal

import yaml
from pydantic import BaseModel, Field

from gridvac.config.files import naming, read_lines
from gridvac.config.tables import Choice, checked
from gridvac.errors import InputError
from gridvac.maps.image import Thresholds, read_pixels, scanned_plan
from gridvac.maps.plan import FloorPlan

_MAX_YAML_BYTES = 64 << 10


class RosDescription(BaseModel):
    image: str = Field(min_length=1)
    resolution: float = Field(ge=0.0001, le=100)  # metres a pixel
    negate: bool = False
    occupied_thresh: float = Field(Thresholds.occupied, ge=0, le=1)
    free_thresh: float = Field(Thresholds.free, ge=0, le=1)
    mode: Choice[Literal["trinary", "scale", "raw"]] = "trinary"


def read_ros(path: Path, cell_mm: float, image: Path | None = None) -> FloorPlan:
    described = read_description(path)
    thresholds = Thresholds(
        described.occupied_thresh, described.free_thresh, described.negate, described.mode == "raw"
    )
    with naming(f"its image {described.image}"):
        image = image or find_image(path.parent, described.image)
        free, occupied = read_pixels(image, thresholds)
    return scanned_plan(free, occupied, described.resolution * 1000, cell_mm, (str(image),))


def find_image(folder: Path, name: str) -> Path:
    """Published files often keep a path from their author's computer."""
    return folder / name if (folder / name).exists() else folder / PureWindowsPath(name).name


def read_description(path: Path) -> RosDescription:
    text = "\n".join(read_lines(path, _MAX_YAML_BYTES)).expandtabs()
    try:
        # The base loader builds strings, lists and tables only; pydantic does the rest.
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError("not valid YAML: " + " ".join(str(error).split())) from None
    except RecursionError:
        raise InputError("its values are nested too deeply") from None
    if not isinstance(fields, dict):
        raise InputError("a ROS map needs the lines image: FILE and resolution: METRES")
    return checked(RosDescription, {key.lower(): value for key, value in fields.items()})
