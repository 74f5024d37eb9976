"""The wiring.svg of a build. It ends in a checksum, which tells it from a user's file or edit."""

from pathlib import Path
from zlib import crc32

from gridvac.config.boards import Board
from gridvac.config.files import naming
from gridvac.config.outputs import write_whole

FILE_NAME = "wiring.svg"
_MAX_BYTES = 1 << 20  # ten times the largest diagram


def is_users_file(path: Path) -> bool:
    with naming(path):
        if path.is_symlink():
            return True
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            return path.exists()
        content = path.read_bytes()
    return content != _signed(content.rpartition(b"<!--")[0])


def save_diagram(board: Board, path: Path) -> bool:
    """Says whether there is one. A board with no robot has none, and loses an earlier one."""
    if not board.settings.robot:
        with naming(path):
            path.unlink(missing_ok=True)
        return False
    from gridvac.diagrams.robot_diagram import wiring_svg  # Schemdraw takes a second to import

    write_whole(path, _signed(wiring_svg(board).encode()))
    return True


def _signed(svg: bytes) -> bytes:
    return svg + b"<!-- Drawn by gridvac build, %08x -->\n" % crc32(svg)
