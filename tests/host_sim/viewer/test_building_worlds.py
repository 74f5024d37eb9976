"""Painting, opening and downloading worlds, in a browser."""

import json
import signal

import pytest
from PIL import Image
from playwright.sync_api import expect

import gridvac
from browsing import browser as browser
from browsing import download, drop, go_to_the_end, press, type_over
from browsing import view as view

FLAT = "OOOOOOO\nOA----O\nO-----O\nO----2O\nOOOOOOO\n"


def open_flat(page):
    drop(page, {"flat.txt": FLAT})
    expect(page.locator("#room-facts")).to_have_text("7 × 5 cells")


def start_painting(page):
    press(page, "Paint")
    expect(page.locator("#room-facts")).to_contain_text("paint")


def paint(page, tool, *cells):
    """One stroke, on a room of 7×5 cells."""
    page.get_by_label(tool, exact=True).check()
    box = page.locator("#room").bounding_box()
    cell_px = min(box["width"] / 7, box["height"] / 5)
    for number, (x, y) in enumerate(cells):
        page.mouse.move(
            box["x"] + box["width"] / 2 + (x - 3) * cell_px,
            box["y"] + box["height"] / 2 + (y - 2) * cell_px,
        )
        if number == 0:
            page.mouse.down()
    page.mouse.up()


@pytest.fixture
def downloaded(cli, tmp_path):
    """Gives the header of the run that Download's command makes."""

    def run(page):
        download(page, tmp_path / "mine.toml")
        options = page.locator("#command").inner_text().split()[3:]
        assert cli("run", "mine.toml", *options, "--trace", "t.jsonl").status == 0
        return json.loads((tmp_path / "t.jsonl").read_text().splitlines()[0])

    return run


@pytest.mark.slow
def test_a_map_is_opened_painted_and_downloaded(view, downloaded, tmp_path):
    page = view("room")
    (tmp_path / "bad.txt").write_text("O O O\nO ? O\nO O O\n")
    expect(page.locator("#room-facts")).to_have_text("7 × 7 cells")
    page.set_input_files("#map-files", tmp_path / "bad.txt")
    expect(page.locator("#alert")).to_contain_text("bad.txt: line 2")
    open_flat(page)
    expect(page.locator("#alert")).to_be_hidden()
    start_painting(page)
    expect(page.locator("#robots")).to_have_attribute("inert", "")
    paint(page, "Wall", (2, 2), (4, 2))
    paint(page, "Dirt", (5, 1))
    paint(page, "Start", (1, 3))
    paint(page, "Dock", (2, 3))
    paint(page, "Wall", (2, 1), (4, 1))
    press(page, "Undo")
    page.keyboard.press("Control+z")
    press(page, "Redo")
    press(page, "Done")
    expect(page.locator("#tools")).to_be_hidden()
    header = downloaded(page)
    assert header["rows"][1:4] == ["O-----O", "O-OOO-O", "O-----O"]
    assert (header["starts"], header["dock"]) == ([[1, 3]], [2, 3])
    assert header["dirt"] == [[5, 1, 1], [5, 3, 2]]


@pytest.mark.slow
def test_a_painting_outlasts_a_reload_another_map_and_the_server(view, spawn, downloaded):
    page = view("room")
    open_flat(page)
    start_painting(page)
    paint(page, "Wall", (4, 1), (4, 3))  # which closes the dirt off
    page.reload()
    expect(page.locator("#room-facts")).to_contain_text("paint")
    drop(page, {"den.txt": "OOOO\nO--O\nOOOO"})
    expect(page.locator("#alert")).to_contain_text("Your painting is kept")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    press(page, "Paint")
    expect(page.locator("#tools")).to_be_hidden()
    assert "Replace your painting" in asked[0]

    page.server.send_signal(signal.SIGINT)
    page.server.wait()
    port = page.url.rpartition(":")[2].strip("/")
    assert spawn("view", "room", "--no-browser", "--listen", port).stdout.readline()
    page.reload()
    expect(page.locator("#room-facts")).to_have_text("7 × 7 cells")
    page.select_option("[name=kind]", label="my painting")
    press(page, "New world")
    expect(page.locator("#alert")).to_contain_text("All of the dirt in the map is out of")
    start_painting(page)
    paint(page, "Floor", (4, 2))
    header = downloaded(page)
    assert (header["rows"][1:3], header["dirt"]) == (["O---O-O", "O-----O"], [[5, 3, 2]])


@pytest.mark.slow
def test_each_robot_keeps_its_own_start(view, downloaded):
    page = view("arena", "--agent", "reflex", "--agent", "nearest", "--agent", "random")
    open_flat(page)
    start_painting(page)
    for robot, cell in enumerate([(5, 3), (3, 2), (1, 1)]):
        page.select_option("#start-of", index=robot)
        paint(page, "Start", cell)
    press(page, "Done")
    expect(page.locator("#tools")).to_be_hidden()
    start_painting(page)
    paint(page, "Wall", (2, 2), (4, 2))
    header = downloaded(page)
    assert header["starts"] == [[5, 3], [3, 2], [1, 1]]
    assert (header["rows"][2], header["dirt"]) == ("O-O-O-O", [[5, 3, 2]])


