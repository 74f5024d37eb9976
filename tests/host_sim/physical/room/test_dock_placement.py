"""Where the dock is placed."""

import pytest

from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.world import PhysicalWorld


def assert_docked_against_a_wall(board, settings, seed):
    world = PhysicalWorld(
        load_board(board).settings, load_scenario("home", settings).settings, seed
    )
    room, docked = world.room, world.room.docked
    assert (world.at_dock, world.chassis.bumps) == (True, (False, False))
    assert not room.in_sight(docked[:2], docked.point(room.radius_mm + 150))
    assert world.chassis.fits_at(*docked.point(-500))


@pytest.mark.parametrize("board", ["pico-create2", "pico-diy", "esp32-diy"])
def test_the_dock_stands_against_a_wall_of_the_flat(board):
    assert_docked_against_a_wall(board, {}, len(board))


@pytest.mark.parametrize("name", ["ubr1-room/map.yaml", "condo/tb_condo_2.yaml"])
def test_the_dock_stands_against_a_wall_of_a_real_home(shared_maps, name):
    assert_docked_against_a_wall("pico-create2", {"map.file": shared_maps / "ros" / name}, 1)
