"""A table and its pictures as HTML that needs no other file: for reports and notebooks."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class TextTable:
    """A table, ready to print."""

    headings: list[str]
    rows: list[list[str]]
    text_columns: int  # these come first; the rest hold numbers


def readable(value: object, like: float | None = None) -> str:
    """A number with as many decimals as the size of `like`, or its own, calls for."""
    if not isinstance(value, float):
        return f"{value:,}" if type(value) is int else str(value)
    size = abs(value if like is None else like)
    if size >= 1000 or size == 0:
        decimals = 0
    elif size >= 100:
        decimals = 1
    else:
        decimals = 2 if size > 1 else 3
    return f"{value:,.{decimals}f}"


def as_png(figure: "Figure") -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()


def templates(*folders: Path) -> "Environment":
    """Those in the folders and those beside this module. They escape all text."""
    from jinja2 import Environment, FileSystemLoader

    loader = FileSystemLoader([*folders, Path(__file__).parent])
    return Environment(loader=loader, autoescape=True, trim_blocks=True)


def render(
    *,
    title: str,
    table: TextTable,
    pictures: Mapping[str, bytes],
    lead: str = "",
    notes: Sequence[str] = (),
    settings: Mapping[str, str] | None = None,
    whole_page: bool = False,
) -> str:
    """`pictures` are PNG files by their descriptions. All text is escaped."""
    page = templates().get_template("page.html")
    return page.render(
        title=title,
        lead=lead,
        table=table,
        notes=notes,
        pictures={name: b64encode(png).decode() for name, png in pictures.items()},
        settings=settings,
        whole_page=whole_page,
    )
