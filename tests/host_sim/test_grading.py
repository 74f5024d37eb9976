import csv
import json
import sys
from pathlib import Path

import pytest

from gridvac.grading.discovery import discover
from gridvac.grading.ranking import rank
from gridvac.grading.record import Attempt, Marks

HEAD = "import os, random, sys, time\n\ndef agent(bumpers, dirty):\n    "
GOOD = HEAD + "return 'suck' if dirty else random.choice([s for s in bumpers if not bumpers[s]])\n"
BY_SCORE = {"score": -1, "energy": 1}


def write(files, folder=Path("class")):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder.absolute()


def graded(cli, *options):
    outcome = cli("grade", "class", "--runs", 4, "--json", *options)
    assert outcome.status == 0
    assert "no sandbox" in outcome.err
    return {row["agent"]: row for row in outcome.json["rows"]}


def marks_of(*runs):
    marks = Marks()
    for seed, (score, energy) in enumerate(runs):
        measures = {"score": score, "energy": energy, "cleaned": score, "dirt_left": 1 - score}
        marks.add(Attempt(seed, b"", measures), BY_SCORE)
    return marks


def test_a_class_is_ranked_and_written_out(cli):
    write(
        {
            "=Zoë <b>/agent.py": GOOD.replace("return", "print('thinking'); return"),
            "quits.py": HEAD + "return 'stop'\n",
            "raises/agent.py": HEAD + "raise ValueError('<script>')\n",
            "typo/agent.py": "def agent(:\n",
        }
    )
    rows = graded(cli, "--out", "out")
    assert next(iter(rows)) == "cleaner"
    assert list(rows)[-3:] == ["quits.py", "raises/agent.py", "typo/agent.py"]
    assert rows["raises/agent.py"]["failed"] == 4
    assert "raises/agent.py, line 4" in rows["raises/agent.py"]["error"]

    book = list(csv.DictReader(Path("out/grades.csv").read_text("utf-8-sig").splitlines()))
    assert [line["agent"] for line in book][:2] == ["'=Zoë <b>/agent.py", "quits.py"]
    assert "Zoë &lt;b&gt;" in Path("out/index.html").read_text("utf-8")
    assert "ValueError: &lt;script&gt;" in Path("out/agents/raises-agent.html").read_text("utf-8")
    last = json.loads(Path("out/agents/Zoë-b-agent.jsonl").read_text("utf-8").splitlines()[-1])
    seed = rows["=Zoë <b>/agent.py"]["worst_seed"]
    again = cli("run", "room", "--agent", "class/=Zoë <b>/agent.py", "--seed", seed, "--json")
    assert last["result"]["digest"] == again.json["digest"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_an_agent_that_misbehaves_fails_alone_with_its_line(cli):
    faults = {
        "loops.py": ("while True: pass", "run.think_s"),
        "sleeps.py": ("time.sleep(1000)", "run.think_s"),
        "stuck.py": ("sum(range(10**14))", "run.think_s"),
        "exits.py": ("sys.exit(1)", "SystemExit"),
        "leaves.py": ("os._exit(7)", "status 7"),
        "aborts.py": ("os.abort()", "died"),
        "interrupts.py": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        "asks.py": ("input()", "EOFError"),
        "floods.py": ("while True: print('x' * 1000)", "printed more"),
        "nibbles.py": ("while True: dirty = (dirty, 1)", "300 MB"),
        "eats.py": ("return [bytearray(1 << 20) for _ in range(400)]", "300 MB"),
    }
    write({name: HEAD + line for name, (line, _) in faults.items()} | {"good.py": GOOD})
    # A busy machine takes some seconds to fill the memory in small pieces.
    rows = graded(cli, "--set", "run.think_s=15", "--memory-mb", 300, "--out", "out")
    assert set(list(rows)[-len(faults) :]) == set(faults)
    assert rows["good.py"]["failed"] == 0
    for name, (_, cause) in faults.items():
        assert rows[name]["failed"] == 4
        assert cause in rows[name]["error"]
        assert f"{name}, line 4" in rows[name]["error"]


def test_helpers_are_passed_over_and_no_student_vanishes(tmp_path):
    files = {
        "ann/agent.py": "import geometry\n" + GOOD,
        "ann/geometry.py": "def distance(a, b): ...\n",
        "ann/plots.py": "def draw(x, y): ...\n",
        "ben b/work/mine.py": GOOD,
        "cy/mine.py": "x = 1\n",
        "di/essay.txt": "",
        "__MACOSX/ann/agent.py": GOOD,
    }
    found = discover(write(files, tmp_path))
    assert list(found.agents) == ["ann/agent.py", "ben b/work/mine.py"]
    assert list(found.faulty) == ["cy/mine.py"]
    assert found.passed_over == ["ann/geometry.py", "ann/plots.py", "di/"]


def test_noise_is_judged_by_paired_seeds_and_giving_up_never_wins():
    marks = {
        "quits": marks_of((1, 1), (0.5, 1), (1, 1)),
        "steady": marks_of((1, 10), (1, 50), (1, 90)),
        "one more": marks_of((1, 11), (1, 51), (1, 91)),
        "erratic": marks_of((1, 40), (1, 30), (1, 95)),
    }
    rows = rank(marks, [], 3, BY_SCORE)
    assert [row.agent for row in rows] == ["steady", "one more", "erratic", "quits"]
    assert "erratic" in rows[0].within_noise_of
    assert "one more" not in rows[0].within_noise_of


def test_cleaning_nothing_ranks_below_a_worse_score():
    idle = marks_of((0, 0))
    busy = Marks([{"score": -900, "energy": 90, "cleaned": 1, "dirt_left": 0}])
    assert rank({"idle": idle, "busy": busy}, [], 1, BY_SCORE)[0].agent == "busy"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no such folder"),
        (["class", "--runs", 0], "runs must be"),
        (["class", "--map", "missing.txt"], "missing.txt"),
        (["class", "--out", "class/a.py"], "is a file"),
    ],
)
def test_bad_input_is_the_teachers_error(cli, arguments, cause):
    write({"a.py": GOOD})
    outcome = cli("grade", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err
