"""The serving loop."""

import os

from gridvac_fw.identity import FOLDER, firmware_hash
from gridvac_fw.link.codec import DAMAGED, TEXT, Decoder
from gridvac_fw.link.console import Console
from gridvac_fw.link.ctrl_c import CtrlCGuard
from gridvac_fw.link.responder import Responder
from gridvac_fw.link.session import Session

_POLL_MS = 250


def serve_console() -> None:
    """Answer a host until Ctrl-C or a hang-up."""
    session = Session(os.urandom(4), firmware_hash(FOLDER))
    responder, decoder, console = Responder(session.handle), Decoder(), Console()
    guard = CtrlCGuard(console)
    try:
        while True:
            for sequence, kind, payload in decoder.feed(console.read(_POLL_MS)):
                if kind != TEXT:
                    guard.begin_request()
                    answer = responder.respond(sequence, kind, payload)
                    guard.end_request(kind == DAMAGED or responder.in_session)
                    console.write(answer)
            guard.check()
    except EOFError:
        pass
    finally:
        guard.close()
