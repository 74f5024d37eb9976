"""The page's main flows, in a browser."""

import json
import re
import signal
import struct
from contextlib import closing

import pytest
from playwright.sync_api import expect

import gridvac
from browsing import browser as browser
from browsing import coloured_pixels, drop, go_to_the_end, press, type_over
from browsing import view as view
from conftest import ROOT
from gridvac.traces.robot_log import logged_run
from gridvac.traces.trace_file import TraceWriter
from gridvac_fw.agent import Briefing
from gridvac_fw.app.log import RECORD_FORMAT

SMALL = ("--set", "map.size=[10, 8]")


def click_quickly(button, times):
    button.evaluate("(button, times) => { while (times--) button.click(); }", times)


def picture(page, name):
    return page.locator(name).evaluate("canvas => canvas.toDataURL()")


def shaded_share(page):
    """Of the room's pixels that have the colour of covered or of bare floor."""
    covered, bare = (coloured_pixels(page, "#room", name) for name in ("visited", "floor"))
    return covered / (covered + bare)


def test_playing_stepping_and_scrubbing(view, browser):
    result = gridvac.run(settings={"map.size": [10, 8]})
    page = view(*SMALL)
    position = page.locator("#position")
    expect(position).to_have_text(f"Step 0 of {result.steps}")
    assert coloured_pixels(page, "#room", "dock") > 50  # though the robot stands on it
    at_the_start = [picture(page, name) for name in ("#room", "#belief")]
    press(page, "Step")
    page.keyboard.press("ArrowRight")
    expect(position).to_contain_text("Step 2 of")
    expect(page.locator("#mode")).to_have_text("cleaning")
    page.keyboard.press("5")
    page.keyboard.press("Space")
    expect(position).to_have_text(f"Step {result.steps} of {result.steps}")
    expect(page.locator("#play")).to_have_text("Play")
    expect(page.locator("#leaderboard tbody td")).to_have_text(
        ["1", "0cleaner", str(result.cleaned), str(result.moves), ""]
    )
    expect(page.locator("figure b").nth(1)).to_have_text(str(result.dirt_left))
    assert picture(page, "#room") != at_the_start[0]
    page.locator("#timeline").fill("40")
    expect(position).to_contain_text("Step 40 of")
    press(page, "Restart")
    expect(position).to_contain_text("Step 0 of")
    assert [picture(page, name) for name in ("#room", "#belief")] == at_the_start

    page.click("#speed")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(position).to_contain_text("Step 1 of")

    type_over(page.locator("[name=wrong_dirt]"), "1")
    type_over(page.locator("[name=steps]"), "7")
    page.keyboard.press("Enter")
    expect(page.locator("#percept mark").first).to_have_text(re.compile("truly (clean|dirty)"))
    expect(position).to_have_text(re.compile("of [0-7]$"))
    page.keyboard.press("ArrowRight")
    expect(position).to_contain_text("Step 1 of")

    page.set_viewport_size({"width": 360, "height": 700})
    if browser.browser_type.name == "chromium":  # Firefox cannot be told to pretend
        page.emulate_media(color_scheme="dark")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_robots_come_and_go_and_are_ranked(view, tmp_path):
    name = "<img src=x>.py"
    (tmp_path / name).write_text("def still(bumpers, dirty):\n    return 'idle'\n")
    page = view("arena", "--agent", name, *["--agent", "nearest"] * 7, "--set", "run.steps=30")
    rows = page.locator("#leaderboard tbody tr")
    page.select_option("#agent", "two-cell")
    press(page, "Add robot")
    expect(page.locator("#alert")).to_contain_text("two-cell cannot work in this world")
    page.select_option("#agent", "nearest")
    click_quickly(page.locator("#add-robot"), 4)
    expect(rows).to_have_count(10)
    expect(page.locator("#add-robot")).to_be_disabled()
    expect(page.locator("#alert")).to_be_hidden()
    click_quickly(page.get_by_label("Remove robot 5"), 2)
    expect(rows).to_have_count(9)
    go_to_the_end(page)
    expect(rows).to_have_count(9)
    expect(rows.last).to_contain_text(f"{name}:still")
    expect(page.locator("#no-map")).to_have_text(f"{name}:still offers no map.")
    rows.first.get_by_role("button").first.click()
    expect(page.locator("#no-map")).to_be_hidden()
    assert page.locator("main img").count() == 0

    (tmp_path / name).write_text("def still(bumpers, dirty):\n    raise ValueError('edited')\n")
    press(page, "Restart")
    expect(page.locator("#alert")).to_contain_text("ValueError: edited")
    expect(page.locator("#happened")).to_have_text("The run was cut short")


