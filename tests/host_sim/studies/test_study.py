import csv
import json
import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

import pytest
from scipy import stats

import gridvac
from gridvac.studies.charts import draw_chart
from gridvac.studies.file import ChartSettings, built_in_studies
from gridvac.targets.host import HostTarget

QUICK = ("--runs", 2, "--jobs", 1)
STUDY_FILE = """\
description = "Plans <b>compared</b>"
base = "room"

[study]
agents = ["reflex", "mine.py"]
runs = 3
seed = 5
measures = ["energy"]

[[study.cases]]
name = "=1+1"
map.file = "plan.txt"

[[study.cases]]
name = "<script>$_^$"
map.size = 4
"""


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def study_file(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "plan.txt").write_text("---\n---\n")
    (folder / "mine.py").write_text("def agent(bumpers, dirty):\n    return 'stop'\n")
    (folder / "plans.toml").write_text(STUDY_FILE)
    return folder / "plans.toml"


def test_rows_cross_agents_with_values_in_the_order_given(cli):
    vary = ("--vary", "map.size=4,[3, 2]", "--vary", "dirt.pickup=suck,drive")
    rows = cli("study", "room", "--agent", "sweep", "--agent", "reflex", *vary, *QUICK, "--json")
    assert [(row["agent"], row["settings"]) for row in rows.json["rows"]] == [
        (agent, {"map.size": size, "dirt.pickup": pickup})
        for agent in ("sweep", "reflex")
        for size in (4, [3, 2])
        for pickup in ("suck", "drive")
    ]


def test_means_and_intervals_are_those_of_the_single_runs():
    (row,) = gridvac.study("room", "reflex", runs=12, seed=7, jobs=1).rows
    runs = [gridvac.run("room", "reflex", seed=seed).to_dict() for seed in range(7, 19)]
    numeric = {name for name, value in runs[0].items() if isinstance(value, int | float)}
    assert row.mean.keys() == row.ci95.keys() == numeric - {"seed"} | {"all_clean"}
    energies = [run["energy"] for run in runs]
    low, high = stats.ttest_1samp(energies, 0).confidence_interval()
    assert row.mean["energy"] == mean(energies)
    assert row.ci95["energy"] == pytest.approx((high - low) / 2)


def test_one_run_has_no_interval(cli):
    assert cli("study", "room", "--runs", 1, "--json").json["rows"][0]["ci95"]["energy"] is None


def test_results_do_not_depend_on_jobs(cli):
    command = ("study", "sizes", "--vary", "map.size=2,6", "--runs", 6, "--json", "--out")
    assert cli(*command, "a", "--jobs", 1).out == cli(*command, "b", "--jobs", 2).out
    assert read_csv("a/runs.csv") == read_csv("b/runs.csv")
    assert len(read_csv("a/runs.csv")) == 4 * 2 * 6


def test_micropython_gives_the_hosts_figures_and_its_own(micropython):
    host, board = (
        gridvac.study("room", "nearest", runs=2, jobs=1, target=target).rows[0].mean
        for target in ("host", "micropython")
    )
    assert host.items() <= board.items()
    assert board["agent_bytes"] > 0
    assert board["link_retries"] == 0


def test_a_device_takes_one_run_at_a_time():
    opened_in = []

    class Device:
        name = "/dev/ttyACM0"

        @contextmanager
        def open(self, briefed, settings, seed):
            opened_in.append(os.getpid())
            with HostTarget().open(briefed, settings, seed) as session:
                yield session

    gridvac.study("room", runs=3, jobs=2, target=Device())
    assert opened_in == [os.getpid()] * 3


def test_step_limit_hits_are_counted_unless_that_is_the_normal_end(cli):
    command = ("study", "room", "--set", "run.steps=2", "--set", "dirt.rate=1", *QUICK)
    rows = cli(*command, "--vary", "run.until=clean,stop,steps", "--json").json["rows"]
    assert [row["step_limit_hits"] for row in rows] == [2, 2, 0]
    assert "2 of 2 runs hit the step limit" in cli(*command).out


@pytest.mark.parametrize("name", built_in_studies())
def test_a_copy_of_a_built_in_study_runs_and_draws_its_charts(cli, name):
    Path("copy.toml").write_text(cli("study", name, "--toml").out)
    outcome = cli(
        "study", "copy.toml", "--set", "run.steps=20", "--runs", 1, "--jobs", 1, "--out", "."
    )
    assert outcome.status == 0, outcome.err
    charts = list(Path().glob("*.png"))
    assert len(charts) == Path("report.html").read_text("utf-8").count("data:image/png") > 0
    assert name in cli("list", "--json").json["studies"]


