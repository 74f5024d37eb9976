import csv
import importlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dask.config
import pytest
from distributed import Client
from PIL import Image

import gridvac
from gridvac.config.boards import built_in_boards
from gridvac.studies.cluster import connection
from gridvac.studies.statistics import RowStatistics
from helpers import wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard")
SCHEDULER = """\
import asyncio, distributed

async def serve():
    options = dict(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Scheduler(**options) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

asyncio.run(serve())
"""
AGENT = """\
import random
import numpy as np
import state

def agent(bumpers, dirty):
    from late.sides import SIDES
    state.calls += 1
    if random.random() < state.RISK:
        raise ValueError(state.calls)
    return "suck" if dirty else SIDES[(state.calls + np.random.randint(2)) % 4]
"""
FILES = {
    "mine.py": AGENT,
    "state.py": "calls = 0\nRISK = 0\n",
    "late/sides.py": "SIDES = ['north', 'east', 'south', 'west']\n",
    "plan.txt": "----\n-O--\n",
    "ai.map": "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n",
    "maps/ros.yaml": "image: ../scan.pgm\nresolution: 0.3\n",
    "s.toml": "base = 'room'\nrun.steps = 30\n"
    "study.vary.map.file = ['plan.txt', 'ai.map', 'maps/ros.yaml']\n",
}


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.scheduler = self._start("-c", SCHEDULER, stdout=subprocess.PIPE, text=True)
        self.address = self.scheduler.stdout.readline().strip()
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, *arguments, **options):
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=self._folder, stderr=subprocess.DEVNULL, **options
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_worker(self):
        return self._start(
            "-m", "distributed.cli.dask_worker", self.address, *LOOPBACK, "--no-nanny",
            "--dashboard-address", "127.0.0.1:0", "--nthreads", "1", "--local-directory", ".",
        )  # fmt: skip


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(scheduler):
    """Has at least one worker."""
    if not scheduler.client.nthreads():
        scheduler.add_worker()
        scheduler.client.wait_for_workers(1, timeout=60)
    return scheduler


@pytest.fixture
def short_lived_cluster(tmp_path_factory):
    """For a test that ends it."""
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        cluster.add_worker()
        cluster.client.wait_for_workers(1, timeout=60)
        yield cluster


@pytest.fixture
def own_files(cli, monkeypatch):
    """The user's folder. It vanishes as a study first reaches for the cluster."""
    folder = Path("own").absolute()
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    Image.new("L", (5, 4), 255).save(folder / "scan.pgm")
    connect = connection.connect
    monkeypatch.setattr(connection, "connect", lambda to: shutil.rmtree(folder) or connect(to))
    yield folder
    for name in ("twin", "twin_state", "late", "late.sides"):
        sys.modules.pop(name, None)


@pytest.fixture
def short_timeout():
    with dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
        yield


def rows_in(path):
    return list(csv.DictReader(Path(path).read_text().splitlines())) if Path(path).exists() else []


def imported_agent(folder, monkeypatch):
    """A copy of mine.py, imported. It has its own state module, which mine.py must not share."""
    (folder / "twin.py").write_text(AGENT.replace("import state", "import twin_state as state"))
    shutil.copy(folder / "state.py", folder / "twin_state.py")
    monkeypatch.syspath_prepend(folder)
    return importlib.import_module("twin").agent


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([""], "such as tcp://HOST:8786"),
        (["127.0.0.1"], "such as tcp://HOST:8786"),
        (["127.0.0.1:99999"], "such as tcp://HOST:8786"),
        (["http://127.0.0.1:0/status"], "such as tcp://HOST:8786"),
        (["127.0.0.1:0", "--jobs", 2], "either jobs or cluster"),
        (["127.0.0.1:0", "--target", "rp2040"], "one device"),
    ],
)
def test_bad_input_fails_before_the_work_starts(cli, arguments, named):
    outcome = cli("study", "room", "--out", "out", "--cluster", *arguments)
    assert (outcome.status, named in outcome.err, Path("out").exists()) == (2, True, False)


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("study", "room", "--cluster", "127.0.0.1:0")
    assert (outcome.status, "gridvac[cluster]" in outcome.err) == (2, True)


@pytest.mark.parametrize("accepts", [False, True])
def test_an_unreachable_scheduler_is_named(cli, short_timeout, accepts):
    with socket.socket() as silent_port:
        silent_port.bind(("127.0.0.1", 0))
        if accepts:
            silent_port.listen()
        outcome = cli("study", "room", "--cluster", f"127.0.0.1:{silent_port.getsockname()[1]}")
    assert (outcome.status, "cannot reach a Dask scheduler" in outcome.err) == (3, True)


def test_a_scheduler_without_workers_is_given_up(scheduler):
    assert not scheduler.client.nthreads(), "this test comes before those that start workers"
    with pytest.raises(gridvac.TargetError, match="no workers"):
        connection.DaskScheduler(scheduler.client, scheduler.address, 1).wait_for_threads()


