"""Saves a floor plan in the format that a file's suffix names."""

from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from gridvac.config.files import check_outputs, naming
from gridvac.errors import InputError
from gridvac.maps import ROS_SUFFIXES
from gridvac.maps.image import Thresholds
from gridvac.maps.plan import FloorPlan
from gridvac.maps.text import format_text

_FREE_GREY = 254  # as ROS's map_saver writes it


def write_map(plan: FloorPlan, path: Path, cell_mm: float, inputs: list[Path]) -> None:
    suffix = path.suffix.lower()
    image = path.with_suffix(".pgm")
    check_outputs([path, image] if suffix in ROS_SUFFIXES else [path], inputs)
    with naming(path):
        if suffix in (".txt", ".map"):
            path.write_text(format_text(plan), "utf-8")
        elif suffix in (".png", ".pgm"):
            _write_image(plan, path)
        elif suffix in ROS_SUFFIXES:
            _write_image(plan, image)
            description = {
                "image": image.name,
                "resolution": cell_mm / 1000,
                "origin": [0.0, 0.0, 0.0],
                "negate": 0,
                "occupied_thresh": Thresholds.occupied,
                "free_thresh": Thresholds.free,
            }
            path.write_text(yaml.safe_dump(description, default_flow_style=None), "utf-8")
        else:
            raise InputError("end the name with .txt or .map (text), .yaml (ROS), .png or .pgm")


def _write_image(plan: FloorPlan, path: Path) -> None:
    Image.fromarray(np.where(plan.floor, _FREE_GREY, 0).astype(np.uint8)).save(path)
