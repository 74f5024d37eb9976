import subprocess

from conftest import ROOT

STALLED_HOST = """
import sys
from gridvac_fw.link.console import Console
console = Console()
for _ in range(20_000):  # far more than a pipe holds
    console.queue(b"x" * 40)
    console.flush(may_block=False)
print("it never blocked", file=sys.stderr)
"""


def test_a_host_that_does_not_read_cannot_hold_up_a_job(micropython):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([micropython, "-c", STALLED_HOST], cwd=ROOT / "firmware", **pipes) as run:
        try:
            assert run.wait(30) == 0
        finally:
            run.kill()
        assert run.stderr.read() == b"it never blocked\n"
        assert 4096 <= len(run.stdout.read()) < 40 * 20_000
