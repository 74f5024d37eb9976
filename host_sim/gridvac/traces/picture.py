"""Draws a scene: the floor, the path, the dirt left, the dock and the robots."""

from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np

from gridvac.config.outputs import Output, OutputKind, write_whole
from gridvac.errors import InputError
from gridvac.traces.scene import Scene
from gridvac_fw.agent import DX, DY, MOVES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg")
_KIND = OutputKind.starting("a picture", rb"\x89PNG|(<[?!].*)?<svg\b")
WALL, UNVISITED, VISITED = "#3b4252", "#ffffff", "#dcebf7"
PATH, DIRT, DOCK, ROBOT = "#2a72b5", "#b3541e", "#2e9e5b", "#f2b705"
LONG_SIDE_INCHES = 7
MIN_WIDTH_INCHES = 6.4  # room for the title and the legend
_MIN_DOT_POINTS = 3  # smaller cells show their dirt as a colour
_TITLE_CHARACTERS = 70
_MAX_VECTOR_SEGMENTS = 50_000  # a longer path is drawn as pixels, to keep an SVG file small


def picture_output(path: Path) -> Output:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a picture's name ends with .png or .svg")
    return path, _KIND


def save_picture(figure: "Figure", path: Path) -> None:
    figure.savefig(drawn := BytesIO(), format=path.suffix[1:].lower())
    write_whole(path, drawn.getvalue())


def draw_scene(scene: Scene, title: str) -> "Figure":
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    from gridvac.traces.lettering import LetteredFigure

    height, width = scene.floor.shape
    cell_inches = min(LONG_SIDE_INCHES / max(height, width), 0.6)
    cell_points = cell_inches * 72
    size = (max(width * cell_inches + 0.8, MIN_WIDTH_INCHES), height * cell_inches + 1.5)
    figure = LetteredFigure(size, dpi=max(120, 2 / cell_inches), layout="constrained")
    axes = figure.subplots()
    lines = (fill(line, _TITLE_CHARACTERS) for line in title.splitlines())
    axes.set_title("\n".join(lines), fontsize=11, parse_math=False)
    # Each cell's index into `colours` below.
    shades = scene.floor * (1 + (scene.trail > 0))
    dots = cell_points >= _MIN_DOT_POINTS
    if not dots:
        shades[scene.dirt > 0] = 3
    colours = ListedColormap([WALL, UNVISITED, VISITED, DIRT])
    axes.imshow(shades, cmap=colours, vmin=0, vmax=3, interpolation="nearest")
    axes.locator_params(integer=True)
    axes.tick_params(labelsize=8, length=2)

    xs, ys = _path_lines(scene)
    if len(xs):
        dense = len(xs) > 3 * _MAX_VECTOR_SEGMENTS  # a segment is two ends and a gap
        width_points = min(cell_points / 9, 2)
        axes.plot(xs, ys, color=PATH, linewidth=width_points, label="path", rasterized=dense)
    rows, columns = np.nonzero(scene.dirt)
    if not dots:  # one is enough for the legend
        rows, columns = rows[:1], columns[:1]
    if len(rows):
        areas = max(cell_points * 0.4, 1.5) ** 2 * np.sqrt(scene.dirt[rows, columns], dtype=float)
        axes.scatter(columns, rows, areas, DIRT, linewidths=0, label="dirt left", zorder=3)
    mark_area = max(cell_points * 0.85, 8) ** 2
    if scene.dock:
        axes.scatter(*scene.dock, mark_area, DOCK, marker="s", label="dock", zorder=4)
    if scene.robots:
        x, y = np.transpose(scene.robots)
        axes.scatter(x, y, mark_area * 0.55, ROBOT, edgecolors=WALL, label="robot", zorder=5)
    if len(scene.robots) > 1:
        for number, place in enumerate(scene.robots):
            axes.annotate(str(number), place, ha="center", va="center", fontsize=7, zorder=6)

    patches = [
        Patch(facecolor=colour, edgecolor=WALL, linewidth=0.5, label=label)
        for colour, label in ((WALL, "wall"), (UNVISITED, "not visited" if len(xs) else "floor"))
    ]
    handles = [*patches, *axes.get_legend_handles_labels()[0]]
    legend = figure.legend(
        handles=handles, loc="outside lower center", ncols=6, frameon=False, fontsize=9,
        columnspacing=1.2, handletextpad=0.4,
    )  # fmt: skip
    for handle in legend.legend_handles:
        if handle is not None and hasattr(handle, "set_sizes"):
            handle.set_sizes([50])
    return figure


def _path_lines(scene: Scene) -> tuple[list[float], list[float]]:
    """One broken line through every move that was made; each move is drawn once."""
    xs: list[float] = []
    ys: list[float] = []
    for move in MOVES:
        for y, x in np.argwhere((scene.trail >> move) & 1).tolist():
            xs += (x, x + DX[move], np.nan)
            ys += (y, y + DY[move], np.nan)
    return xs, ys
