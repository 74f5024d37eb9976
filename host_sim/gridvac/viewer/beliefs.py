"""Follows what each robot believes, and tells the page what has changed."""

import struct
from binascii import crc32
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import cos, sin
from typing import Any

import numpy as np

from gridvac.errors import AgentError, InputError
from gridvac.maps.plan import Place
from gridvac.targets.target import AskBelief
from gridvac.traces.records import Header, Step
from gridvac_fw.link.belief import NOWHERE, PIECE_FORMAT, SUMMARY_FORMAT, window
from gridvac_fw.mapping.grid import DIRT_LEFT, TERRAIN, VISITED

_SUMMARY = struct.Struct(SUMMARY_FORMAT)
_MARGIN_CELLS = 1 << 15  # a map may slip past the room, as far as its coordinates can count
_MAX_MAP_CELLS = 4 << 20
_DIRTY = 4  # as DIRTY in static/belief.js
# What the page is sent for each value of a cell in an agent's map.
_SHOWN = bytes((cell & TERRAIN) | (_DIRTY if cell & DIRT_LEFT else 0) for cell in range(256))


@dataclass(frozen=True)
class Canvas:
    """The grid that the page draws a robot's own map on. It holds only the known cells."""

    width: int
    height: int
    transform: tuple[float, ...]  # from its cells to the room's, as a 2D canvas takes one


def canvas_of(header: Header) -> Canvas:
    width, height, ground = len(header.rows[0]), len(header.rows), header.ground
    if ground is None:
        shift = -_MARGIN_CELLS
        return Canvas(width - 2 * shift, height - 2 * shift, (1, 0, 0, 1, shift, shift))
    # A board's robot has a cell size of its own, and its east is where it faced at the start.
    x_mm, y_mm, heading = ground.origin
    scale = ground.pitch_mm / ground.cell_mm
    # A rotation and a scaling, which put the canvas's middle cell on the robot's origin.
    c, s = scale * cos(heading), scale * sin(heading)
    middle = _MARGIN_CELLS + 0.5
    x, y = x_mm / ground.cell_mm - middle * (c + s), y_mm / ground.cell_mm - middle * (c - s)
    return Canvas(2 * _MARGIN_CELLS + 1, 2 * _MARGIN_CELLS + 1, (c, -s, s, c, x, y))


class Beliefs:
    def __init__(self, header: Header, ask: AskBelief) -> None:
        canvas, robots = canvas_of(header), range(len(header.agents))
        self._header = header
        self._copies = [_MapCopy(partial(ask, robot), canvas) for robot in robots]
        self._places = list(header.starts)
        self._last_places: list[tuple[float, float] | None] = [None for _ in robots]

    def after(self, step: Step) -> dict[str, Any] | None:
        """Call it when the step's agent has acted, and before it acts again."""
        for fault in step.mishaps:
            if fault.robot is not None and fault.cell and fault.robot < len(self._places):
                self._places[fault.robot] = fault.cell
        x, y = self._places[step.robot]  # where it was when it sensed
        self._places[step.robot] = step.at
        if self._header.ground:
            x = y = 0
        belief = self._ask(step, (x + _MARGIN_CELLS, y + _MARGIN_CELLS))
        place = None
        if step.motion and (ground := self._header.ground):
            x_mm, y_mm = step.motion.believed
            place = x_mm / ground.cell_mm, y_mm / ground.cell_mm
        elif belief and (at := belief["at"]):
            # The agent learns of its move with its next percept, which the last move never has.
            shift = 0.5 - _MARGIN_CELLS
            place = at[0] + step.at[0] - x + shift, at[1] + step.at[1] - y + shift
        self._last_places[step.robot] = place
        return belief

    def last_places(self) -> list[tuple[float, float] | None]:
        """Where each robot believes that it is after its last action, in the room's cells."""
        return self._last_places

    def _ask(self, step: Step, true_place: Place) -> dict[str, Any] | None:
        try:
            return self._copies[step.robot].update(true_place)
        except AgentError as error:
            # The run would lay an AgentError on the robot whose turn has now come.
            agent = self._header.agents[step.robot]
            raise InputError(f"the belief of {agent} failed at step {step.t}: {error}") from None