@pytest.mark.parametrize(
    ("arguments", "cases"),
    [
        (["sizes", "--set", "map.size=3"], [{}]),
        (["sizes", "--map", "plan.txt"], [{}]),
        (["robustness", "--vary", "map.size=3,4"], [{"map.size": 3}, {"map.size": 4}]),
        (["maze", "--vary", "agent.energy_budget=none"], [{"agent.energy_budget": "none"}]),
    ],
)
def test_options_override_a_built_in_study(cli, arguments, cases):
    Path("plan.txt").write_text("---")
    rows = cli("study", *arguments, "--agent", "reflex", *QUICK, "--json").json["rows"]
    assert [(r["agent"], r["settings"], r["runs"]) for r in rows] == [
        ("reflex", c, 2) for c in cases
    ]


def test_users_text_stays_text(cli, study_file):
    assert "<script>$_^$" in cli("study", study_file, "--jobs", 1, "--out", "out").out
    runs = read_csv("out/runs.csv")
    assert {run["seed"] for run in runs} == {"5", "6", "7"}
    assert runs[0]["case"] == read_csv("out/summary.csv")[0]["case"] == "'=1+1"
    page = Path("out/report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<b>" not in page


def test_a_study_file_reads_the_same_as_windows_saves_it(cli, study_file):
    before = cli("study", study_file, *QUICK, "--json").json
    text = STUDY_FILE.replace("study", "Study").replace("map.", "Map.").replace("energy", "Energy")
    study_file.write_text(text.replace("agents", "Agents"), "utf-8-sig", newline="\r\n")
    assert cli("study", study_file, *QUICK, "--json").json == before


def test_agents_that_share_a_name_keep_their_own_rows():
    agents = [lambda bumpers, dirty: "stop", lambda bumpers, dirty: "stop"]
    rows = gridvac.study("room", agents, runs=1, jobs=1).rows
    assert [row.agent for row in rows] == ["<lambda>", "<lambda> (2)"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["size"], "did you mean sizes"),
        (["room", "--vary", "map.size=5,0"], "map.size must be"),
        (["room", "--vary", "map.size=5,[3,"], "--vary takes"),
        (["room", "--vary", "map.size="], "--vary takes"),
        (["room", "--vary", "agent.price=1,2"], "agent.dirt_price"),
        (["room", "--vary", "map.size=5", "--set", "map.size=6"], "both set and varied"),
        (["room", "--set", "map.size=5", "--vary", "map.kind=clear,room"], "at least"),
        (["room", "--agent", "sweep", "--vary", "sensors.walls=around,contact"], "cannot work"),
        (["room", "--runs", 0], "runs must be"),
        (["room", "--jobs", 0], "jobs must be"),
        (["sizes", "--runs", 1_000_000], "at most 10,000,000"),
        (["room", *(f"--vary=agent.{k}=1,2" for k in "abcdefghijklmnopqrstuvwxyz")], "1 to 1,000"),
    ],
)
def test_bad_arguments_fail_before_the_work_starts(cli, arguments, named):
    outcome = cli("study", *arguments, "--out", "out")
    assert outcome.status == 2
    assert named in outcome.err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("runs = 3", "belongs in the [study] table"),
        ("study.agent = ['reflex']", "did you mean agents"),
        ("study.runs = 'many'", "study, runs: should be"),
        ("study.vary.map.size = 5", "map.size: should be a valid list"),
        ("study.charts = [{y = 'enrgy'}]", "did you mean energy"),
    ],
)
def test_a_bad_study_file_is_named_with_its_problem(cli, text, named):
    Path("s.toml").write_text(text)
    outcome = cli("study", "s.toml")
    assert outcome.status == 2
    assert outcome.err.startswith("error: s.toml: ")
    assert named in outcome.err


def test_a_study_never_overwrites_its_map(cli):
    Path("runs.csv").write_text("---")
    assert cli("study", "room", "--map", "runs.csv", "--out", ".").status == 2
    assert Path("runs.csv").read_text() == "---"


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.slow
def test_what_finished_survives_ctrl_c(spawn, tmp_path):
    arguments = ("--runs", 1_000_000, "--jobs", 2, "--out", "out", "--json")
    process = spawn("study", "room", *arguments, start_new_session=True)
    runs_file = tmp_path / "out" / "runs.csv"
    while not (runs_file.exists() and len(read_csv(runs_file)) > 3):
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert json.loads(out)["rows"][0]["runs"] == len(read_csv(runs_file))
    assert "Cut short" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_notebook_shows_a_table_and_a_picture():
    for result in (gridvac.run("room"), gridvac.study("room", runs=2, jobs=1)):
        assert "<table" in (html := result._repr_html_())
        assert "data:image/png" in html


def test_bars_that_are_all_zero_have_no_negative_axis():
    result = gridvac.study("room", runs=2, jobs=1)
    figure = draw_chart(ChartSettings(y="dirt_left"), result._plan, result.rows)
    assert figure.axes[0].get_xlim() == (0, 1)