@pytest.mark.slow
def test_results_are_the_local_ones_though_a_worker_is_killed(scheduler, own_files, monkeypatch):
    killed_worker, _ = scheduler.add_worker(), scheduler.add_worker()
    agents = ["reflex", "own/mine.py", imported_agent(own_files, monkeypatch)]
    counted, add, total_runs = [], RowStatistics.add, 3 * 3 * 20

    def add_and_kill_midway(statistics, run):
        add(statistics, run)
        counted.append(run)
        if len(counted) == total_runs + 30:
            killed_worker.kill()

    monkeypatch.setattr(RowStatistics, "add", add_and_kill_midway)
    local = gridvac.study("own/s.toml", agents, runs=20, jobs=1)
    scheduler.client.wait_for_workers(2, timeout=60)
    remote = gridvac.study("own/s.toml", agents, runs=20, cluster=scheduler.address)
    assert (killed_worker.wait(), own_files.exists()) == (-signal.SIGKILL, False)
    assert remote.to_dict() == local.to_dict()
    assert counted[total_runs:] == counted[:total_runs]  # digests and order included


def test_a_users_own_board_reaches_the_workers(cluster, own_files):
    shutil.copytree(built_in_boards()["pico-diy"].parent, own_files / "my-robot")
    settings = {"map.file": "own/maps/ros.yaml", "physics.minutes": 0.2}
    local, remote = (
        gridvac.study("home", board="own/my-robot", settings=settings, runs=1, **where).to_dict()
        for where in ({"jobs": 1}, {"cluster": cluster.address})
    )
    assert (remote, own_files.exists()) == (local, False)
    assert remote["rows"][0]["mean"]["head_coverage"] > 0


@pytest.mark.parametrize("as_object", [False, True])
def test_the_first_agent_error_names_the_users_line(cluster, own_files, monkeypatch, as_object):
    (own_files / "state.py").write_text("calls = 0\nRISK = 0.005\n")
    agent = imported_agent(own_files, monkeypatch) if as_object else "own/mine.py"
    errors = []
    for where in ({"jobs": 1}, {"cluster": cluster.address}):
        with pytest.raises(gridvac.AgentError) as raised:
            gridvac.study("own/s.toml", agent, **where)
        errors.append(str(raised.value))
    assert errors[0] == errors[1]
    file = own_files / ("twin.py" if as_object else "mine.py")
    assert f"{file}, line 9: raise ValueError(state.calls)" in errors[1]


def test_an_agent_that_crashes_spares_the_worker(cli, cluster):
    Path("crash.py").write_text("import os\ndef agent(bumpers, dirty):\n    os._exit(1)\n")
    workers = cluster.client.nthreads()
    arguments = ("--agent", "reflex", "--agent", "crash.py", "--runs", 1, "--out", "out")
    outcome = cli("study", "room", *arguments, "--cluster", cluster.address)
    assert (outcome.status, "seed 0: the process died" in outcome.err) == (3, True)
    assert [row["agent"] for row in rows_in("out/runs.csv")] == ["reflex"]
    assert cluster.client.nthreads() == workers


def test_a_worker_with_another_gridvac_is_named(cli, cluster, monkeypatch):
    monkeypatch.setattr("gridvac.studies.cluster.batches.release", lambda: "9.9")
    outcome = cli("study", "room", "--cluster", cluster.address)
    assert (outcome.status, "install gridvac 9.9 there" in outcome.err) == (3, True)


def test_a_worker_without_gridvac_is_named(cli, cluster):
    hide = "import sys; sys.kept = sys.modules.get(NAME); sys.modules[NAME] = None"
    restore = "import sys; del sys.modules[NAME]; sys.kept and sys.modules.update({NAME: sys.kept})"
    names = {"NAME": "gridvac.studies.cluster"}
    cluster.client.run(exec, hide, names)
    outcome = cli("study", "room", "--cluster", cluster.address)
    cluster.client.run(exec, restore, names)
    assert (outcome.status, "has no gridvac" in outcome.err) == (3, True)


@pytest.mark.slow
def test_ctrl_c_stops_even_an_endless_run(cluster, spawn, tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import pathlib, time\ndef agent(bumpers, dirty):\n"
        f"    pathlib.Path({str(tmp_path / 'stuck')!r}).touch()\n    time.sleep(1000)\n"
    )
    agents = ("--agent", "reflex", "--agent", "stuck.py")
    process = spawn("study", "room", *agents, "--cluster", cluster.address, "--json")
    wait_until((tmp_path / "stuck").exists)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, err, "rows" in json.loads(out)) == (130, "interrupted\n", True)
    assert cluster.client.submit(abs, -1).result(timeout=60) == 1  # on the only thread


@pytest.mark.slow
def test_what_finished_survives_the_scheduler(short_lived_cluster, spawn, tmp_path):
    cluster = short_lived_cluster
    process = spawn("study", "room", "--runs", 10**6, "--cluster", cluster.address, "--out", "out")
    wait_until(lambda: rows_in(tmp_path / "out/runs.csv"))
    cluster.client.close()
    cluster.scheduler.kill()
    _, err = process.communicate()
    assert process.returncode == 3
    assert err == f"error: lost the scheduler at {cluster.address}; see its log\n"
    (summary,) = rows_in(tmp_path / "out/summary.csv")
    assert int(summary["runs"]) == len(rows_in(tmp_path / "out/runs.csv"))


@pytest.mark.slow
def test_a_class_gets_the_same_grades_on_a_cluster(cli, cluster, own_files):
    (own_files / "bad.py").write_text("def agent(bumpers, dirty):\n    return 1 / 0\n")
    command = ("grade", own_files, "--runs", 3, "--set", "run.steps=50", "--json")
    here = cli(*command).json
    assert here["rows"][-1]["error"].endswith("bad.py, line 2: return 1 / 0")
    assert cli(*command, "--cluster", cluster.address).json == here
