"""The firmware's commands, with checked answers and a deadline on every wait."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import ceil
from typing import Any, Protocol, TypeVar

from pydantic import Base64Bytes, BaseModel, ValidationError

from gridvac.config.board_file import BoardFile, BodySettings
from gridvac.errors import GridvacError, TargetError
from gridvac.printing import printable
from gridvac_hil.link.robot_status import RobotStatus

_Answer = TypeVar("_Answer", bound=BaseModel)
_MAX_FILE_BYTES = 1 << 20
_POLL_S = 0.25
WAKE_S = 5  # enough for a Roomba
_MOTION_S = 120  # beyond the firmware's own deadline for the longest


class Channel(Protocol):
    """A robot on a port, or a simulated one."""

    def command(self, request: dict[str, Any]) -> dict[str, Any]: ...

    def sleep(self, seconds: float) -> None: ...


class RobotStoppedError(GridvacError):
    """The robot gave up a job."""

    exit_status = 1


class _FlashedBoardFile(BoardFile):
    name: str
    agents: list[str]


class _FilePiece(BaseModel):
    data: Base64Bytes


class RobotClient:
    def __init__(self, channel: Channel) -> None:
        self._command = channel.command
        self.sleep = channel.sleep

    def do(self, verb: str, **arguments: object) -> RobotStatus:
        return self._ask(RobotStatus, {"do": verb} | arguments)

    def status(self) -> RobotStatus:
        return self.do("status")

    def require_new_firmware(self, what: str) -> None:
        """Ask before `file`, or any command that the first release's firmware does not know."""
        if not self.status().keeps_a_map:
            raise TargetError(f"the robot's firmware is too old for {what}; run gridvac flash")

    def board(self) -> BoardFile:
        """The board.toml that it was flashed with."""
        return self._ask(_FlashedBoardFile, {"do": "board"})

    def body(self) -> BodySettings:
        if (body := self.board().body) is None:
            raise TargetError("the board has no body; run gridvac flash with a robot's board")
        return body

    def log_from(self, offset: int) -> bytes:
        return self._ask(_FilePiece, {"do": "log", "offset": offset}).data

    def file(self, name: str) -> bytes:
        """One of those that `gridvac_fw.app.store` names. It is empty if the robot has none."""
        content = b""
        while piece := self._ask(
            _FilePiece, {"do": "file", "name": name, "offset": len(content)}
        ).data:
            content += piece
            if len(content) > _MAX_FILE_BYTES:
                raise TargetError(f"the robot's {name} does not end; run gridvac flash")
        return content

    def wait(
        self, is_done: Callable[[RobotStatus], object], seconds: float, poll_s: float = _POLL_S
    ) -> RobotStatus:
        """Polls until `is_done` accepts a status or the time is up, and returns the last status."""
        status = self.status()
        for _ in range(ceil(seconds / poll_s)):
            if is_done(status):
                break
            self.sleep(poll_s)
            status = self.status()
        return status

    def wake(self) -> RobotStatus:
        """Waits for the sensors and the gyro to answer, as a sleeping Roomba's do not at first."""
        return self.wait(lambda status: status.base_answers and status.gyro_answers, WAKE_S)

    def run_motion(self, verb: str, **arguments: object) -> tuple[RobotStatus, RobotStatus]:
        """One short motion. Returns the status before it and after it."""
        before = self.do(verb, **arguments)
        after = self.wait(lambda status: not status.is_busy, _MOTION_S)
        if after.is_busy:
            raise TargetError(f"the robot is still {after.state} after {_MOTION_S} s; reset it")
        if after.message:
            raise RobotStoppedError(f"the robot stopped: {after.message}")
        return before, after

    @contextmanager
    def stopping_on_error(self) -> Iterator[None]:
        """For work that moves an idle robot. Any error, or Ctrl-C, stops the robot."""
        status = self.status()
        if status.is_busy:
            raise TargetError(f"the robot is {status.state}; run gridvac robot stop first")
        try:
            yield
        except BaseException:
            with suppress(GridvacError):  # without a link, a motion still ends by itself
                self.do("stop")
            raise

    def _ask(self, kind: type[_Answer], request: dict[str, Any]) -> _Answer:
        answer = self._command(request)
        if "refused" in answer:
            raise TargetError(printable(str(answer["refused"])))
        try:
            return kind.model_validate(answer)
        except ValidationError:
            raise TargetError(
                f"the robot's answer to {request['do']} is malformed; run gridvac flash"
            ) from None
