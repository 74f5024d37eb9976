"""A board is a folder with a board.toml, built in or the user's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridvac.config.board_file import BoardFile
from gridvac.config.files import StrPath, naming
from gridvac.config.own_drivers import with_classes_named
from gridvac.config.tables import checked
from gridvac.config.toml_file import read_toml
from gridvac.errors import InputError, unknown

_FILE_NAME = "board.toml"
_IN_A_WHEEL = Path(__file__).parents[2] / "gridvac_boards"
_IN_A_CHECKOUT = Path(__file__).parents[3] / "boards"


@dataclass(frozen=True)
class Board:
    name: str
    settings: BoardFile
    file: Path

    def for_firmware(self, agents: Sequence[str] = ()) -> dict[str, Any]:
        """Its board.json. `agents` are the user's, by their names on the board."""
        wanted = set(BoardFile.model_fields) - {"description"} if self.settings.robot else {"chip"}
        if self.settings.robot != "create2":  # the firmware keeps all of this in its heap
            wanted -= {"roomba"}
        if not self.settings.own_drivers:
            wanted -= {"own_pins"}
        settings = self.settings.model_dump(include=wanted, exclude_none=True)
        return settings | {"name": self.name, "agents": list(agents)}


def built_in_boards() -> dict[str, Path]:
    folder = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    return {path.parent.name: path for path in sorted(folder.glob(f"*/{_FILE_NAME}"))}


def find_board(source: StrPath, folder: Path = Path()) -> Path:
    """The file for a built-in's name, or for a folder or a TOML file relative to `folder`."""
    built_in, given = built_in_boards(), Path(source).expanduser()
    path = folder / given
    with naming(path):
        if path.is_dir():
            matches = (file for file in path.iterdir() if file.name.lower() == _FILE_NAME)
            path = next(matches, path / _FILE_NAME)
        if isinstance(source, str) and (built_in_file := built_in.get(source.lower())):
            # The user may have edited a copy, and would get the original's pins with no warning.
            if (
                path.name.lower() == _FILE_NAME
                and path.is_file()
                and not path.samefile(built_in_file)
            ):
                raise InputError(
                    f"a built-in board has this name too; write ./{source} for your folder, "
                    "or rename it"
                )
            return built_in_file
    if not path.suffix and len(given.parts) == 1:
        raise unknown("board", str(source), [*built_in, f"a folder with a {_FILE_NAME}"])
    return path


def load_board(source: StrPath) -> Board:
    path = find_board(source)
    with naming(path):
        name = path.resolve().parent.name if path.name.lower() == _FILE_NAME else path.stem
        settings = checked(BoardFile, read_toml(path))
        return Board(name, with_classes_named(settings, path.parent), path)


def built_in_board(name: str) -> Board:
    """A built-in board, even where the user has a folder of the same name."""
    return load_board(built_in_boards()[name])
