"""The figures that the page shows at each step. The page itself works none out."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field

from gridvac.config.tables import checked
from gridvac.traces.figure_text import (
    SCORE_UNITS,
    duration_text,
    ending_text,
    percent_text,
    ranked,
    score_text,
)
from gridvac.traces.records import Header, Step
from gridvac_fw.agent import ACTION_NAMES, MOVES

_MOVE_NAMES = frozenset(ACTION_NAMES[move] for move in MOVES)


class _RobotAtTheEnd(BaseModel):
    battery: int | None = None  # the first release's traces lack it


class RecordedResult(BaseModel, allow_inf_nan=False):
    """What the page needs of a result, which may come from a trace."""

    ended: Literal["clean", "stop", "steps"]
    steps: int
    score: float
    robots: list[_RobotAtTheEnd]
    seconds: float | None = Field(None, ge=0, le=1e12)
    head_coverage: float | None = None
    swept: float | None = None
    message: str | None = None
    notice: str | None = None


class RunningFigures:
    """Counts as a result does, from the records alone, so that it can follow a trace."""

    def __init__(self, header: Header) -> None:
        self._ground = header.ground
        run = header.settings.get("run")
        run = run if isinstance(run, dict) else {}
        self._step_limit = run.get("steps")
        self._score_has_unit = not header.ground and str(run.get("score")) in SCORE_UNITS
        self._knows_dirt = not is_robot_log(header)
        self._places = list(header.starts)
        self._cleaned, self._moves = [0] * len(header.agents), [0] * len(header.agents)
        self._dirt_left = sum(units for _, _, units in header.dirt)
        self._score = header.score
        self._steps, self._t = 0, -1
        # With a board.
        self._is_moving = False
        self._seconds = self._covered = 0.0
        self._state = ""

    def before(self, step: Step) -> dict[str, Any] | None:
        """Takes in a record. For the first of a step, gives the figures as that step begins."""
        self._end_move(step.percept.blocked)
        figures = self._figures() if step.t != self._t else None
        self._t = step.t
        if step.action != "stop" or step.motion:
            self._steps = step.t + 1
        for fault in step.mishaps:
            if fault.cell and fault.robot is not None and fault.robot < len(self._places):
                self._places[fault.robot] = fault.cell
        removed = step.removed
        if motion := step.motion:
            removed = sum(units for _, _, units in motion.removed)
            self._is_moving = step.action in _MOVE_NAMES
            self._seconds, self._state = motion.seconds, motion.state
            self._covered = motion.swept if motion.head_coverage is None else motion.head_coverage
        else:
            self._moves[step.robot] += step.at != self._places[step.robot]
            self._places[step.robot] = step.at
        self._cleaned[step.robot] += removed
        self._dirt_left += len(step.regrew) - removed
        self._score = step.score
        return figures

    def at_the_end(self, result: Mapping[str, Any] | str) -> dict[str, Any]:
        """`result` is the run's, or else says why it has none."""
        self._end_move(False)
        ending, batteries = str(result), []
        if not isinstance(result, str):
            last = checked(RecordedResult, dict(result))
            # Records round these, and a board's last one goes on for a while after the run.
            self._score, self._seconds = last.score, last.seconds or 0
            self._covered = (last.swept if last.head_coverage is None else last.head_coverage) or 0
            has_board = self._ground is not None
            ending = ending_text(last.ended, last.steps, self._step_limit, has_board, last.message)
            ending = ". ".join(as_sentence(text) for text in (ending, last.notice) if text)
            batteries = [robot.battery for robot in last.robots]
        return self._figures() | {"steps": self._steps, "ending": ending, "batteries": batteries}

    def _end_move(self, is_blocked: bool) -> None:
        """A body keeps to no cells, so only its next percept tells a move from a bump."""
        self._moves[0] += self._is_moving and not is_blocked
        self._is_moving = False

    def _figures(self) -> dict[str, Any]:
        cleaned, moves, knows_dirt = self._cleaned, self._moves, self._knows_dirt
        figures: dict[str, Any] = {
            "ranking": [
                (robot, cleaned[robot] if knows_dirt else None, moves[robot])
                for robot in ranked(cleaned, moves)
            ],
            "dirt_left": self._dirt_left if knows_dirt else None,
        }
        if self._score is not None:
            figures["score"] = score_text(self._score, self._score_has_unit)
        if self._ground:
            measure = "covered" if self._ground.head_reach else "swept"
            facts = [f"{percent_text(self._covered)} {measure}", duration_text(self._seconds)]
            figures["facts"] = " · ".join(filter(None, [*facts, self._state]))
        return figures


def as_sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def is_robot_log(header: Header) -> bool:
    """A real robot knows nothing of the true room, its dirt or a score."""
    return header.scenario == "robot" and header.score is None
