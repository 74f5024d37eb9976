import re

from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import Percept
from gridvac_fw.link import messages, percept_codec
from gridvac_fw.link.codec import encode
from gridvac_hil.link.serial_log import SerialLog


def lines_of(*chunks):
    log = SerialLog()
    for direction, data in chunks:
        log.add(direction, data)
    return [re.fullmatch(r" +\d+\.\d{4} (.*)", line)[1] for line in log.text().splitlines()]


def test_frames_text_and_damage_are_each_shown_as_such():
    percept = Percept()
    percept.dirt, percept.steps_left = 2, 40
    step = encode(7, messages.STEP, percept_codec.pack_percept(1, percept))
    suck = encode(7, messages.OK, b"\x04")
    assert lines_of(
        ("sent", step),
        ("read", b"hello \x1b\n~abc\n"),
        ("sent", step),
        ("read", suck[:3]),
        ("read", suck[3:] + b">>> "),
    ) == [
        "sent #7   STEP robot 1: dirt 2, 40 steps left",
        r"read      text 'hello \x1b'",
        "read      damaged 'abc'",
        "sent #7   STEP (repeated)",
        "read #7   OK suck",
        "read      unfinished '>>> '",
    ]


def test_the_last_frame_of_a_long_message_shows_all_of_it():
    lines = lines_of(
        ("sent", encode(1, messages.PART, b'["cle') * 2),
        ("read", encode(1, messages.OK)),
        ("sent", encode(2, messages.BRIEF, b'aner"]')),
        ("read", encode(2, messages.CONTINUED, b"Traceback\n")),
        ("sent", encode(3, messages.MORE)),
        ("read", encode(3, messages.FAULT, b"KeyError")),
    )
    assert lines[3] == """sent #2   BRIEF '["cleaner"]'"""
    assert lines[-1] == r"read #3   FAULT 'Traceback\nKeyError'"


kinds = st.integers(1, 14) | st.integers(0x80, 0x86)


@given(st.lists(st.tuples(st.sampled_from(["sent", "read"]), kinds, st.binary(max_size=24))))
def test_any_frame_is_one_line_of_printable_ascii(frames):
    lines = lines_of(*((way, encode(1, kind, payload)) for way, kind, payload in frames))
    assert len(lines) == len(frames)
    assert all(line.isascii() and line.isprintable() for line in lines)
