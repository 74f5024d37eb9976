"""Carries a robot's commands, as JSON, over the link to a flashed board."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gridvac.errors import TargetError
from gridvac.printing import printable
from gridvac_fw.link import messages
from gridvac_hil.link.handshake import greet, say_goodbye
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.robot_client import RobotClient


@contextmanager
def client_on_link(link: Link) -> Iterator[RobotClient]:
    """Opening and closing the session does not disturb a robot at work."""
    try:
        yield RobotClient(_LinkChannel(link))
    finally:
        say_goodbye(link)


class _LinkChannel:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._in_sync = False

    def command(self, request: dict[str, Any]) -> dict[str, Any]:
        # Ctrl-C may leave half a request on the board, which would swallow the stop after it.
        was_in_sync = self._in_sync
        self._in_sync = False
        if not was_in_sync:
            greet(self._link)
        payload = json.dumps(request, separators=(",", ":")).encode()
        kind, answer = self._link.request(messages.ROBOT, payload)
        self._in_sync = True
        with suppress(ValueError, RecursionError):
            if kind == messages.OK and isinstance(fields := json.loads(answer), dict):
                return fields
        said = "\n  ".join(printable(line) for line in answer.splitlines())
        raise TargetError(f"the firmware failed; run gridvac flash. It answered:\n  {said}")

    def sleep(self, seconds: float) -> None:
        self._link.port.sleep(seconds)
