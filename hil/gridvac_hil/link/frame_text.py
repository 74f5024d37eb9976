"""Puts the link's frames into words, for the serial log."""

import struct
from collections.abc import Callable

from gridvac.traces.records import Readings
from gridvac_fw.agent import ACTION_NAMES, Percept
from gridvac_fw.link import batch, messages, percept_codec

_NAMES = {
    getattr(messages, name): name
    for name in (
        "HELLO", "BRIEF", "STEP", "REPORT", "BYE", "PART", "MORE", "DESCRIBE", "ROBOT", "SIMULATE",
        "TICK", "INPUTS", "BELIEF", "OK", "CONTINUED", "AGAIN", "NO_SESSION", "UNSUITABLE", "FAULT",
    )
}  # fmt: skip


class FrameDescriber:
    """Follows a conversation, because an answer's layout depends on its request.

    The last frame of a long message is shown with the whole message.
    """

    def __init__(self) -> None:
        self._last_frames: dict[str, tuple[int, int, bytes]] = {}  # by direction
        self._request_kind = messages.HELLO
        self._request_head = self._answer_head = b""

    def describe(self, direction: str, sequence: int, kind: int, payload: bytes) -> str:
        name = _NAMES.get(kind, f"{kind:#04x}")
        if kind == messages.AGAIN:
            return name
        if self._last_frames.get(direction) == (sequence, kind, payload):
            return f"{name} (repeated)"
        self._last_frames[direction] = (sequence, kind, payload)
        is_request = kind < messages.OK
        if is_request != (direction == "sent"):
            return f"{name} (echo)"
        said = self._request(kind, payload) if is_request else self._answer(kind, payload)
        return f"{name} {said}".rstrip()

    def _request(self, kind: int, payload: bytes) -> str:
        if kind == messages.MORE:
            return ""
        self._request_kind = kind
        self._answer_head = b""
        if kind == messages.PART:
            self._request_head += payload
            return _plain(payload)
        whole = self._request_head + payload
        self._request_head = b""
        return _in_words(_REQUESTS.get(kind, _plain), whole)

    def _answer(self, kind: int, payload: bytes) -> str:
        if kind == messages.CONTINUED:
            self._answer_head += payload
            return _plain(payload)
        layout = _ANSWERS.get(self._request_kind, _plain) if kind == messages.OK else _plain
        return _in_words(layout, self._answer_head + payload)


def _in_words(layout: Callable[[bytes], str], payload: bytes) -> str:
    try:
        return layout(payload) if payload else ""
    except (LookupError, ValueError, struct.error):
        return f"malformed: {payload.hex(' ')}"


def _plain(payload: bytes) -> str:
    """Text as a quoted string on one line, and anything else in hexadecimal."""
    text = payload.decode(errors="replace")
    is_text = "\ufffd" not in text and text.replace("\n", "").isprintable()
    return ascii(text) if is_text else f"[{payload.hex(' ')}]"


def _percept(payload: bytes) -> str:
    percept = Percept()
    robot = percept_codec.unpack_percept(payload, percept)
    return f"robot {robot}: {Readings.of(percept)}, {percept.steps_left} steps left"


def _hello(payload: bytes) -> str:
    version, boot_id, firmware = struct.unpack(messages.HELLO_FORMAT, payload)
    return f"protocol {version}, boot {boot_id.hex()}, firmware {firmware.hex()}"


def _numbers(layout: str, *names: str) -> Callable[[bytes], str]:
    return lambda payload: ", ".join(
        f"{name} {value}" for name, value in zip(names, struct.unpack(layout, payload), strict=True)
    )


def _channels(payload: bytes, start: int) -> str:
    return "".join(
        f", channel {channel} = {value if isinstance(value, int) else _plain(value)}"
        for channel, value in batch.unpack(payload, start)
    )


def _tick_inputs(payload: bytes) -> str:
    (clock_ms,) = struct.unpack_from("<I", payload)
    return f"at {clock_ms} ms{_channels(payload, 4)}"


def _tick_outputs(payload: bytes) -> str:
    wait_ms, state = struct.unpack_from("<BB", payload)
    return f"{messages.ROBOT_STATES[state]}, next in {wait_ms} ms{_channels(payload, 2)}"


_REQUESTS: dict[int, Callable[[bytes], str]] = {
    messages.STEP: _percept,
    messages.TICK: _tick_inputs,
}
_ANSWERS: dict[int, Callable[[bytes], str]] = {
    messages.HELLO: _hello,
    messages.STEP: lambda payload: ACTION_NAMES[payload[0]],
    messages.REPORT: _numbers(
        messages.REPORT_FORMAT, "agent_bytes", "think_us_max", "out_of_memory"
    ),
    messages.INPUTS: _numbers(messages.INPUTS_FORMAT, "age_ms", "presses", "strikes"),
    messages.SIMULATE: _tick_outputs,
    messages.TICK: _tick_outputs,
}
