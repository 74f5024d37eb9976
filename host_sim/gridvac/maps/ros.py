"""ROS map_server's format: a YAML file that describes an image."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Literal

import yaml
from pydantic import BaseModel, Field

from gridvac.config.files import naming, read_text
from gridvac.config.tables import Choice, checked
from gridvac.config.toml_file import check_decoded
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
        free, occupied, doubts = read_pixels(image, thresholds)
    plan = scanned_plan(free, occupied, described.resolution * 1000, cell_mm)
    return replace(plan, files=(str(image),), warnings=doubts)


def find_image(folder: Path, name: str) -> Path:
    """Published files often keep a path from their author's computer."""
    return folder / name if (folder / name).exists() else folder / PureWindowsPath(name).name


def read_description(path: Path) -> RosDescription:
    text = read_text(path, _MAX_YAML_BYTES).expandtabs()
    try:
        # The base loader builds strings, lists and tables only; pydantic does the rest.
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError("not valid YAML: " + " ".join(str(error).split())) from None
    except RecursionError:
        raise InputError("its values are nested too deeply") from None
    if not isinstance(fields, dict):
        raise InputError("a ROS map needs the lines image: FILE and resolution: METRES")
    # Only the texts, as YAML's aliases can make a small file a huge tree.
    check_decoded(path, {key: value for key, value in fields.items() if isinstance(value, str)})
    return checked(RosDescription, {key.lower(): value for key, value in fields.items()})
