"""`--firmware`: tests a gridvac_fw folder in place of the installed one, or says why it cannot."""

from collections.abc import Sequence
from pathlib import Path

from gridvac.config.boards import built_in_boards, load_board
from gridvac.errors import InputError
from gridvac.targets.target import Target
from gridvac_hil.bench.loaded_case import LoadedCase
from gridvac_hil.flashing.build import (
    INSTALLED_FIRMWARE,
    PACKAGE,
    build,
    find_firmware,
    firmware_sources,
    hash_of,
)
from gridvac_hil.link.handshake import Identity
from gridvac_hil.targets.board import BoardTarget
from gridvac_hil.targets.link_target import LinkTarget

_MAX_FILES_NAMED = 3


def choose_firmware(given: Path, targets: Sequence[Target]) -> None:
    folder = find_firmware(given)
    for target in targets:
        if not isinstance(target, LinkTarget):
            raise InputError(
                f"{target.name} runs the installed firmware, and cannot test --firmware; "
                "use --target micropython"
            )
        target.firmware = folder


def require_flashed(
    target: LinkTarget, identity: Identity | None, cases: Sequence[LoadedCase]
) -> None:
    """A board runs what it was flashed with, which must be a build of the folder to test."""
    if not (isinstance(target, BoardTarget) and target.firmware and identity):
        return
    files = {*built_in_boards().values(), *(case.board for case in cases if case.board)}
    boards = [board for board in map(load_board, files) if board.name == identity.board]
    hashes = [hash_of(build(board, firmware=target.firmware)) for board in boards]
    if identity.firmware not in hashes:
        raise InputError(
            f"{target.name} runs firmware {identity.firmware}, which is not the build of "
            f"{target.firmware} for {identity.board}; add --flash to put that on it"
        )


def digest_note(target: Target) -> str:
    """What to add when a digest is not the host's, if the two ran different sources."""
    if not (isinstance(target, LinkTarget) and target.firmware):
        return ""
    tested, installed = firmware_sources(target.firmware), firmware_sources(INSTALLED_FIRMWARE)
    changed = sorted(path for path in tested | installed if tested.get(path) != installed.get(path))
    if not changed:
        return ""
    more = " and more" if len(changed) > _MAX_FILES_NAMED else ""
    renamed = "" if target.firmware.name == PACKAGE else f"name the folder {PACKAGE} and "
    return (
        "\nThe host ran the installed firmware, from which yours differs in "
        f"{', '.join(changed[:_MAX_FILES_NAMED])}{more}."
        f"\nIf you meant to change what the robot does, {renamed}set PYTHONPATH to "
        f"{target.firmware.parent}, so that the host runs your firmware too."
    )
