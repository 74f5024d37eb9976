"""The bench's robot cases, and the real main.py and chip.py on a stand-in `machine`."""

import json
import re
import signal
import subprocess
from contextlib import ExitStack, closing
from math import dist
from threading import Thread

import pytest

from custom_boards import CUSTOM, custom
from gridvac import InputError, run
from gridvac.config.boards import load_board
from gridvac.config.settings import Settings
from gridvac.physical.devices.create2 import roomba as emulated_roomba
from gridvac.physical.devices.create2.core import Mode
from gridvac.physical.devices.create2.opcodes import Opcode
from gridvac.targets.find import find_target
from gridvac.traces.replay import replay
from gridvac_fw.devices.diy import DiyBase
from gridvac_hil.emulators.create2 import Create2Emulator
from gridvac_hil.targets.board import client_on_port
from gridvac_hil.targets.unix_port import Pty, install_stand_in_chip
from helpers import bench, wait_until

PINS = load_board("pico-diy").settings.pins
MOTORS = [str(PINS[name]) for name in ("left_pwm", "right_pwm", "vacuum")]
CASE = '[[cases]]\nname = "a"\nsettings.map = {kind = "clear", size = 5}\n'
DIY = CASE + 'board = "pico-diy"\n'
REAL = {"target.real_inputs": True, "target.step_ms": 0}
STRAIGHT_ON = {"map.kind": "clear", "robot.start": [1, 5], "dirt.rate": 0, "run.steps": 6}
STRAIGHT_ON |= {"sensors.wrong_dirt": 0}


def flash(board, name):
    board.flash(board=name)
    install_stand_in_chip(board.folder)
    board.boot()


def set_input(board, name, value):
    """Returns once a driver has read it."""
    file = board.folder / f"input{PINS[name]}"
    (board.folder / "next").write_text(str(value))
    (board.folder / "next").rename(file)
    wait_until(lambda: not file.exists())


def outputs(board):
    """Each change so far, as (name, value)."""
    lines = (board.folder / "outputs").read_text().splitlines()
    return [(name, int(value)) for name, value in map(str.split, lines)]


def motors_have_run(board):
    return any(value for name, value in outputs(board) if name in MOTORS)


def start_the_motors(board):
    with client_on_port(find_target(board.pty.port), Settings()) as robot:
        robot.do("pulse", left=200, right=200, ms=3000, brushes=True, gyro=False)
    wait_until(lambda: all(dict(outputs(board)).get(name) for name in [*MOTORS, "watchdog"]))


def is_at_rest(board):
    return not any(dict(outputs(board))[name] for name in [*MOTORS, "watchdog"])


@pytest.fixture
def diy(board):
    flash(board, "pico-diy")
    return board


@pytest.fixture
def roomba(board):
    """A board for a Roomba, with its UART on the serial port `board.adapter`."""
    with ExitStack() as stack:
        uart, adapter = (stack.enter_context(closing(Pty())) for _ in range(2))
        for source, sink in ((uart, adapter), (adapter, uart)):
            wire = subprocess.Popen(["cat"], stdin=source.master, stdout=sink.master)
            stack.callback(wire.wait)
            stack.callback(wire.kill)
        (board.folder / "uart").symlink_to(uart.port)
        board.adapter = adapter.port
        flash(board, "pico-create2")
        yield board


class Hand:
    """Works the real inputs after the second step."""

    def __init__(self, board, *inputs):
        self._board, self._inputs, self.steps = board, inputs, []

    def start(self, header):
        pass

    def step(self, step):
        self.steps.append(step)
        if step.t == 1:
            for name, value in self._inputs:
                set_input(self._board, name, value)


def test_each_expectation_of_a_robot_can_fail(cli):
    text = DIY + "settings.physics.events = [{kind = 'hang', at_s = 4}, {kind = 'jam', at_s = 4}]\n"
    text += "expect = {min_swept = 0.9, message = '', max_motors_off_ms = 100, charging = true, "
    text += "min_head_coverage = 0.8}\n"
    text += DIY.replace('"a"', '"b"') + "expect.message = 'stalled'\n"
    text += "settings.physics = {minutes = 0.01, events = [{kind = 'jam', at_s = 60}]}"
    outcome = bench(cli, text, "--target", "host")
    assert outcome.status == 1
    for shown in (
        "is below 0.9", "during a job', and should have said nothing", "ms, over 100",
        "ended not charging", "said nothing, and should have said 'stalled'", "its jam at 60 s",
    ):  # fmt: skip
        assert shown in outcome.out
    assert re.search(r"head_coverage [\d.]+ is below 0.8", outcome.out)


def test_a_safety_case_fails_a_driver_that_does_not_halt(cli, monkeypatch):
    monkeypatch.setattr(DiyBase, "halt", lambda self: None)
    outcome = cli("bench", "--target", "host", "--case", "DIY robot stops on Ctrl-C")
    assert (outcome.status, "a motor was left running" in outcome.out) == (1, True)


