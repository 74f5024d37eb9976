"""Draws a study's means with their intervals: as bars, as lines, or as a trade-off."""

from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Annotation
from matplotlib.ticker import FuncFormatter, NullFormatter
from matplotlib.transforms import Bbox

from gridvac.printing import printable
from gridvac.studies.file import ChartSettings
from gridvac.studies.plan import StudyPlan
from gridvac.studies.statistics import Row
from gridvac.traces.lettering import LetteredFigure
from gridvac.traces.page import readable

# Okabe and Ito's colours, which stay distinct to colour-blind readers.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555")
_MARKERS = "os^Dv"
_STYLE: Any = {
    "text.parse_math": False,  # users' names may hold a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "font.size": 10,
}
_WIDTH_INCHES = 8
_HEIGHT_INCHES = 4.8
_BAR_INCHES = 0.24
_DPI = 130
_MAX_LABELS = 120
_MAX_POINT_LABELS = 30
_LINE_POINTS = 11
_MAX_LEGEND_ENTRIES = 20
_LABEL_CHARACTERS = 60
_LOG_RATIO = 20  # an axis is logarithmic if its largest mean is this many times its smallest

_Series = tuple[str, list[Row], dict[str, Any]]  # an agent, its rows, and its colour and marker


def draw_chart(
    chart: ChartSettings, plan: StudyPlan, rows: list[Row], left_out: Sequence[Row] = ()
) -> Figure:
    with rc_context(_STYLE):
        layout = ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1)
        figure = LetteredFigure((_WIDTH_INCHES, _HEIGHT_INCHES), dpi=_DPI, layout=layout)
        axes = figure.subplots()
        series = list(_by_agent(plan, rows))
        if chart.x:
            marks = _trade_off(axes, series, chart.x, chart.y)
            # One agent's curve is read by its slope, which a logarithm would bend.
            _scale(axes, axes.xaxis, rows, chart.x, may_be_log=len(series) > 1)
            _scale(axes, axes.yaxis, rows, chart.y, may_be_log=len(series) > 1)
            subject = f"{chart.y} against {chart.x}"
        elif not chart.bars and _is_numeric(plan):
            marks = _lines(axes, series, plan, chart.y)
            _scale(axes, axes.yaxis, rows, chart.y)
            subject = chart.y
        else:
            slots = min(len(rows) + len(plan.cases), _MAX_LABELS)
            figure.set_figheight(1.9 + slots * _BAR_INCHES)
            marks = _bars(axes, series, plan, chart.y, _scale(axes, axes.xaxis, rows, chart.y))
            subject = chart.y
        if plan.case_heading:
            subject += f", by {plan.case_heading}"
        title = fill(f"{plan.title}: {subject}", _LABEL_CHARACTERS)
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold", pad=12)
        if plan.case_heading or chart.x:
            names = [_short(name) for name, _, _ in series[:_MAX_LEGEND_ENTRIES]]
            figure.legend(marks[: len(names)], names, loc="outside right upper", frameon=False)
        note = "Means with 95% intervals."
        if any(row.step_limit_hits for row in rows):
            note += f"  * Some runs hit the {plan.limit_name}."
        if left_out:
            agents = _short(", ".join(dict.fromkeys(row.agent for row in left_out)))
            note += f"\nLeft out where it failed, or saved by stopping with dirt left: {agents}."
        figure.supxlabel(note, fontsize=8, color="#555555")
        if chart.x:
            figure.draw_without_rendering()
            _stack_labels(axes)
    return figure


def _by_agent(plan: StudyPlan, rows: list[Row]) -> Iterator[_Series]:
    for number, agent in enumerate(plan.agents):
        look = {
            "color": _COLOURS[number % len(_COLOURS)],
            "marker": _MARKERS[number % len(_MARKERS)],
        }
        if own := [row for row in rows if row.agent == agent]:
            yield agent, own, look


def _is_numeric(plan: StudyPlan) -> bool:
    return len(plan.cases) > 1 and all(
        list(case.varied) == [plan.case_heading]
        and type(case.varied[plan.case_heading]) in (int, float)
        for case in plan.cases
    )


def _scale(axes: Axes, axis: Axis, rows: list[Row], measure: str, may_be_log: bool = True) -> bool:
    """Label a measure's axis. True if its range calls for a logarithmic one."""
    means = [row.mean[measure] for row in rows]
    logarithmic = may_be_log and min(means) >= 1 and max(means) > _LOG_RATIO * min(means)
    if logarithmic:
        (axes.set_xscale if axis is axes.xaxis else axes.set_yscale)("log")
        axis.set_minor_formatter(NullFormatter())
    # Adding 0 turns -0.0 into 0.0.
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 9) + 0:,.10g}"))
    axis.set_label_text(f"{measure} (log scale)" if logarithmic else measure)
    axis.grid(True)
    return logarithmic


