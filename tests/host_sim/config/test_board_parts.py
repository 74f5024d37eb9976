"""The parts that a board.toml names, and what it is warned of."""

import pytest

from custom_boards import NO_PWM_PINS, custom, write_board
from gridvac import InputError
from gridvac.config.board_warnings import warnings_of
from gridvac.config.boards import load_board

NO_CLIFFS = {"left_cliff": None, "right_cliff": None}


def board(tmp_path, changes):
    return load_board(write_board(tmp_path / "mine", "pico-diy", changes)).settings


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"pins": NO_CLIFFS}, "left_cliff: is missing.* write cliff_sensors = false"),
        ({"pins": {"battery": None}}, "battery: is missing.* write battery_divider = false"),
        ({"pins": {"battery": None}, "parts": {"battery_divider": False}}, "max_run_minutes"),
        ({"pins": {"sda": None}}, 'sda: is missing.* write gyro = "none"'),
        ({"pins": {"dock": None}}, "dock: is missing"),
        ({"pins": {"left_encoder_b": None}}, "single-channel"),
        ({"parts": {"motors": "drv8833"}}, "left_pwm: the drv8833 has no such pin"),
        ({"parts": {"motors": "drv883"}}, "did you mean drv8833"),
        ({"parts": {"gyro_address": 0x6A}}, "0x68 or 0x69"),
        ({"parts": {"cliff_sensors": False}}, "remove one of the two"),
        ({"roomba": {"keep_awake_on_dock": True}}, 'is for robot = "create2"'),
        ({"chip": "Pico W", "pins": {"led": 25}}, "the board's own LED only with"),
        ({"parts": {"gyro": "../gyro.py"}}, "must be a file beside board.toml"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(tmp_path, changes, shown):
    with pytest.raises(InputError, match=shown):
        board(tmp_path, changes)


def test_parts_may_be_named_as_they_are_printed(tmp_path):
    parts = {"motors": "TB6612", "gyro": "MPU-6050", "gyro_address": "0x69"}
    found = board(tmp_path, {"chip": "Pico 2 W", "parts": parts})
    assert (found.platform, found.parts.motors, found.parts.gyro_address) == (
        "rp2",
        "tb6612fng",
        105,
    )


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"pins": {"button": "x7"}}, "corrupt the I2C bus"),
        ({"pins": NO_CLIFFS, "parts": {"cliff_sensors": False}}, "falling down stairs"),
        ({"pins": NO_PWM_PINS, "parts": {"motors": "mx1508"}}, "at most 10 V"),
        ({"battery": {"divider": 3}}, "over 3.3 V"),
    ],
)
def test_a_risk_is_named(tmp_path, changes, shown):
    ((_, risk),) = warnings_of(board(tmp_path, changes))
    assert shown in risk


def test_check_names_the_protections_that_are_lost_and_passes(cli, tmp_path):
    outcome = cli("robot", "check", "--board", custom(tmp_path, "minimal"), "--json")
    warned = [each["part"] for each in outcome.json["findings"] if each["verdict"] == "warning"]
    assert (outcome.status, warned) == (0, ["no cliff sensors", "no battery divider"])
