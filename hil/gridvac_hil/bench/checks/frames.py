"""The board refuses a damaged frame, and carries out a repeated request only once."""

import binascii
from collections.abc import Iterator

from gridvac.errors import TargetError
from gridvac_fw.link import messages
from gridvac_fw.link.codec import TEXT, Decoder, encode
from gridvac_hil.bench.checks.context import CheckContext
from gridvac_hil.link.handshake import greet, say_goodbye
from gridvac_hil.link.lockstep import Link

_LAST = 200  # the number of a closing HELLO, which is answered in any state


def check_frames(context: CheckContext) -> Iterator[str]:
    with context.link_target.connect([], context.settings) as connection:
        link = connection.link
        greet(link)
        try:
            yield from _problems(link)
        finally:
            greet(link)  # which agrees on the frames' numbers again
            say_goodbye(link)


def _problems(link: Link) -> Iterator[str]:
    # The description is long, so each MORE that is carried out gets a new piece of it.
    describe, more = encode(2, messages.DESCRIBE), encode(3, messages.MORE)
    kinds = [kind for kind, _ in _answers(link, _with_a_wrong_crc(describe))]
    if not kinds:
        yield "the firmware did not ask again for a frame whose CRC was wrong"
    elif kinds != [messages.AGAIN]:
        yield "the firmware obeyed a frame whose CRC was wrong"
    pieces = _answers(link, describe, more, more)[1:]
    if len(pieces) != 2:
        yield "the firmware did not answer a repeated request, so a lost answer would end a run"
    elif pieces[0] != pieces[1]:
        yield "the firmware carried out a repeated request twice"
    if len(_answers(link, describe, more, describe)) > 2:
        yield "the firmware carried out a late copy of an old request"


def _with_a_wrong_crc(frame: bytes) -> bytes:
    packet = bytearray(binascii.a2b_base64(frame[1:]))
    packet[-1] ^= 1
    return frame[:1] + binascii.b2a_base64(packet)


def _answers(link: Link, *frames: bytes) -> list[tuple[int, bytes]]:
    """The kind and payload of each answer to these frames, in a session of their own.

    A HELLO before and after them marks their answers off, so silence needs no wait to be seen.
    """
    link.port.write(b"".join([encode(1, messages.HELLO), *frames, encode(_LAST, messages.HELLO)]))
    decoder = Decoder()
    answers: list[tuple[int, bytes]] = []
    deadline_s = link.port.now_s() + link.timeout_s
    while link.port.now_s() < deadline_s:
        for sequence, kind, payload in decoder.feed(link.port.read(1)):
            if sequence == _LAST:
                return answers
            if sequence == 1:
                answers.clear()
            elif kind != TEXT:
                answers.append((kind, payload))
    raise TargetError(f"no answer in {link.timeout_s:.3g} s after a damaged or repeated frame")
