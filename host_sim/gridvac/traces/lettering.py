"""Finds fonts for the names in a picture, which may be in any script."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

from gridvac.printing import printable, warn

_NO_FONT = "pictures show boxes for letters that no font here has; install one, such as Noto"


class LetteredFigure(Figure):
    """Falls back on any installed font. If none will do, it says so once, not for each letter."""

    def draw(self, renderer: RendererBase) -> None:
        with _quiet_about_fonts():
            for text in self.findobj(Text):
                _fit_fonts(text)
            super().draw(renderer)


@contextmanager
def _quiet_about_fonts() -> Iterator[None]:
    def is_news(record: logging.LogRecord) -> bool:
        return "Failed to find font weight" not in record.getMessage()  # many fonts have no bold

    logger = logging.getLogger("matplotlib.font_manager")
    logger.addFilter(is_news)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            yield
    finally:
        logger.removeFilter(is_news)


def _fit_fonts(text: Text) -> None:
    text.set_text(words := printable(text.get_text(), keep_lines=True).expandtabs(1))
    if words.isascii():
        return
    usual = get_font(findfont(text.get_fontproperties()))
    lacking = sorted(each for each in set(words) - {"\n"} if not usual.get_char_index(ord(each)))
    families = list(text.get_fontfamily())
    for letter in lacking:
        if not (family := _family_with(letter)):
            warn(_NO_FONT)
        elif family not in families:
            families.append(family)
    text.set_fontfamily(families)


@cache
def _family_with(letter: str) -> str | None:
    for family, file in _installed_fonts():
        with suppress(OSError, RuntimeError):  # it was removed, or is damaged
            if get_font(file).get_char_index(ord(letter)):
                return family
    return None


@cache
def _installed_fonts() -> list[tuple[str, str]]:
    """Each family with its regular face, which has the most letters. Sans-serif comes first."""
    # Matplotlib's own list is from the first time that it ran.
    for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(file)
    files: dict[str, str] = {}
    for font in sorted(fontManager.ttflist, key=_preference):
        # A "last resort" font has a box for every letter.
        if font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", ""):
            files.setdefault(font.name, font.fname)
    return list(files.items())


def _preference(font: FontEntry) -> tuple[bool, str, bool]:
    return "Sans" not in font.name, font.name, font.weight not in (400, "normal")