def test_the_charging_case_fails_a_roomba_that_is_left_in_full_mode(cli, monkeypatch):
    monkeypatch.setitem(emulated_roomba._MODES, Opcode.START, Mode.FULL)  # and not Passive
    outcome = cli("bench", "--target", "host", "--case", "Roomba is left charging")
    assert (outcome.status, "ended not charging" in outcome.out) == (1, True)


def test_the_cliff_case_fails_a_robot_that_cannot_see_the_cliff(cli):
    blind = 'physics.cut=["left_cliff", "right_cliff"]'
    outcome = cli("bench", "--target", "host", "--case", "DIY robot avoids a cliff", "--set", blind)
    assert (outcome.status, "fell down a drop" in outcome.out) == (1, True)


def test_a_setting_from_the_command_line_reaches_the_cases_that_have_it(cli):
    text = CASE + DIY.replace('"a"', '"b"')
    given = ["robot.battery=500", "physics.minutes=0.01", "faults=[{kind='dock_off'}]"]
    outcome = bench(cli, text, "--target=host", "--json", *(f"--set={each}" for each in given))
    assert outcome.json["passed"]
    assert outcome.json["cases"][1]["result"]["seconds"] < 1


def test_a_bare_board_skips_the_cases_that_need_a_robot(cli, board):
    board.boot()
    text = DIY + CASE.replace('"a"', '"b"') + "settings.target.real_inputs = true\n"
    text += CASE.replace('"a"', '"c"') + "roomba_port = 'no-port'\n"
    assert "every case would be skipped" in bench(cli, text, "--target", board.pty.port).err
    text += CASE.replace('"a"', '"d"')
    cases = bench(cli, text, "--target", board.pty.port, "--json").json["cases"]
    assert [case["verdict"] for case in cases] == ["skip", "skip", "skip", "pass"]
    assert "flashed as bare has no drivers" in cases[0]["messages"][0]
    with pytest.raises(InputError, match="flashed as bare, which has no robot"):
        board.run(settings=REAL)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (CASE + "board = 'pico-dyi'", "did you mean"),
        (CASE + "board = 'bare'", "no robot to simulate"),
        (CASE + "expect.charging = true", "expect.charging needs a board"),
        (CASE + "expect.min_presses = 1", "needs target.real_inputs"),
        (CASE + "scenario = 'room'\nsettings.target.real_inputs = true", "needs a bumper"),
        (DIY + "expect.max_motors_off_ms = 9", "needs physics.events"),
        (DIY + "expect.max_think_ms = 9", "needs a case with no board"),
        (DIY + "settings.target.real_inputs = true", "no effect with a board"),
        (DIY + "roomba_port = 'x'", "needs a Roomba's board"),
        (CASE + "roomba_port = 'x'\nsettings.physics.events = [{kind = 'hang'}]", "simulated chip"),
    ],
)
def test_a_bad_robot_case_is_refused(cli, text, shown):
    outcome = bench(cli, text)
    assert (outcome.status, outcome.out) == (2, "")
    assert shown in outcome.err


def test_the_host_has_no_real_inputs():
    with pytest.raises(InputError, match="needs a flashed robot"):
        run(settings=REAL)


def test_real_inputs_are_ignored_unless_asked_for_and_start_no_motor(diy):
    hand = Hand(diy, ("left_bump", 0), ("piezo", 60_000), ("button", 0), ("button", 1))
    result = diy.run(observers=[hand], settings=STRAIGHT_ON)
    assert result.digest == run(settings=STRAIGHT_ON | {"map.size": 9}).digest
    assert not motors_have_run(diy)


def test_a_real_press_blocks_one_move_and_a_real_strike_is_dirt(diy, tmp_path):
    free = Hand(diy)
    diy.run(observers=[free], settings=STRAIGHT_ON | REAL)
    for _ in range(20):  # until the piezo's baseline has settled
        set_input(diy, "piezo", 0)
    hand = Hand(diy, ("left_bump", 0), ("piezo", 60_000))
    result = diy.run(tmp_path / "trace.jsonl", [hand], STRAIGHT_ON | REAL)
    assert (result.real_presses, result.real_strikes) == (1, 1)
    assert [step.t for step in hand.steps if step.percept.dirt] == [2]
    blocked = next(step for step in hand.steps if step.percept.blocked)
    assert hand.steps[blocked.t - 1].at == hand.steps[1].at != free.steps[2].at
    assert hand.steps[-1].at != hand.steps[1].at
    assert not any(step.percept.blocked or step.percept.dirt for step in free.steps)
    assert replay(tmp_path / "trace.jsonl", [], find_target("host"), {}).matched == result.steps
    assert not motors_have_run(diy)


def test_the_bench_stops_a_real_robot_and_keeps_it_still(cli, diy):
    start_the_motors(diy)
    text = DIY + "settings.physics.minutes = 0.07\nexpect.min_swept = 0.05\n"
    text += CASE.replace('"a"', '"b"') + "settings.target = {real_inputs = true, step_ms = 0}\n"
    text += "expect.min_presses = 1"
    cases = bench(cli, text, "--target", diy.pty.port, "--json").json["cases"]
    assert [case["messages"] for case in cases] == [
        [],
        ["the board felt 0 presses of the bumper, fewer than 1"],
    ]
    assert is_at_rest(diy)
    assert [value for name, value in outputs(diy) if name == MOTORS[2]] == [0, 1, 0]


