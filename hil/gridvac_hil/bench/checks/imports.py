"""Every module of the build imports, on the target's own MicroPython."""

from collections.abc import Iterator
from itertools import groupby

from gridvac.printing import printable
from gridvac_fw.link import messages
from gridvac_hil.bench.checks.context import CheckContext, NotMeasuredError
from gridvac_hil.link.handshake import greet, identify, say_goodbye
from gridvac_hil.link.lockstep import Link
from gridvac_hil.targets.unix_port import UnixPortTarget

_RP2_ONLY = (b"devices.pio_counter", b"devices.pio_encoder")
_NO_RADIO = (b"no module named 'network'", b"no module named 'socket'")  # which only net/ needs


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
        is_esp32 = "ESP32" in identity.machine
        modules = [name for name in listing.split() if not (is_esp32 and name in _RP2_ONLY)]
        # A folder at a time: all at once could fill the heap, and one by one would load what they
        # share again and again.
        for _, folder in groupby(sorted(modules, key=_parent), _parent):
            yield from _import_together(link, list(folder))
        if identity.robot:
            kind, status = link.request(messages.ROBOT, b'{"do": "status"}')
            if kind != messages.OK or b'"refused"' in status:
                yield f"the robot's program did not start:\n{_indented(status)}"
    finally:
        say_goodbye(link)


def _import_together(link: Link, modules: list[bytes]) -> Iterator[str]:
    """If they fail, it names the first that fails alone. A traceback can lack that name."""
    kind, traceback = link.request(messages.IMPORT, b" ".join(modules))
    if kind == messages.OK:
        return
    lacks_radio = False
    for module in modules:
        kind, own_traceback = link.request(messages.IMPORT, module)
        if module.startswith(b"net.") and own_traceback.strip().endswith(_NO_RADIO):
            lacks_radio = True
        elif kind != messages.OK:
            yield f"gridvac_fw.{printable(module)} does not import:\n{_indented(own_traceback)}"
            return
    if not lacks_radio:
        names = printable(b", ".join(modules))
        yield f"{names} do not import together:\n{_indented(traceback)}"


def _parent(module: bytes) -> bytes:
    return module.rpartition(b".")[0]


def _indented(text: bytes) -> str:
    return "\n".join(f"  {printable(line)}" for line in text.splitlines())
