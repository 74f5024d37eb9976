"""Draws what a robot believes of its floor, on axes from which a zones file can be read off."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from gridvac.config.zones import Zones
from gridvac.traces.floor_raster import FloorRaster, Point, floor_raster
from gridvac.traces.picture import (
    DIRT,
    DOCK,
    LONG_SIDE_INCHES,
    MIN_WIDTH_INCHES,
    PATH,
    UNVISITED,
    WALL,
)
from gridvac.traces.robot_log import LoggedRun
from gridvac_fw.drive.dock_approach import APPROACH_POINT_MM

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_UNKNOWN, _KEEP_OUT = "#dde1e8", "#c62828"
_ROOMS = ("#2a72b5", "#8a63b8", "#b07800", "#00838f", "#ad4b8e", "#5d7a1f")


def draw_floor(raster: FloorRaster, zones: Zones, radius_mm: float, title: str) -> "Figure":
    figure, axes = _floor_axes(raster, zones, title)
    _mark_dock(axes, radius_mm)
    _add_legend(figure, axes, {"floor": UNVISITED, "wall": WALL, "unknown": _UNKNOWN})
    return figure


def draw_logged_run(run: LoggedRun, radius_mm: float, cell_mm: float, title: str) -> "Figure":
    """A log has cells only, so the path runs between their middles."""
    is_from_dock = run.header.dock is not None
    x0, y0 = run.header.starts[0]
    start_mm = APPROACH_POINT_MM * is_from_dock
    cells = [(x0, y0), *(step.at for step in run.steps)]
    path: list[Point] = [(start_mm - (x - x0) * cell_mm, (y - y0) * cell_mm) for x, y in cells]
    # A step's percept is of the place before its move.
    dirty = {place for place, step in zip(path, run.steps, strict=False) if step.percept.dirt}
    path.insert(0, (0, 0))
    tracks = list(set(pairwise(path)))
    figure, axes = _floor_axes(floor_raster(tracks, [], radius_mm, cell_mm), Zones(), title)
    axes.plot(*np.transpose(path), color=PATH, linewidth=0.8, label="path")
    if dirty:
        axes.plot(*np.transpose(sorted(dirty)), "o", color=DIRT, markersize=3, label="dirt found")
    axes.plot(*path[-1], "o", color=WALL, fillstyle="none", label="last step", zorder=6)
    if is_from_dock:
        _mark_dock(axes, radius_mm)
    else:
        axes.plot(0, 0, "x", color=DOCK, markeredgewidth=2, label="start", zorder=5)
        axes.set(xlabel="mm from the start", ylabel="")
    _add_legend(figure, axes, {"passed over": UNVISITED})
    return figure


def _floor_axes(raster: FloorRaster, zones: Zones, title: str) -> tuple["Figure", "Axes"]:
    from matplotlib.colors import ListedColormap

    from gridvac.traces.lettering import LetteredFigure

    left, bottom, right, top = raster.extent_mm
    x_min, y_min, x_max, y_max = raster.extent_with_mm(zones)
    width_mm, height_mm = x_max - x_min, y_max - y_min
    inches = LONG_SIDE_INCHES / max(width_mm, height_mm)
    size = (max(width_mm * inches + 1, MIN_WIDTH_INCHES), height_mm * inches + 1.6)
    figure = LetteredFigure(size, dpi=130, layout="compressed")
    axes = figure.subplots()
    axes.set_title(title, fontsize=11, parse_math=False)
    axes.imshow(
        raster.floor + 2 * raster.wall, cmap=ListedColormap([_UNKNOWN, UNVISITED, WALL]),
        vmin=0, vmax=2, extent=(left, right, bottom, top), interpolation="nearest",
    )  # fmt: skip
    axes.set(xlim=(x_min, x_max), ylim=(y_min, y_max), facecolor=_UNKNOWN)
    axes.set_xlabel("x: mm straight out from the dock", fontsize=9)
    axes.set_ylabel("y: mm to the left", fontsize=9)
    axes.tick_params(labelsize=8, length=2)
    axes.locator_params(steps=[1, 2, 5, 10])
    axes.minorticks_on()
    axes.grid(color=WALL, alpha=0.25, linewidth=0.5)
    for number, room in enumerate(zones.rooms):
        colour = _ROOMS[number % len(_ROOMS)]
        _mark_zone(axes, room.name, room.areas, colour, {"facecolor": colour + "22"})
    for number, zone in enumerate(zones.keep_out):
        look = {"fill": False, "hatch": "///", "label": "" if number else "keep-out"}
        _mark_zone(axes, zone.name, zone.areas, _KEEP_OUT, look)
    return figure, axes


def _mark_zone(
    axes: "Axes", name: str, areas: Sequence[Sequence[int]], colour: str, look: dict[str, Any]
) -> None:
    from matplotlib.patches import Rectangle

    for x1, y1, x2, y2 in areas:
        axes.add_patch(Rectangle((x1, y1), x2 - x1, y2 - y1, edgecolor=colour, **look))
        look = look | {"label": ""}
        axes.text(
            (x1 + x2) / 2, y2, name, color=colour, fontsize=8, ha="center", va="bottom",
            parse_math=False, bbox={"fc": "white", "ec": colour, "lw": 0.5, "pad": 1.5}, zorder=7,
        )  # fmt: skip


def _mark_dock(axes: "Axes", radius_mm: float) -> None:
    from matplotlib.patches import Circle

    axes.add_patch(Circle((0, 0), radius_mm, color=DOCK, label="docked robot", zorder=5))


def _add_legend(figure: "Figure", axes: "Axes", shades: dict[str, str]) -> None:
    from matplotlib.patches import Patch

    patches = [Patch(fc=colour, ec=WALL, lw=0.5, label=name) for name, colour in shades.items()]
    handles = [*patches, *axes.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=6, frameon=False, fontsize=8)
