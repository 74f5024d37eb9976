"""Saves a floor plan in the format that a file's suffix names."""

from io import BytesIO
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from gridvac.config.outputs import Output, OutputKind, check_outputs, write_whole
from gridvac.config.settings import MapSettings
from gridvac.errors import InputError
from gridvac.maps import ROS_SUFFIXES, read_map
from gridvac.maps.image import Thresholds
from gridvac.maps.plan import FloorPlan
from gridvac.maps.ros import find_image, read_description
from gridvac.maps.text import format_text

_FREE_GREY = 254  # as ROS's map_saver writes it
_TEXT_SUFFIXES = (".txt", ".map")
_IMAGE_FORMATS = {".png": "PNG", ".pgm": "PPM"}  # by Pillow's names
_TEXT = OutputKind("a text map", lambda path: read_map(path, MapSettings()))
_IMAGE = OutputKind.starting("an image", rb"\x89PNG|P[1-6]\s")
_ROS = OutputKind("a ROS map", read_description)


def map_outputs(path: Path) -> list[Output]:
    """The files that `write_map` writes."""
    suffix = path.suffix.lower()
    if suffix in _TEXT_SUFFIXES:
        return [(path, _TEXT)]
    if suffix in _IMAGE_FORMATS:
        return [(path, _IMAGE)]
    if suffix not in ROS_SUFFIXES:
        raise InputError(
            f"{path}: end the name with .txt or .map (text), .yaml (ROS), .png or .pgm"
        )

    def is_its_image(image: Path) -> bool:
        """Nobody named it, so it is replaced only along with the map that it belongs to."""
        named = find_image(path.parent, read_description(path).image)
        return named.exists() and named.samefile(image)

    image_kind = OutputKind(f"the image of an earlier {path.name}", is_its_image)
    return [(path, _ROS), (path.with_suffix(".pgm"), image_kind)]


def write_map(plan: FloorPlan, path: Path, cell_mm: float, inputs: list[Path]) -> None:
    check_outputs(map_outputs(path), inputs)
    if path.suffix.lower() in _TEXT_SUFFIXES:
        write_whole(path, format_text(plan).encode())
    elif path.suffix.lower() in _IMAGE_FORMATS:
        _write_image(plan, path)
    else:
        _write_image(plan, image := path.with_suffix(".pgm"))
        description = {
            "image": image.name,
            "resolution": cell_mm / 1000,
            "origin": [0.0, 0.0, 0.0],
            "negate": 0,
            "occupied_thresh": Thresholds.occupied,
            "free_thresh": Thresholds.free,
        }
        write_whole(path, yaml.safe_dump(description, default_flow_style=None).encode())


def _write_image(plan: FloorPlan, path: Path) -> None:
    image = Image.fromarray(np.where(plan.floor, _FREE_GREY, 0).astype(np.uint8))
    image.save(encoded := BytesIO(), _IMAGE_FORMATS[path.suffix.lower()])
    write_whole(path, encoded.getvalue())
