"""MicroPython's own image on an emulated RP2040: 31-bit integers, single floats, the real heap."""

import subprocess
import sys

import pytest

import gridvac
from gridvac.config.boards import load_board
from gridvac_hil.emulators.served_pico import served_pico
from gridvac_hil.flashing.build import build, hash_of
from gridvac_hil.flashing.repl import raw_repl

SHORT = ("--set", "map.size=8", "--set", "run.steps=25", "--json")
LONG_ENOUGH = ("--set", "link.timeout_s=3")  # to load an agent; a hang then costs this wait

HANGS = """import time
class Hangs:
    def __init__(self, briefing):
        pass
    def act(self, percept):
        while True:
            time.sleep(1)
"""


@pytest.mark.slow
def test_the_emulated_chip_gives_the_hosts_digest(cli, uf2):
    chip = cli("run", "--target", "rp2040", *SHORT).json
    assert chip["digest"] == cli("run", *SHORT).json["digest"]
    assert chip["firmware"] == hash_of(build(load_board("bare")))
    assert 0 < chip["agent_bytes"] < 8000


def test_the_image_must_be_named_and_be_one(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("GRIDVAC_UF2", raising=False)
    unnamed = cli("run", "--target", "rp2040")
    assert (unnamed.status, "target.uf2" in unnamed.err) == (2, True)
    (tmp_path / "Esp.uf2").write_bytes(b"UF2\n" + bytes(508))
    wrong = cli("run", "--target", "rp2040", "--set", "target.uf2=Esp.uf2")
    assert (wrong.status, "Esp.uf2: this is not a UF2 file for the RP2040" in wrong.err) == (
        2,
        True,
    )


def test_an_image_that_was_cut_short_is_refused(cli, tmp_path, uf2):
    (tmp_path / "cut.uf2").write_bytes(uf2.read_bytes()[:5000])
    outcome = cli("emulate", "pico", "--set", "target.uf2=cut.uf2")
    assert (outcome.status, "cut short" in outcome.err) == (2, True)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_chip_is_flashed_over_its_own_program_even_after_an_interruption(cli, spawn, uf2):
    own_program = b"import time\nwhile True:\n    print('blink')\n    time.sleep(5)\n"
    with served_pico(uf2, {"main.py": own_program}) as pico:
        port = pico.port
        interrupted = spawn("flash", "bare", "--port", port)
        assert "Copying files: 20%\n" in interrupted.stderr  # this reads up to that line
        interrupted.kill()
        interrupted.wait()
        flashed = cli("flash", "bare", "--port", port, "--json").json
        files = build(load_board("bare"))
        assert flashed["firmware"] == hash_of(files)
        assert 0 < flashed["copied"] < len(files)
        chip = cli("run", "--target", port, *SHORT).json
        assert chip["digest"] == cli("run", *SHORT).json["digest"]
        command = [sys.executable, "-m", "mpremote", "connect", port, "cat", "main_backup_1.py"]
        printed = subprocess.run(command, capture_output=True, timeout=60).stdout
        assert printed.split() == own_program.split()


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_hung_agent_leaves_the_repl_and_a_reset_leaves_the_firmware_ready(cli, tmp_path, uf2):
    (tmp_path / "hangs.py").write_text(HANGS)
    files = build(load_board("bare"), [gridvac.targets.agents.find_agent("hangs.py")])
    with served_pico(uf2, files) as pico:
        port = pico.port
        assert cli("bench", "--target", port, "--case", "board resets").status == 0
        lossy = ("--set", "link.drop=1e-9")  # so that the host's retries flood the board's buffer
        hung = cli("run", "--target", port, "--agent", "hangs.py", *lossy, *LONG_ENOUGH)
        assert "at step 0: no answer" in hung.err
        assert hung.status == 3
        with raw_repl(port) as repl:
            assert repl.eval("6 * 7") == 42


DRIVERS = """
import machine, time
from gridvac_fw.devices.chip import MachineChip

def force(gpio, level):
    machine.mem32[0x40014004 + 8 * gpio] = (2 + level) << 16 | 5  # the input's override
    for _ in range(2):
        machine.mem32[0x4001C004 + 4 * gpio] ^= 64  # or the emulator's PIO would not look

chip = MachineChip()
count, watch = chip.encoder(10, 11), chip.watchdog()
force(10, 0), force(11, 0)
for leading, following in [(10, 11)] * 2 + [(11, 10)] * 3:
    start = count()
    force(leading, 1), force(following, 1), force(leading, 0), force(following, 0)
    print(count() - start & 0xFFFF)
watch(50), watch(0)
time.sleep_ms(120)
print("alive")
"""


@pytest.mark.slow
def test_the_pio_counts_both_ways_and_the_watchdog_lets_go(uf2):
    files = build(load_board("pico-diy"))
    del files["main.py"]
    with served_pico(uf2, files) as pico, raw_repl(pico.port) as repl:
        printed, error = repl.exec_raw(DRIVERS, timeout=60)
    assert (printed.split(), error) == ([b"4"] * 2 + [b"65532"] * 3 + [b"alive"], b"")
