"""An agent's belief as bytes, for a host that asks. Both ends use this file.

A map is too long to send at each step. So a summary has the cells round the robot and the map's
CRC, and the host asks for the rest only when its own copy no longer fits that.
"""

import binascii
import struct

from gridvac_fw.agent import Belief

# A summary begins with x and y of the robot and of the dock, and the map's left, top, width,
# height and CRC-32. The cells of `window` follow, and then the mode as text.
SUMMARY_FORMAT = "<hhhhhhHHI"
PIECE_FORMAT = "<I"  # a request for the cells from this index on
NOWHERE = -0x8000  # the x and y of a place that is unknown
_PIECE_CELLS = 480  # 20 frames
_MAX_MODE_CHARACTERS = 40
_REACH = 2  # cells from the robot; one step seldom changes any further away


def window(x: int, y: int, width: int, height: int) -> list[tuple[int, int]]:
    """The cells round a column and row, as a start and an end index for each row."""
    first, end = max(x - _REACH, 0), min(x + _REACH + 1, width)
    rows = range(max(y - _REACH, 0), min(y + _REACH + 1, height))
    return [(row * width + first, row * width + end) for row in rows] if first < end else []


def answer(agent: object, request: bytes) -> bytes:
    """A summary for an empty request, else a piece. Nothing if the agent offers no belief."""
    offer = getattr(agent, "offer_belief", None)
    belief: Belief | None = offer() if offer else None
    if belief is None:
        return b""
    cells, width, left, top = belief.cells, belief.width, belief.left, belief.top
    if request:
        start = struct.unpack(PIECE_FORMAT, request)[0]
        return bytes(cells[start : start + _PIECE_CELLS])
    height = len(cells) // width if width else 0
    if len(cells) != width * height:
        raise ValueError("a belief's cells must be whole rows of its width")
    x, y = belief.at or (NOWHERE, NOWHERE)
    dock_x, dock_y = belief.dock or (NOWHERE, NOWHERE)
    crc = binascii.crc32(cells)
    summary = struct.pack(SUMMARY_FORMAT, x, y, dock_x, dock_y, left, top, width, height, crc)
    for start, end in window(x - left, y - top, width, height):
        summary += cells[start:end]
    return summary + belief.mode[:_MAX_MODE_CHARACTERS].encode()