@pytest.mark.slow
def test_a_bad_field_is_named_and_a_hidden_one_blocks_nothing(view, downloaded, tmp_path):
    page = view("room", "--agent", "reflex", "--agent", "reflex")
    alert, facts = page.locator("#alert"), page.locator("#room-facts")
    Image.new("L", (60, 30), 255).save(tmp_path / "plain.png")
    expect(facts).to_have_text("7 × 7 cells")
    page.set_input_files("#map-files", tmp_path / "plain.png")
    expect(facts).not_to_have_text("7 × 7 cells")
    type_over(page.locator("#pixel-mm"), "0.05")
    page.keyboard.press("Enter")
    expect(alert).to_contain_text("“Millimetres a pixel” must be a number from 1 to 100000")
    open_flat(page)
    page.select_option("[name=kind]", "clear")
    for label, value, message in [
        ("Dirt rate", "2", "“Dirt rate” must be a number from 0 to 1"),
        ("Width", "1", "raise “Width and Height”"),
        ("Wall rate", "1", "lower “Wall rate”"),
    ]:
        type_over(page.get_by_label(label), value)
        press(page, "New world")
        expect(alert).to_contain_text(message)
        type_over(page.get_by_label(label), "")
    type_over(page.get_by_label("Dirt rate"), "1")
    type_over(page.get_by_label("Wall rate"), "0.2")
    expect(page.locator("#form-differs")).to_contain_text("The form has changed")
    assert len(downloaded(page)["rows"]) == 5  # still the flat
    press(page, "New world")
    expect(page.locator("#form-differs")).to_be_hidden()
    expect(facts).to_have_text("7 × 7 cells")
    header = downloaded(page)
    assert "".join(header["rows"]).count("O") == 24 + 5
    assert len(header["dirt"]) > 10


@pytest.mark.slow
def test_a_trace_and_a_scenario_are_dropped_and_the_form_describes_them(view, downloaded, tmp_path):
    settings = {"map.size": [6, 4], "sensors.wrong_dirt": 0.25}
    result = gridvac.run("lab", seed=7, settings=settings, trace=tmp_path / "lab.jsonl")
    trace = (tmp_path / "lab.jsonl").read_text()
    page = view("room")
    drop(page, {"lab.jsonl": trace})
    expect(page.locator("#title")).to_have_text("lab · seed 7 · the trace lab.jsonl")
    expect(page.get_by_label("Seed")).to_have_value("7")
    expect(page.get_by_label("Wrong dirt")).to_have_value("0.25")
    expect(page.locator("#form-differs")).to_be_hidden()
    downloaded(page)
    assert json.loads((tmp_path / "t.jsonl").read_text().splitlines()[-1])["result"]["digest"] == (
        result.digest
    )
    drop(page, {"mine.toml": (tmp_path / "mine.toml").read_text()})
    expect(page.locator("#title")).to_have_text("mine · seed 7 · on host")
    go_to_the_end(page)
    expect(page.locator("#position")).to_have_text(f"Step {result.steps} of {result.steps}")


@pytest.mark.slow
def test_a_garbled_painting_is_ignored_and_choosing_a_map_ends_painting(view):
    page = view("room")
    facts = page.locator("#room-facts")
    for garbled in ({"rows": 3}, {"rows": ["--"], "starts": [None], "dock": None}):
        page.evaluate("text => localStorage.setItem('painting', text)", json.dumps(garbled))
        page.reload()
        expect(facts).to_have_text("7 × 7 cells")
        assert "my painting" not in page.locator("[name=kind]").text_content()
    open_flat(page)
    start_painting(page)
    paint(page, "Wall", (3, 2))
    page.select_option("[name=kind]", "clear")
    press(page, "New world")
    expect(facts).to_have_text("7 × 7 cells")
    expect(page.locator("[name=kind]")).to_contain_text("my painting")


@pytest.mark.slow
def test_an_edited_scenario_and_a_new_server_mislead_nobody(view, spawn, downloaded, tmp_path):
    (tmp_path / "s.toml").write_text("map.size = 4\nrun.steps = 2")
    page = view("s.toml")
    expect(page.locator("#position")).to_have_text("Step 0 of 2")
    (tmp_path / "s.toml").write_text("map.size = 5\nrun.steps = 3")
    assert len(downloaded(page)["rows"]) == 6  # the run that is shown
    press(page, "New world")
    expect(page.locator("#position")).to_have_text("Step 0 of 3")
    expect(page.get_by_label("Step limit")).to_have_value("3")
    expect(page.locator("#form-differs")).to_be_hidden()

    page.server.send_signal(signal.SIGINT)
    page.server.wait()
    port = page.url.rpartition(":")[2].strip("/")
    assert spawn("view", "--no-browser", "--listen", port).stdout.readline()
    press(page, "New world")
    expect(page.locator("#alert")).to_contain_text("has been started again")


@pytest.mark.slow
def test_a_file_that_is_too_large_or_has_gone_is_explained(view, tmp_path):
    page = view("room")
    alert, facts = page.locator("#alert"), page.locator("#room-facts")
    expect(facts).to_have_text("7 × 7 cells")
    with (tmp_path / "long.jsonl").open("wb") as file:
        file.truncate(90 << 20)
    page.set_input_files("#map-files", tmp_path / "long.jsonl")
    expect(alert).to_contain_text("The page opens up to 80 MB")
    Image.new("L", (60, 30), 255).save(tmp_path / "plain.png")
    page.set_input_files("#map-files", tmp_path / "plain.png")
    expect(facts).not_to_have_text("7 × 7 cells")
    (tmp_path / "plain.png").unlink()
    type_over(page.locator("#pixel-mm"), "40")
    page.keyboard.press("Enter")
    expect(alert).to_contain_text("plain.png cannot be read")
