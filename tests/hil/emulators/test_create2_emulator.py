import os
import select
import signal
from contextlib import closing, contextmanager
from time import monotonic, sleep

import pycreate2
import pytest
import serial

from gridvac import TargetError
from gridvac_hil.emulators.create2 import emulated_create2
from gridvac_hil.emulators.device_lines import PtyLine, SerialLine

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pty")

ROOM = {"map.kind": "clear", "map.size": 6}
DEADLINE_S = 20


def eventually(condition):
    end_s = monotonic() + DEADLINE_S
    while not condition():
        if monotonic() > end_s:
            return False
        sleep(0.005)
    return True


def truth(emulator, read):
    with emulator.paused() as world:
        return read(world)


def read_until(fd, enough):
    data = b""
    while not enough(data) and select.select([fd], [], [], DEADLINE_S)[0]:
        data += os.read(fd, 4096)
    return data


def ask(fd, *command):
    os.write(fd, bytes(command))
    return read_until(fd, len)


@contextmanager
def plain_client(port):
    """Unlike pyserial, it neither sets the port up nor empties it."""
    fd = os.open(port, os.O_RDWR | os.O_NOCTTY)
    try:
        yield fd
    finally:
        os.close(fd)


@pytest.fixture
def cable():
    """The far end's descriptor, and the port at this end."""
    far, near = os.openpty()
    with open(far, "r+b", buffering=0) as far_end, open(near, "rb"):
        yield far_end, os.ttyname(near)


def test_pycreate2_drives_it_into_a_wall_and_reads_its_sensors(monkeypatch):
    monkeypatch.setattr(pycreate2.Create2, "__del__", lambda _: None)  # it writes to a closed port
    with (
        emulated_create2(settings=ROOM) as emulator,
        closing(pycreate2.Create2(emulator.port)) as bot,
    ):
        bot.sleep_timer, bot.SCI.ser.timeout = 0, DEADLINE_S
        with emulator.paused() as world:
            world.hands.put_at(1200, 530, 0.9)  # the north wall is ahead and to the left
        bot.start()
        bot.safe()
        before = bot.get_sensors()
        assert (before.open_interface_mode, before.charger_state) == (2, 0)
        assert (before.battery_capacity, before.current) == (2600, -111)
        bot.drive_direct(300, 300)
        assert eventually(lambda: any(bot.get_sensors().bumps_wheeldrops))
        bot.drive_stop()
        assert eventually(lambda: truth(emulator, lambda world: world.base.at_rest))
        after = bot.get_sensors()
        assert truth(emulator, lambda world: world.chassis.bumps) == (True, False)
        # pycreate2 0.8 has left and right the wrong way round.
        assert (after.bumps_wheeldrops.bump_left, after.bumps_wheeldrops.bump_right) == (0, 1)
        assert after.encoder_counts_left - before.encoder_counts_left > 100
        assert after.light_bumper.front_left
        assert not after.light_bumper.right


def test_it_starts_awake_off_the_dock_and_silent_and_any_byte_wakes_it():
    with emulated_create2(settings=ROOM) as emulator, plain_client(emulator.port) as fd:
        assert truth(emulator, lambda world: (world.roomba.power.awake, world.at_dock)) == (
            True,
            False,
        )
        assert ask(fd, 128, 142, 35) == b"\x01"
        os.write(fd, bytes([133]))
        assert eventually(lambda: not truth(emulator, lambda world: world.roomba.power.awake))
        assert ask(fd, 0, 128, 132, 142, 35) == b"\x03"


def test_the_robot_keeps_its_mode_between_clients():
    with emulated_create2(settings=ROOM) as emulator:
        with plain_client(emulator.port) as fd:
            os.write(fd, bytes([128, 132]))
        with plain_client(emulator.port) as fd:
            assert ask(fd, 142, 35) == b"\x03"


def test_a_client_gets_nothing_that_was_sent_before_it_came():
    with closing(PtyLine()) as line:
        with plain_client(line.port):
            line.receive()
            line.send(b"unread", 115200)
        line.receive()
        line.send(b"to nobody", 115200)
        with plain_client(line.port) as fd:
            line.receive()
            line.send(b"\r\x03fresh", 115200)
            assert read_until(fd, lambda data: b"fresh" in data) == b"\r\x03fresh"


def test_a_client_that_stops_reading_loses_the_oldest_bytes():
    with closing(PtyLine()) as line, plain_client(line.port) as fd:
        line.receive()
        for data in [b"old" * 30] * 10 + [b"-" * 90] * 3000 + [b"new"]:
            line.send(data, 115200)
        waiting = read_until(fd, lambda data: data.endswith(b"new"))
    assert waiting.endswith(b"new")
    assert b"old" not in waiting


def test_it_serves_a_given_port_and_follows_the_baud_command(cable):
    import termios

    far_end, port = cable
    with emulated_create2(port, ROOM) as emulator:
        assert emulator.port == port
        assert ask(far_end.fileno(), 128, 142, 35) == b"\x01"
        far_end.write(bytes([129, 7]))
        assert eventually(lambda: termios.tcgetattr(far_end)[4] == termios.B19200)


def test_a_given_port_that_nobody_reads_does_not_hold_it_up(cable):
    far_end, port = cable
    with closing(SerialLine(port)) as line:
        for _ in range(100):
            line.send(bytes(1000), 115200)
        far_end.write(b"\x80")
        assert eventually(lambda: line.receive() == b"\x80")


def test_a_lost_port_is_an_error(cable):
    far_end, port = cable

    def unplug():
        with emulated_create2(port, ROOM) as emulator:
            far_end.close()
            emulator.wait(DEADLINE_S)

    with pytest.raises(TargetError, match="the port was lost"):
        unplug()


def test_the_command_prints_its_port_shows_a_status_and_ends_on_ctrl_c(spawn, cable, tmp_path):
    terminal, name = cable
    (tmp_path / "room.txt").write_text("OOOOOOO\n" + "O-----O\n" * 5 + "OOOOOOO\n")
    with plain_client(name) as stderr:
        process = spawn(
            "emulate", "create2", "--map", "room.txt", "--seed", 3, "--set", "physics.charge=0.5",
            stderr=stderr, env=os.environ | {"TERM": "xterm"},
        )  # fmt: skip
    with serial.Serial(process.stdout.readline().strip(), timeout=DEADLINE_S) as client:
        client.write(bytes([128, 132, 142, 25]))
        assert int.from_bytes(client.read(2)) == pytest.approx(1300, abs=5)
    assert b"Full" in read_until(terminal.fileno(), lambda data: b"Full" in data)
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE_S) == 0
    assert process.stdout.read() == ""


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["create3"], 2, "create2"),
        (["create2", "--port", "./absent"], 3, "cannot open ./absent: there is no such port"),
        (["create2", "--set", "physics.slip=2"], 2, "physics.slip must be a number from 0 to 0.2"),
    ],
)
def test_bad_input_is_named(cli, arguments, status, words):
    outcome = cli("emulate", *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("setting", "shown"),
    [
        ("robot.battery=5", "no effect"),
        ("link.drop=0.1", "no effect"),
        ("physics.events=[{kind='hang'}]", "none runs here"),
    ],
)
def test_a_setting_that_it_would_ignore_is_refused(cli, setting, shown):
    outcome = cli("emulate", "create2", "--set", setting)
    assert (outcome.status, shown in outcome.err) == (2, True)