@pytest.mark.slow
def test_a_scenario_starts_when_chosen_and_a_reload_keeps_the_world(view, tmp_path):
    page = view("room")
    facts, rows = page.locator("#room-facts"), page.locator("#leaderboard tbody tr")
    expect(facts).to_have_text("7 × 7 cells")
    (tmp_path / "bad.png").write_text("no image")
    page.set_input_files("#map-files", tmp_path / "bad.png")
    expect(page.locator("#scale")).to_be_visible()
    drop(page, {"den.txt": "OOOOO\nO--1O\nO---O\nOOOOO"})
    expect(facts).to_have_text("5 × 4 cells")
    press(page, "Add robot")
    expect(rows).to_have_count(2)
    press(page, "Dark")
    page.reload()
    expect(facts).to_have_text("5 × 4 cells")
    expect(rows).to_have_count(2)
    expect(page.locator("[name=kind] :checked")).to_have_text("den.txt")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.select_option("[name=scenario]", "two-cell")
    expect(facts).to_have_text("4 × 3 cells")
    expect(rows).to_contain_text(["two-cell"])


@pytest.mark.slow
def test_a_robots_trace_shows_the_floor_covered(view, tmp_path):
    settings = {"map.kind": "clear", "map.size": 6, "physics.carpets": [[400, 400, 900, 900]]}
    result = gridvac.run(board="pico-diy", settings=settings, trace=tmp_path / "robot.jsonl")
    page = view("robot.jsonl")
    go_to_the_end(page)
    covered = page.locator("#room-facts").inner_text().partition("% covered")[0]
    assert float(covered) == pytest.approx(100 * result.head_coverage, abs=0.1)
    assert shaded_share(page) == pytest.approx(result.head_coverage, abs=0.04)
    expect(page.locator("#room-legend")).to_contain_text("carpettrue pathbelieved path")
    expect(page.locator("#mode")).to_have_text("finished")
    page.locator("#timeline").press("Home")
    expect(page.locator("#room-facts")).to_contain_text("0.0% covered")
    assert shaded_share(page) < 0.01


@pytest.mark.slow
def test_a_released_robots_trace_shows_the_floor_swept(view):
    page = view(ROOT / "tests" / "released" / "board_trace.jsonl")
    go_to_the_end(page)
    expect(page.locator("#room-facts")).to_contain_text(re.compile(r"^[1-9][\d.]+% swept"))
    expect(page.locator("#room-legend")).to_contain_text("swept")
    assert shaded_share(page) > 0.1


@pytest.mark.slow
def test_a_real_robots_log_shows_no_count_of_dirt(view, tmp_path):
    head = {"format": 2, "agent": "reflex", "briefing": vars(Briefing()), "steps": 9}
    run = logged_run(json.dumps(head).encode() + b"\n" + struct.pack(RECORD_FORMAT, 1, 9, 9, 0))
    with closing(TraceWriter(tmp_path / "log.jsonl")) as writer:
        writer.start(run.header)
        writer.step(*run.steps)
    page = view("log.jsonl")
    go_to_the_end(page)
    expect(page.locator("#battery-chart")).to_be_visible()
    expect(page.locator("#dirt-chart")).to_be_hidden()
    expect(page.locator("#leaderboard tbody td").nth(2)).to_have_text("–")


@pytest.mark.slow
def test_a_board_is_stepped_live_and_its_loss_leaves_the_page_usable(view, micropython):
    page = view(*SMALL, "--target", "micropython", "--set", 'faults=[{kind="link.reset", at=9}]')
    expect(page.locator("#position")).to_have_text(re.compile(r"Step 0 of [0-3]…"))
    expect(page.locator("#mode")).to_have_text("cleaning")
    page.keyboard.press("3")
    press(page, "Play")
    expect(page.locator("#alert")).to_contain_text("the board was reset")
    expect(page.locator("#position")).to_have_text("Step 9 of 9")
    press(page, "Restart")
    expect(page.locator("#position")).to_have_text(re.compile(r"Step 0 of [0-3]…"))
    expect(page.locator("#alert")).to_be_hidden()
    page.server.send_signal(signal.SIGPIPE)  # as when a tab is closed during an answer
    page.server.send_signal(signal.SIGINT)
    assert (page.server.wait(), page.server.stderr.read()) == (0, "")
    press(page, "Restart")
    expect(page.locator("#alert")).to_contain_text("No answer from gridvac view")


FAULTY = """
class Faulty:
    def __init__(self, briefing):
        raise ValueError("no start")
    def act(self, percept):
        return "idle"
"""


