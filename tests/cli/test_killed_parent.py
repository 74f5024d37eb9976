"""No process outlives a command that was killed, however stuck the process is."""

import os
import select
import signal
import sys
from contextlib import suppress

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# Each process holds a FIFO open, so the reader sees its end once they have all gone.
STUCK_AGENT = """
import os

def agent(percept):
    alive = open({fifo!r}, "w")
    alive.write(str(os.getpid()) + "\\n")
    alive.flush()
    sum(range(10**15))  # no other thread of this process can run now
"""
STUCK_ON_MICROPYTHON = """
def agent(percept):
    alive = open({fifo!r}, "w")
    alive.write(open("/proc/self/stat").read().split()[0] + "\\n")
    while True:
        pass
"""
PATIENT = ("--set", "run.think_s=600", "--set", "link.timeout_s=600")


@pytest.fixture
def stuck(tmp_path):
    """Writes class/agent.py. Gives a check that its process ends once `parent` is signalled."""
    fifo = tmp_path / "alive"
    os.mkfifo(fifo)
    (tmp_path / "class").mkdir()

    def write(source):
        (tmp_path / "class/agent.py").write_text(source.format(fifo=str(fifo)))
        return check

    def check(parent, how=signal.SIGKILL):
        with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as alive:
            while not select.select([alive], [], [], 0.1)[0]:
                assert parent.poll() is None, parent.communicate()
            pids = alive.read(100)
            assert pids
            parent.send_signal(how)
            while select.select([alive], [], [], 10)[0]:
                if not (more := alive.read(100)):
                    return
                pids += more
        for pid in pids.split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        pytest.fail("the agent's process outlived its parent")

    return write


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(
    ("source", "command"),
    [
        (STUCK_AGENT, "study room --agent class/agent.py --jobs 2"),
        (STUCK_AGENT, "grade class --runs 1"),
        (STUCK_ON_MICROPYTHON, "run --agent class/agent.py --target micropython"),
        (STUCK_ON_MICROPYTHON, "study room --agent class/agent.py --jobs 2 --target micropython"),
    ],
    ids=["study", "grade", "micropython", "study on micropython"],
)
def test_a_stuck_agent_ends_with_the_command(
    spawn, stuck, tmp_path, source, command, how, micropython
):
    check = stuck(source)
    check(spawn(*command.split(), *PATIENT, env=os.environ | {"TMPDIR": str(tmp_path)}), how)
