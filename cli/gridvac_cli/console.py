"""The console for tables, colours and animations."""

from typing import Any

from rich.console import Console
from rich.text import Text

from gridvac.printing import printable


class TextConsole(Console):
    """Shows every string as it is: it obeys no markup, emoji code or escape code in one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(highlight=False, markup=False, emoji=False, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text, keep_lines=True), **options)