@pytest.mark.slow
def test_a_start_up_error_stays_and_its_robot_can_be_removed(view, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    page = view("regrowth", "--agent", "reflex", *["--agent", "faulty.py"] * 2)
    rows, alert = page.locator("#leaderboard tbody tr"), page.locator("#alert")
    expect(alert).to_contain_text("no start")
    page.get_by_label("Remove robot 2").click()
    expect(rows).to_have_count(2)
    page.get_by_label("Remove robot 1").click()
    expect(page.locator("#position")).to_contain_text("…")  # 100,000 steps are on their way
    expect(alert).to_be_hidden()
    page.select_option("#agent", "faulty.py:Faulty")
    press(page, "Add robot")
    expect(alert).to_contain_text("no start")
    page.wait_for_timeout(1000)
    expect(alert).to_contain_text("no start")
    expect(alert).not_to_contain_text("newer run")
    expect(rows).to_have_count(1)


@pytest.mark.slow
def test_the_selection_stays_with_its_robot_and_a_double_click_removes_one(view, tmp_path):
    names = [f"a_students_rather_long_file_name_{n}.py" for n in (1, 2)]
    for name in names:
        (tmp_path / name).write_text("def still(bumpers, dirty):\n    return 'idle'\n")
    agents = [word for agent in ("reflex", "nearest", *names) for word in ("--agent", agent)]
    page = view("arena", *agents, "--set", "run.steps=5")
    choosers = page.locator("#leaderboard [aria-pressed]")
    choosers.nth(2).click()
    assert choosers.evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")
    page.get_by_label("Remove robot 0").click()
    expect(choosers).to_have_count(3)
    page.get_by_label("Remove robot 0").dispatch_event("click", {"detail": 2})  # a late 2nd click
    page.select_option("#agent", "random")
    press(page, "Swap")
    expect(choosers).to_have_text(["0nearest", "1random", f"2{names[1]}:still"])


@pytest.mark.slow
@pytest.mark.parametrize("target", ["host", "micropython"])
def test_end_goes_to_the_end_of_a_run_that_is_still_coming(view, micropython, target):
    steps = 20_000 if target == "host" else 500
    page = view("regrowth", "--agent", "reflex", "--target", target, "--set", f"run.steps={steps}")
    expect(page.locator("#position")).to_contain_text("…")
    page.keyboard.press("Space")
    page.keyboard.press("End")
    expect(page.locator("#position")).to_have_text(f"Step {steps:,} of {steps:,}", timeout=20_000)


@pytest.mark.slow
def test_the_server_does_not_wait_for_an_agent_that_is_stuck(view, micropython, tmp_path):
    (tmp_path / "stuck.py").write_text("def act(bumpers, dirty):\n    while True:\n        pass\n")
    page = view("room", "--agent", "stuck.py", "--target", "micropython", "--set", "run.think_s=60")
    expect(page.locator("#title")).to_contain_text("micropython")
    page.wait_for_timeout(500)
    page.server.terminate()
    assert (page.server.wait(timeout=6), page.server.stderr.read()) == (0, "")


SLIPPED = """
from gridvac_fw.agent import Belief
class Slipped:
    def __init__(self, briefing):
        pass
    def act(self, percept):
        return "idle"
    def offer_belief(self):
        belief = Belief("lost", (0, 0))
        belief.cells, belief.width, belief.left = bytes([3] * 1200 + [1] * 40), 40, -70
        return belief
"""


@pytest.mark.slow
def test_a_map_that_has_slipped_is_shown_whole(view, tmp_path):
    (tmp_path / "slipped.py").write_text(SLIPPED)
    page = view("room", "--agent", "slipped.py", "--set", "run.steps=2")
    expect(page.locator("#mode")).to_have_text("lost")
    floor, wall = (coloured_pixels(page, "#belief", name) for name in ("visited", "wall"))
    assert floor / wall == pytest.approx(30, rel=0.4)


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ("home", "--set", "run.steps=40"),
        ("regrowth", "--agent", "cleaner", "--set", "run.steps=300"),
        ("arena", "--agent", "reflex", "--agent", "cleaner"),
        ("--board", "pico-diy", "--set", "physics.minutes=1"),
    ],
)
def test_the_last_step_shows_what_the_command_prints(view, cli, arguments):
    result, printed = cli("run", *arguments, "--json").json, cli("run", *arguments).out
    page = view(*arguments)
    go_to_the_end(page)
    expect(page.locator("#position")).to_have_text("Step {steps} of {steps}".format(**result))
    battery, dirt, score = page.locator("figure b").all_text_contents()
    assert (battery, dirt) == (
        f"{result['robots'][0]['battery']:,}" if "battery" in result["robots"][0] else "",
        str(result["dirt_left"]),
    )
    assert re.search(rf"score +{score}\s", printed)
    assert page.locator("#happened").inner_text().lower() in printed
    for number, robot in enumerate(result["robots"]):
        row = page.locator("#leaderboard tr", has_text=f"{number}{robot['agent']}")
        counts = row.locator("td").all_text_contents()[2:4]
        assert counts == [f"{robot[name]:,}" for name in ("cleaned", "moves")]
    if "board" in result:
        covered, clock, _ = page.locator("#room-facts").inner_text().split(" · ")
        assert covered.split()[0] in printed
        assert clock in printed
