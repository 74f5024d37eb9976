"""The serving loop."""

import os
import time

import micropython

from gridvac_fw.identity import firmware_hash
from gridvac_fw.link.codec import DAMAGED, TEXT, Decoder
from gridvac_fw.link.console import Console
from gridvac_fw.link.responder import Responder
from gridvac_fw.link.session import Session

_POLL_MS = 250
_QUIET_MS = 3000  # a host that is silent this long has paused or gone
_CTRL_C = 3
_NO_KEY = -1


def serve_console() -> None:
    """Answer a host until Ctrl-C or a hang-up.

    Noise can turn any byte into Ctrl-C, so that key is off while a host is talking.
    """
    session = Session(os.urandom(4), firmware_hash(__file__.rsplit("/", 2)[0]))
    responder, decoder, console = Responder(session.handle), Decoder(), Console()
    guarded = False
    heard_ms = time.ticks_ms()
    try:
        while True:
            for sequence, kind, payload in decoder.feed(console.read(_POLL_MS)):
                if kind == TEXT:
                    continue
                if not guarded:
                    micropython.kbd_intr(_NO_KEY)
                    guarded = True
                answer = responder.respond(sequence, kind, payload)
                heard_ms = time.ticks_ms()
                if kind != DAMAGED and not responder.in_session:
                    micropython.kbd_intr(_CTRL_C)
                    guarded = False
                console.write(answer)
            if guarded and time.ticks_diff(time.ticks_ms(), heard_ms) > _QUIET_MS:
                micropython.kbd_intr(_CTRL_C)
                guarded = False
    except EOFError:
        pass
    finally:
        micropython.kbd_intr(_CTRL_C)
