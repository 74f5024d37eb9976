"""The header of a physical run's trace: the room in pixels, and where the agent's grid lies."""

from math import cos, sin

import numpy as np

from gridvac.config.boards import Board
from gridvac.config.scenario import Scenario
from gridvac.physical.recorder import score_of
from gridvac.physical.world import Rig
from gridvac.traces.records import Ground, Header
from gridvac_fw.agent import Briefing
from gridvac_fw.drive.dock_approach import APPROACH_POINT_MM


def header_of(rig: Rig, board: Board, scenario: Scenario, agent: str, seed: int) -> Header:
    room, body, heading = rig.room, board.settings.body, rig.heading
    assert body is not None
    back_mm = APPROACH_POINT_MM if rig.at_dock else 0
    kinds = np.where(room.reachable, b"-", np.where(room.free, b".", b"O"))
    ground = Ground(
        board=board.name,
        cell_mm=room.cell_mm,
        pixel_mm=room.pixel_mm,
        radius_mm=room.radius_mm,
        pixels=[row.tobytes().decode() for row in kinds],
        start=(rig.x_mm, rig.y_mm, rig.heading),
        docked=tuple(room.docked),
        origin=(rig.x_mm - back_mm * cos(heading), rig.y_mm + back_mm * sin(heading), heading),
        pitch_mm=body.cell_mm,
        cliffs=room.cliffs,
    )
    return Header(
        scenario=scenario.name,
        seed=seed,
        agents=[agent],
        rows=room.plan.rows(),
        dirt=[(x, y, units) for (x, y), units in rig.dirt.initial.items()],
        starts=[ground.cell_of(rig.x_mm, rig.y_mm)],
        dock=ground.cell_of(room.docked.x_mm, room.docked.y_mm),
        settings=scenario.settings.model_dump(mode="json"),
        briefings=[vars(Briefing())],
        score=score_of(rig),
        ground=ground,
    )