def test_a_bare_board_says_plainly_that_it_has_no_drivers(cli, board):
    board.boot()
    outcome = cli("run", "--board", "pico-diy", "--target", board.pty.port)
    assert outcome.err == "error: this board has no drivers; flash it as pico-diy\n"


def test_a_real_ctrl_c_leaves_the_outputs_and_the_watchdog_off(diy):
    start_the_motors(diy)
    diy.process.send_signal(signal.SIGINT)
    assert diy.process.wait(30) != 0
    assert is_at_rest(diy)


def test_a_real_exception_leaves_the_outputs_off_and_the_link_up(diy):
    start_the_motors(diy)
    set_input(diy, "left_cliff", "no number")
    with client_on_port(find_target(diy.pty.port), Settings()) as robot:
        assert robot.status().message.startswith("ValueError")
    assert is_at_rest(diy)


FULL_HEAP = """
import micropython
from gridvac_fw.devices.factory import open_base
from gridvac_fw.identity import board_settings
from gridvac_fw.app.program import Robot

class RecordingChip:
    def __init__(self):
        self.written = {}
    def ticks_ms(self):
        return 0
    def load(self, *_):
        return b""
    def writer(self, pin, *_):
        self.written[pin] = 0
        def write(value):
            self.written[pin] = value
        return write
    output = pwm = uart_writer = writer
    def __getattr__(self, name):
        return lambda *_: lambda value=None: 0

chip, board = RecordingChip(), board_settings()
robot = Robot(chip, board, open_base(chip, board))
at_rest = dict(chip.written)
robot.command({"do": "clean"})
for pin in at_rest:
    chip.written[pin] = None
micropython.heap_lock()
try:
    robot.tick()
except MemoryError:
    pass
micropython.heap_unlock()
pins = board["pins"]
motors = [pins[name] for name in ("uart_tx", "left_pwm", "right_pwm", "vacuum") if name in pins]
print(robot.state != "starting", all(chip.written[pin] == at_rest[pin] for pin in motors))
"""


@pytest.mark.parametrize("name", ["pico-diy", "pico-create2"])
def test_the_motors_stop_when_the_heap_is_full(board, micropython, name):
    board.flash(board=name)
    command = [micropython, "-c", FULL_HEAP]
    done = subprocess.run(command, cwd=board.folder, capture_output=True, timeout=30)
    assert (done.stdout.split(), done.stderr) == ([b"True", b"True"], b"")


@pytest.mark.slow
def test_the_boards_own_driver_drives_the_emulated_roomba(cli, roomba, monkeypatch):
    text = CASE + f"roomba_port = '{roomba.adapter}'\n"
    text += "expect = {message = 'wheel dropped', at_dock = false}"
    serving = Create2Emulator.serving

    def lift_once_it_has_driven(emulator):
        with emulator.paused() as world:
            dock = (world.x_mm, world.y_mm)
        wait_until(lambda: dist((world.x_mm, world.y_mm), dock) > 100)
        with emulator.paused():
            world.hands.lift()

    def watched(emulator):
        Thread(target=lift_once_it_has_driven, args=[emulator], daemon=True).start()
        return serving(emulator)

    monkeypatch.setattr(Create2Emulator, "serving", watched)
    (case,) = bench(cli, text, "--target", roomba.pty.port, "--json").json["cases"]
    assert (case["verdict"], case["messages"]) == ("pass", [])
    assert case["result"]["steps"] >= 1


def test_a_board_that_does_not_hear_the_emulator_is_not_told_to_drive(cli, roomba, monkeypatch):
    monkeypatch.setattr("gridvac_hil.bench.wired_roomba._ECHO_S", 0.1)
    with closing(Pty()) as elsewhere:
        text = CASE + f"roomba_port = '{elsewhere.port}'"
        outcome = bench(cli, text, "--target", roomba.pty.port, "--json")
    assert outcome.status == 3
    assert "does not hear the emulated Roomba" in json.loads(outcome.out)["cases"][0]["messages"][0]
    assert "watchdog" not in dict(outputs(roomba))  # any job would have started it


def test_a_board_s_parts_choose_its_cases(cli, tmp_path):
    def names(board):
        return cli("bench", "--board", board, "--list").out

    minimal, with_switch = names(custom(tmp_path, "minimal")), names(custom(tmp_path, "drv8833"))
    assert ("returns to its start" in minimal, "and docks" in minimal) == (True, False)
    assert ("no gyro" in minimal, "cliff" in minimal) == (False, False)
    assert ("wheel drops" in with_switch, "wheel drops" in names("pico-diy")) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("name", CUSTOM)
def test_the_suite_passes_with_other_parts(cli, tmp_path, micropython, name):
    outcome = cli("bench", "--board", custom(tmp_path, name))
    assert outcome.status == 0, outcome.out
