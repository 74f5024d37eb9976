"""A robot's files, and a board flashed with the first release, still work with today's host.

Commit 71d0833 made or accepted the samples. Never make them again with later code.

    ROBOT="--board pico-diy --set map.kind=clear --set map.size=10 --set physics.flash=."
    gridvac robot calibrate $ROBOT
    gridvac run $ROBOT --set run.steps=30 --set agent.dirt_price=7
    gridvac robot log $ROBOT --out log_trace.jsonl
    gridvac build pico-diy      zipped, without package.json

boards/ holds that commit's board.toml files, and bench.toml has every key that it knew.
"""

import json
import shutil
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

import gridvac
from folder_board import FolderRepl, contents, quietly
from gridvac.config.boards import load_board
from gridvac_hil.bench.file import read_bench
from gridvac_hil.bench.plan import BenchOptions, plan_bench
from gridvac_hil.flashing.build import build
from gridvac_hil.flashing.install import install
from gridvac_hil.targets.unix_port import install_stand_in_chip

SAMPLES = Path(__file__).parent
STORED_FILES = ("gridvac_calibration.json", "gridvac_log.bin")
ROOM = {"map.kind": "clear", "map.size": 10}
SIMULATED = ("--board", "pico-diy", "--set", "map.kind=clear", "--set", "physics.flash=.")
CALIBRATION = {"wheel_mm": 65.095, "wheel_base_mm": 216.08, "gyro_scale": 1.00533}
FIRMWARE_HASH = "ffc83f8b7e57dc18"


def assert_keeps(new, old):
    """Every old value is there, unchanged. A later release may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_keeps(new[key], value)
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_keeps(new_item, old_item)
    else:
        assert new == old


def lines_of(trace):
    return [json.loads(line) for line in trace.read_text("utf-8").splitlines()]


def store_files(folder):
    for name in STORED_FILES:
        shutil.copy(SAMPLES / name, folder)


def unpack_build(folder):
    with ZipFile(SAMPLES / "pico_diy_build.zip") as archive:
        archive.extractall(folder)


@pytest.mark.parametrize("name", ["bare", "esp32-diy", "pico-create2", "pico-diy"])
def test_a_board_file_keeps_its_values(name):
    file = SAMPLES / "boards" / f"{name}.toml"
    assert_keeps(load_board(file).settings.model_dump(), tomllib.loads(file.read_text("utf-8")))


def test_a_bench_file_keeps_its_values_and_can_be_planned():
    file = SAMPLES / "bench.toml"
    assert_keeps(read_bench(file).model_dump(), tomllib.loads(file.read_text("utf-8")))
    plan = plan_bench(BenchOptions(file))
    assert [target.name for target in plan.targets] == ["micropython", "usb:E6614C311B000000"]
    assert [case.name for case in plan.cases] == ["grid", "robot", "reset"]


def test_the_firmware_loads_a_calibration(cli, tmp_path):
    store_files(tmp_path)
    assert_keeps(cli("robot", "status", *SIMULATED, "--json").json["calibration"], CALIBRATION)


def test_a_log_gives_the_same_trace(cli, tmp_path):
    store_files(tmp_path)
    assert cli("robot", "log", *SIMULATED, "--out", "new.jsonl").status == 0
    assert_keeps(lines_of(tmp_path / "new.jsonl"), lines_of(SAMPLES / "log_trace.jsonl"))


@pytest.fixture
def released_board(board):
    """A pico-diy with the released firmware, a calibration and a log."""
    board.flash(board="pico-diy")  # for the heap of a board with drivers
    shutil.rmtree(board.folder / "gridvac_fw")
    unpack_build(board.folder)
    store_files(board.folder)
    install_stand_in_chip(board.folder)
    board.boot()
    return board


@pytest.mark.parametrize(
    ("run", "digest"),
    [
        ({"settings": {"map.size": 9, "run.steps": 150}}, "34e43eb04940d152"),
        ({"board": "pico-diy", "settings": ROOM | {"run.steps": 4}}, "e2d8f71dd22c33ce"),
    ],
    ids=["grid", "drivers"],
)
def test_a_released_board_gives_the_digest_that_the_released_host_did(released_board, run, digest):
    result = gridvac.run("home", "cleaner", target=released_board.pty.port, **run)
    assert (result.firmware, result.digest) == (FIRMWARE_HASH, digest)


def test_a_released_board_answers_the_robot_command(cli, released_board, tmp_path, monkeypatch):
    monkeypatch.setattr("gridvac_hil.link.robot_client.WAKE_S", 0)  # no gyro will ever answer
    port = ("--port", released_board.pty.port)
    status = cli("robot", "status", *port, "--json").json
    assert_keeps(status, {"state": "idle", "calibration": CALIBRATION})
    assert cli("robot", "log", *port, "--out", "new.jsonl", "--picture", "log.svg").status == 0
    assert_keeps(lines_of(tmp_path / "new.jsonl"), lines_of(SAMPLES / "log_trace.jsonl"))
    assert "30 steps of cleaner" in (tmp_path / "log.svg").read_text("utf-8")
    for action in ("pause", "resume", "map", "forget", "zones", "clean --room hall"):
        refused = cli("robot", *action.split(), *port)
        assert refused.status == 3
        assert "too old" in refused.err
        assert "gridvac flash" in refused.err


def test_a_new_flash_leaves_no_released_module_and_keeps_the_stored_files(tmp_path):
    store_files(tmp_path)
    stored = contents(tmp_path)
    unpack_build(tmp_path)
    files = build(load_board("pico-diy"))
    assert "gridvac_fw/agents/cleaner.mpy" in contents(tmp_path).keys() - files
    install(FolderRepl(tmp_path), files, quietly)
    assert contents(tmp_path) == files | stored
    assert not (tmp_path / "gridvac_fw" / "robot").exists()  # an empty folder would import


def test_the_bench_skips_the_checks_that_a_released_board_cannot_answer(cli, released_board):
    names = ("every module imports", "DIY robot leaks nothing", "link checks frames")
    chosen = [f"--case={name}" for name in names]
    cases = cli("bench", "--target", released_board.pty.port, *chosen, "--json").json["cases"]
    assert [case["verdict"] for case in cases] == ["skip", "skip", "pass"]
    assert all("too old" in case["messages"][0] for case in cases[:2])
