"""Every module of the build imports, on the target's own MicroPython."""

from collections.abc import Iterator

from gridvac_fw.link import messages
from gridvac_hil.bench.checks.context import CheckContext, NotMeasuredError
from gridvac_hil.link.handshake import greet, identify, say_goodbye
from gridvac_hil.link.lockstep import Link, printable
from gridvac_hil.targets.unix_port import UnixPortTarget

_RP2_ONLY = b"devices.pio_encoder"


def check_imports(context: CheckContext) -> Iterator[str]:
    if isinstance(context.target, UnixPortTarget):
        with context.stand_in() as stand_in:
            yield from _import_each(stand_in.connection.link)
    else:
        with context.link_target.connect([], context.settings, context.board) as connection:
            yield from _import_each(connection.link)


def _import_each(link: Link) -> Iterator[str]:
    identity = identify(link)
    greet(link)
    try:
        kind, listing = link.request(messages.IMPORT)
        if kind != messages.OK and b"unknown request" in listing:
            raise NotMeasuredError("this firmware is too old to list its modules; flash it again")
        if kind != messages.OK or not listing:
            yield f"the firmware cannot list its modules:\n{_indented(listing)}"
            return
        causes = set()
        for module in listing.split():
            if module == _RP2_ONLY and "ESP32" in identity.machine:
                continue
            kind, traceback = link.request(messages.IMPORT, module)
            cause = tuple(traceback.splitlines()[-2:])  # modules that import a bad one share it
            if kind != messages.OK and cause not in causes:
                causes.add(cause)
                yield f"gridvac_fw.{printable(module)} does not import:\n{_indented(traceback)}"
        if identity.robot:
            kind, status = link.request(messages.ROBOT, b'{"do": "status"}')
            if kind != messages.OK or b'"refused"' in status:
                yield f"the robot's program did not start:\n{_indented(status)}"
    finally:
        say_goodbye(link)


def _indented(text: bytes) -> str:
    return "\n".join(f"  {printable(line)}" for line in text.splitlines())
