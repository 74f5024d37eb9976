"""Floor plans: read from files, or generated."""

from pathlib import Path
from random import Random

from gridvac.config.files import naming, read_text, user_path, with_plain_line_ends
from gridvac.config.settings import MapSettings
from gridvac.errors import InputError
from gridvac.maps.generate import generate
from gridvac.maps.lines import map_lines
from gridvac.maps.movingai import is_movingai, parse_movingai
from gridvac.maps.plan import FloorPlan
from gridvac.maps.text import parse_text
from gridvac.printing import warn

__all__ = ["FloorPlan", "floor_plan"]

ROS_SUFFIXES = (".yaml", ".yml")
IMAGE_SUFFIXES = (".pgm", ".png", ".pbm", ".ppm", ".bmp", ".jpg", ".jpeg", ".gif", ".tif", ".tiff")
_MAX_TEXT_BYTES = 16 << 20  # the largest map, quoted by a spreadsheet and saved as UTF-16


def floor_plan(settings: MapSettings, rng: Random) -> FloorPlan:
    if settings.file is None and settings.rows is None:
        return with_floor(generate(settings, rng), "lower map.walls")
    if settings.size is not None or settings.walls:
        raise InputError("map.size and map.walls are for generated maps; set map.kind as well")
    path = None if settings.file is None else user_path(settings.file, "map.file")
    source = settings.file or "map.rows"
    with naming(source):
        if path is None:
            rows = settings.rows or []
            text = rows if isinstance(rows, str) else "\n".join(rows)
            plan = parse_text(map_lines(with_plain_line_ends(text)))
        else:
            plan = read_map(path, settings)
        for warning in plan.warnings:
            warn(f"{source}: {warning}")
        return with_floor(plan)


def read_map(path: Path, settings: MapSettings, image: Path | None = None) -> FloorPlan:
    """`image` stands in for the one that a ROS map names."""
    if path.suffix.lower() in ROS_SUFFIXES:
        from gridvac.maps.ros import read_ros

        return read_ros(path, settings.cell_mm, image)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        from gridvac.maps.image import read_bare_image

        return read_bare_image(path, settings.pixel_mm, settings.cell_mm)
    lines = map_lines(read_text(path, _MAX_TEXT_BYTES))
    return parse_movingai(lines) if is_movingai(lines) else parse_text(lines)


def with_floor(plan: FloorPlan, remedy: str = "check its walls, thresholds and scale") -> FloorPlan:
    if not plan.floor.any():
        raise InputError(f"the map has no floor; {remedy}")
    return plan
