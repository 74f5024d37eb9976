"""Opening and closing a session with a board, and asking what it runs."""

import struct
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError, field_validator

from gridvac.errors import TargetError
from gridvac.printing import printable
from gridvac_fw.link import messages
from gridvac_hil.link.lockstep import Link


class Identity(BaseModel):
    firmware: str = ""  # the hash
    board: str
    robot: str | None = None  # "create2" or "diy"; a board with no robot has no drivers
    machine: str
    micropython: str
    agents: list[str]  # the user's, as the board imports them

    @field_validator("board", "machine", "micropython")
    @classmethod
    def _only_text(cls, text: str) -> str:
        return printable(text)

    def __str__(self) -> str:
        return (
            f"firmware {self.firmware} for {self.board}, "
            f"MicroPython {self.micropython} on {self.machine}"
        )


def greet(link: Link) -> str:
    """Opens a session, and returns the firmware's hash."""
    _, hello = link.request(messages.HELLO)
    version = hello[0] if hello else 0
    if version != messages.PROTOCOL_VERSION:
        raise TargetError(
            f"the board speaks protocol version {version} and this gridvac speaks "
            f"{messages.PROTOCOL_VERSION}; run gridvac flash"
        )
    firmware_hash: bytes = unpack(messages.HELLO_FORMAT, hello)[2]
    return firmware_hash.hex()


def say_goodbye(link: Link) -> None:
    """Closes the session, so that Ctrl-C works on the board again. No answer is needed."""
    link.port.faulty_line = None
    with suppress(TargetError), link.briefly():
        link.request(messages.BYE)


def identify(link: Link) -> Identity:
    firmware_hash = greet(link)
    try:
        _, answer = link.request(messages.DESCRIBE)
        return Identity.model_validate_json(answer).model_copy(update={"firmware": firmware_hash})
    except ValidationError:
        raise _malformed(answer) from None
    finally:
        say_goodbye(link)


def unpack(layout: str, answer: bytes) -> tuple[Any, ...]:
    if len(answer) != struct.calcsize(layout):
        raise _malformed(answer)
    return struct.unpack(layout, answer)


def _malformed(answer: bytes) -> TargetError:
    return TargetError(f"the board gave a malformed answer, {answer[:80]!r}; run gridvac flash")
