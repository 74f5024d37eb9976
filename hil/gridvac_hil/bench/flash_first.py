"""`gridvac bench --flash`: puts the firmware on a target's board before its cases run."""

import sys
from pathlib import Path

from gridvac.config.boards import Board, built_in_board
from gridvac.config.settings import Settings
from gridvac.errors import TargetError
from gridvac.printing import say, warn
from gridvac_hil.bench.plan import BenchPlan
from gridvac_hil.flashing.build import build
from gridvac_hil.flashing.flash import flash
from gridvac_hil.flashing.progress import shown_progress
from gridvac_hil.link.ports import resolve_port
from gridvac_hil.link.user_agents import name_on_a_board
from gridvac_hil.targets.board import BoardTarget, client_on_port


def flash_target(target: BoardTarget, plan: BenchPlan) -> None:
    """The build has the user's agents that the cases run, as the board must have those."""
    agents = [agent for case in plan.cases for agent in case.agents if not agent.built_in]
    board = plan.board
    if board is None:
        board, flashed_agents = _as_flashed(target, plan.handshake_settings)
        for name in sorted(set(flashed_agents) - {name_on_a_board(agent) for agent in agents}):
            _say(f"No case names {name}, so the flash removes it from {target.name}.")
    files = build(board, agents, firmware=target.firmware)
    _say(f"Flashing {target.name} as {board.name}.")
    with shown_progress() as progress:
        flashed = flash(resolve_port(target.name), board, files, progress)
    for part, risk in flashed.warnings:
        warn(f"{part}: {risk}")
    if flashed.backup:
        _say(f"The board's own main.py is kept there as {flashed.backup}.")


def _as_flashed(target: BoardTarget, settings: Settings) -> tuple[Board, list[str]]:
    """The board's settings and agents. It is asked, as its name does not tell its pins."""
    try:
        identity = target.identify(settings)
        board_file = built_in_board("bare").settings
        if identity.robot:
            with client_on_port(target, settings) as robot:
                board_file = robot.board()
    except TargetError as error:
        raise TargetError(f"cannot tell what to flash it as, so give --board: {error}") from None
    if board_file.own_drivers:
        raise TargetError("it has drivers of your own, so give their folder as --board")
    return Board(identity.board, board_file, Path(target.name)), identity.agents


def _say(text: str) -> None:
    say(text, file=sys.stderr)
