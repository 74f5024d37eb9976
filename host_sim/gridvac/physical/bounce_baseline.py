"""The baseline: a robot that bounces about at random, as a Roomba 600 does."""

from gridvac.config.board_file import BoardFile
from gridvac.config.settings import Settings
from gridvac.grid.random_streams import stream
from gridvac.physical.devices.create2.behaviours import BuiltInBehaviours
from gridvac.physical.devices.create2.wheel import RoombaWheel
from gridvac.physical.room.dock import Dock
from gridvac.physical.world import STEP_MS, chassis_for


def swept_by_bouncing(
    board: BoardFile, settings: Settings, seed: int, seconds: float, every_s: float = 10
) -> list[tuple[float, float]]:
    """Pairs of seconds and the share swept by then. This robot never has to stop and charge."""
    chassis = chassis_for(board, settings, seed)
    assert board.body
    dock = Dock(chassis, settings.physics)
    behaviours = BuiltInBehaviours(chassis, dock, board.body.speed_mm_s, stream(seed, "habits"))
    moves = behaviours.clean()
    left = RoombaWheel()
    right = RoombaWheel()
    shares = [(0.0, chassis.coverage.share)]
    now_ms = 0
    while shares[-1][0] < seconds:
        until_s = min(len(shares) * every_s, seconds)
        while now_ms < until_s * 1000:
            left.asked_mm_s, right.asked_mm_s = behaviours.next_speeds(moves, STEP_MS) or (0, 0)
            chassis.move(left.roll(STEP_MS), right.roll(STEP_MS), STEP_MS)
            now_ms += STEP_MS
        shares.append((until_s, chassis.coverage.share))
    return shares
