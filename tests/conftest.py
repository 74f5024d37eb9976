import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gridvac import TargetError
from gridvac.printing import _say_once
from gridvac_cli.main import main
from gridvac_hil.targets.interpreter import find_micropython
from lived_in_home import Home
from mqtt_rig import Listener, Mosquitto
from pty_board import PtyBoard

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
# For benchmarks/properties.py, which gives each round a new seed.
settings.register_profile("fresh", settings.get_profile("seeded"), derandomize=False)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_maps():
    folder = ROOT.parent / "shared" / "maps"
    if not folder.is_dir():
        missing("the real floor plans are not in ../shared/maps")
    return folder


@pytest.fixture(scope="session")
def micropython():
    try:
        return find_micropython()
    except TargetError as error:
        missing(str(error))


@pytest.fixture(scope="session")
def uf2():
    if not os.environ.get("GRIDVAC_UF2"):
        missing("GRIDVAC_UF2 does not name MicroPython's image for the Pico")
    return Path(os.environ["GRIDVAC_UF2"])


@pytest.fixture(scope="session")
def home_assistant_folder():
    if not os.environ.get("GRIDVAC_HOME_ASSISTANT"):
        missing("GRIDVAC_HOME_ASSISTANT does not name a folder from .ci/get-home-assistant")
    return Path(os.environ["GRIDVAC_HOME_ASSISTANT"])


@pytest.fixture
def broker(tmp_path_factory):
    folders = [os.environ.get("GRIDVAC_HOME_ASSISTANT", "/usr") + "/sbin", *os.get_exec_path()]
    program = shutil.which("mosquitto", path=os.pathsep.join(folders))
    if not program:
        missing("Mosquitto is not installed")
    mosquitto = Mosquitto(Path(program), tmp_path_factory.mktemp("broker"))
    mosquitto.start()
    yield mosquitto
    mosquitto.stop()


@pytest.fixture
def listener(broker):
    with closing(Listener(broker.port)) as listening:
        yield listening


@pytest.fixture
def board(tmp_path, micropython):
    with ExitStack() as stack:
        yield PtyBoard(tmp_path, stack)


@pytest.fixture(scope="session")
def first_clean(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    return home, home.clean()


@pytest.fixture
def new_home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def home(first_clean, tmp_path):
    """Its robot has cleaned it once."""
    return first_clean[0].copied_to(tmp_path)


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def call(*arguments):
        _say_once.cache_clear()  # a new process would have given no warning yet
        monkeypatch.setattr(sys, "argv", ["gridvac", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def spawn(tmp_path):
    """Starts the command as a process of its own."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "gridvac_cli", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen(command, cwd=tmp_path, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