def _bars(
    axes: Axes, series: list[_Series], plan: StudyPlan, measure: str, as_dots: bool
) -> list[Any]:
    """A bar's length means nothing on a logarithmic axis, so there it is a dot."""
    first_slot = {case.label: n * (len(series) + 0.7) for n, case in enumerate(plan.cases)}
    labelled = len(series) * len(plan.cases) <= _MAX_LABELS
    marks: list[Any] = []
    for number, (_, rows, look) in enumerate(series):
        slots = [first_slot[row.case] + number for row in rows]
        means, errors = _estimates(rows, measure)
        if as_dots:
            marks.append(axes.errorbar(means, slots, xerr=errors, linestyle="none", **look))
        else:
            marks.append(axes.barh(slots, means, 0.85, xerr=errors, color=look["color"]))
        for row, slot, mean, error in zip(rows, slots, means, errors, strict=True):
            if labelled:
                place = (mean + error if as_dots else max(mean + error, 0), slot)
                _label(axes, readable(mean) + _flag(row), place, (7, 0), va="center")
    if plan.case_heading:
        middles = [slot + (len(series) - 1) / 2 for slot in first_slot.values()]
        axes.set_ylabel("" if plan.case_heading == "case" else fill(plan.case_heading, 40))
        every = 1 + len(middles) // _MAX_LABELS
        axes.set_yticks(middles[::every], [fill(_short(name), 24) for name in first_slot][::every])
        for slot in list(first_slot.values())[1:] if len(series) > 1 else ():
            axes.axhline(slot - 0.85, color="#cccccc", linewidth=0.6)
    else:
        axes.set_yticks(range(len(series)), [_short(name) for name, _, _ in series])
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.16)
    if not any(row.mean[measure] or row.ci95[measure] for _, rows, _ in series for row in rows):
        axes.set_xlim(0, 1)  # or it would be centred on zero
    axes.set_ylim(max(first_slot.values()) + len(series) - 0.2, -0.8)
    return marks


def _lines(axes: Axes, series: list[_Series], plan: StudyPlan, measure: str) -> list[Any]:
    key, marks = plan.case_heading, []
    ticks = sorted({row.settings[key] for _, rows, _ in series for row in rows})
    nudge = (ticks[-1] - ticks[0]) / 25 / len(series)  # so that no agent hides another
    for number, (_, rows, look) in enumerate(series):
        rows = sorted(rows, key=lambda row: row.settings[key])
        values = [row.settings[key] + (number - (len(series) - 1) / 2) * nudge for row in rows]
        means, errors = _estimates(rows, measure)
        marks.append(axes.errorbar(values, means, errors, elinewidth=0.8, **look))
        for row, place in zip(rows, zip(values, means, strict=True), strict=True):
            if row.step_limit_hits:
                _label(axes, "*", place, (5, 2), fontsize=13)
    axes.set_xlabel(key)
    return marks


def _trade_off(axes: Axes, series: list[_Series], x: str, y: str) -> list[Any]:
    marks = []
    for _, rows, look in series:
        rows = sorted(rows, key=lambda row: row.mean[x])
        (xs, x_errors), (ys, y_errors) = _estimates(rows, x), _estimates(rows, y)
        marks.append(axes.errorbar(xs, ys, y_errors, x_errors, linewidth=1, **look))
        # Cases that come to the same share one label.
        labels: dict[tuple[float, float], list[str]] = {}
        for row, place in zip(rows, zip(xs, ys, strict=True), strict=True):
            labels.setdefault(place, []).append(row.case + _flag(row))
        labelled = sum(len(own) for _, own, _ in series) <= _MAX_POINT_LABELS
        for place, names in labels.items() if labelled else ():
            _label(axes, _short(", ".join(names)), place, (6, 6), color=look["color"])
    axes.margins(0.1)
    return marks


def _stack_labels(axes: Axes) -> None:
    """Raise each label until it covers no other, with a leader line back to its point."""
    taken: list[Bbox] = []
    for label in [text for text in axes.texts if isinstance(text, Annotation)]:
        right_points, up_points = first_place = label.xyann
        while label.get_window_extent().count_overlaps(taken):
            up_points += _LINE_POINTS
            label.xyann = (right_points, up_points)
        taken.append(label.get_window_extent())
        if label.xyann != first_place:
            leader = {"arrowstyle": "-", "color": label.get_color(), "linewidth": 0.4}
            axes.annotate("", label.xy, label.xyann, textcoords="offset points", arrowprops=leader)


def _estimates(rows: list[Row], measure: str) -> tuple[list[float], list[float]]:
    return [row.mean[measure] for row in rows], [row.ci95[measure] or 0 for row in rows]


def _label(
    axes: Axes, text: str, place: tuple[float, float], offset_points: tuple[int, int], **look: Any
) -> None:
    look.setdefault("fontsize", 9)
    axes.annotate(text, place, offset_points, textcoords="offset points", **look)


def _flag(row: Row) -> str:
    return " *" if row.step_limit_hits else ""


def _short(text: str) -> str:
    """A path's end says more than its start."""
    text = printable(text)
    return text if len(text) <= _LABEL_CHARACTERS else "…" + text[-_LABEL_CHARACTERS:]
