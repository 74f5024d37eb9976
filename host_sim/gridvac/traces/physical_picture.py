"""Draws a board's run: the floor covered, the path, the dock and the robot."""

from math import cos, degrees, sin
from typing import TYPE_CHECKING, Any

import numpy as np

from gridvac.traces.picture import (
    DIRT,
    DOCK,
    LONG_SIDE_INCHES,
    MIN_WIDTH_INCHES,
    PATH,
    ROBOT,
    VISITED,
    WALL,
)
from gridvac.traces.scene import TruePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OUT_OF_REACH = "#c9ced8"
_MISSED = "#ee8a78"  # strong, as a missed stripe may be one pixel wide
# None of these hides whether the floor under it was covered.
_LOOKS: dict[str, dict[str, Any]] = {
    "carpet": {"fill": False, "hatch": "..", "edgecolor": "#8a63b8", "linewidth": 0.8},
    "threshold": {"facecolor": "#c98a0055", "edgecolor": "#8a5a00", "linewidth": 1},
    "drop": {"fill": False, "hatch": "///", "edgecolor": DIRT, "linewidth": 0.5},
}
_DOCK_METRES = (0.06, 0.2)


def draw_true_path(true_path: TruePath, title: str) -> "Figure":
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Circle, Patch, Rectangle

    from gridvac.traces.lettering import LetteredFigure

    ground = true_path.ground
    if true_path.head_reach is None or true_path.covered is None:
        reach, done, done_name = ground.mask_of("-"), true_path.swept(), "swept"
    else:
        reach, done, done_name = true_path.head_reach, true_path.covered, "covered"
    shades = ground.mask_of("-.").astype(int) + reach + done  # indices into `colours` below
    height_m, width_m = (side * ground.pixel_mm / 1000 for side in shades.shape)
    inches = LONG_SIDE_INCHES / max(height_m, width_m)
    size = (max(width_m * inches + 0.8, MIN_WIDTH_INCHES), height_m * inches + 1.9)
    figure = LetteredFigure(size, dpi=130, layout="compressed")
    axes = figure.subplots()
    axes.set_title(title, fontsize=11, parse_math=False)
    colours = {"wall": WALL, "out of reach": _OUT_OF_REACH, "missed": _MISSED, done_name: VISITED}
    axes.imshow(
        shades, cmap=ListedColormap(list(colours.values())), vmin=0, vmax=3,
        extent=(0, width_m, height_m, 0), interpolation="nearest",
    )  # fmt: skip
    axes.set_xlabel("metres", fontsize=8)
    axes.tick_params(labelsize=8, length=2)
    areas = {"carpet": ground.carpets, "threshold": ground.thresholds, "drop": ground.cliffs}
    for name, rectangles in areas.items():
        for number, (left, top, right, bottom) in enumerate(np.divide(rectangles, 1000)):
            area = Rectangle((left, top), right - left, bottom - top, label="" if number else name)
            area.set(**_LOOKS[name])
            axes.add_patch(area)
    axes.set(xlim=(0, width_m), ylim=(height_m, 0))

    xs, ys = np.transpose(true_path.path) / 1000
    axes.plot(xs, ys, color=PATH, linewidth=0.5, label="path")
    for number, (x1, y1, x2, y2) in enumerate(np.divide(ground.virtual_walls, 1000)):
        label = "" if number else "virtual wall"
        axes.plot((x1, x2), (y1, y2), "o--", color=DIRT, markevery=[0], lw=1.5, label=label)
    radius_m = ground.radius_mm / 1000
    if ground.docked:
        x_mm, y_mm, heading = ground.docked
        centre = (x_mm / 1000, y_mm / 1000)
        corner = (centre[0] + radius_m, centre[1] - _DOCK_METRES[1] / 2)
        dock = Rectangle(corner, *_DOCK_METRES, angle=-degrees(heading), rotation_point=centre)
        dock.set(color=DOCK, label="dock", zorder=5)
        axes.add_patch(dock)
    else:
        axes.plot(xs[0], ys[0], "x", color=DOCK, markeredgewidth=2, label="start", zorder=5)
    axes.add_patch(Circle((xs[-1], ys[-1]), radius_m, fc=ROBOT, ec=WALL, label="robot", zorder=4))
    front = (xs[-1] + radius_m * cos(true_path.heading), ys[-1] - radius_m * sin(true_path.heading))
    axes.plot((xs[-1], front[0]), (ys[-1], front[1]), color=WALL, linewidth=1, zorder=5)

    patches = [Patch(fc=colour, ec=WALL, lw=0.5, label=name) for name, colour in colours.items()]
    handles = [*patches, *axes.get_legend_handles_labels()[0]]
    figure.legend(
        handles=handles, loc="outside lower center", ncols=8 if len(handles) <= 8 else 5,
        frameon=False, fontsize=8, columnspacing=1, handletextpad=0.4, handlelength=1.2,
    )  # fmt: skip
    return figure