class _MapCopy:
    """A copy of one robot's map, whose (0, 0) lies where the robot was when it began that map.

    Each summary from the agent has the cells round the robot and a CRC of the whole map. The whole
    is fetched only when the patched copy fails that check.
    """

    def __init__(self, ask: Callable[[bytes], bytes], canvas: Canvas) -> None:
        self._ask, self._canvas = ask, canvas
        self._cells = bytearray()
        self._left = self._top = self._width = self._height = 0
        self._origin: Place | None = None
        self._has_offered = True

    def update(self, true_place: Place) -> dict[str, Any] | None:
        summary = self._ask(b"") if self._has_offered else b""
        if len(summary) < _SUMMARY.size:
            self._has_offered = self._origin is not None  # if it never had a map, stop asking
            return None
        x, y, dock_x, dock_y, left, top, width, height, crc = _SUMMARY.unpack_from(summary)
        is_fresh = self._resize(left, top, width, height)
        changed, mode = self._patch(window(x - left, y - top, width, height), summary)
        if crc32(self._cells) != crc:
            changed += self._fetch()
        is_new_map = (x, y) == (0, 0) and true_place != self._origin and self._visited() <= 1
        if is_new_map or self._origin is None:
            self._origin, is_fresh = true_place, True
        if is_fresh:
            changed = np.flatnonzero(self._cells).tolist()
        east, south = self._origin
        return {
            "mode": mode.decode(errors="replace"),
            "at": None if x == NOWHERE else (x + east, y + south),
            "dock": None if dock_x == NOWHERE else (dock_x + east, dock_y + south),
            "fresh": is_fresh,
            "cells": self._on_the_canvas(changed, left + east, top + south),
        }

    def _resize(self, left: int, top: int, width: int, height: int) -> bool:
        """Fit the copy to the map. True if the map has not simply grown, so the copy is cleared."""
        old_width, old_height = self._width, self._height
        column, row = self._left - left, self._top - top
        if (column, row, width, height) == (0, 0, old_width, old_height):
            return False
        if width * height > _MAX_MAP_CELLS:
            raise AgentError(f"the agent's map has more than {_MAX_MAP_CELLS:,} cells")
        cells = np.zeros((height, width), np.uint8)
        has_grown = 0 <= column <= width - old_width and 0 <= row <= height - old_height
        if has_grown:
            old = np.reshape(self._cells, (old_height, old_width))
            cells[row : row + old_height, column : column + old_width] = old
        self._cells = bytearray(cells.tobytes())
        self._left, self._top, self._width, self._height = left, top, width, height
        return not has_grown

    def _patch(self, spans: list[tuple[int, int]], summary: bytes) -> tuple[list[int], bytes]:
        """The indexes that the summary's window changed, and what follows the window."""
        cells, changed, at = self._cells, [], _SUMMARY.size
        for start, end in spans:
            piece = summary[at : at + end - start]
            at += end - start
            if piece != cells[start:end]:
                changed += [i for i, cell in enumerate(piece, start) if cell != cells[i]]
                cells[start : start + len(piece)] = piece
        return changed, summary[at:]

    def _fetch(self) -> list[int]:
        old, cells = self._cells, bytearray()
        while len(cells) < len(old):
            if not (piece := self._ask(struct.pack(PIECE_FORMAT, len(cells)))):
                raise AgentError("the agent's map changed while it was being read")
            cells += piece
        self._cells = cells[: len(old)]
        changed: list[int] = np.flatnonzero(np.not_equal(self._cells, old)).tolist()
        return changed

    def _visited(self) -> int:
        shown = self._cells.translate(_SHOWN)
        return shown.count(VISITED) + shown.count(VISITED | _DIRTY)

    def _on_the_canvas(self, indexes: list[int], left: int, top: int) -> list[int]:
        """Each cell's index there, followed by its value."""
        canvas, pairs = self._canvas, []
        for index in indexes:
            x, y = index % self._width + left, index // self._width + top
            if 0 <= x < canvas.width and 0 <= y < canvas.height:
                pairs += [y * canvas.width + x, _SHOWN[self._cells[index]]]
        return pairs
