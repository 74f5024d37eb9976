"""The page of rooms and zones, in Chromium."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import gridvac
from browsing import browser as browser
from browsing import download, press, type_over
from browsing import view as view
from gridvac.config.zones import read_zones, stored_zones
from gridvac_fw.app.store import ZONES_FILE
from gridvac_fw.app.zone_areas import margin_mm

# The room is 2.4 m square, but for the far corner on the robot's left.
ROWS = ["O" * 10, *["O-----OOOO"] * 3, *["O--------O"] * 5, "O" * 10]
ROOM = {"map.rows": ROWS, "dock.at": [1, 3]}
NAME = "<img src=x> bowl"


def pixel_of(page):
    """A function from millimetres to pixels, by the coordinates that the page shows."""
    box, seen = page.locator("#map").bounding_box(), []
    left, top, side = round(box["x"]) + 10, round(box["y"]) + 10, 250
    for offset in (0, side):
        page.mouse.move(left + offset, top + offset)
        shown = page.locator("#place").inner_text().replace(",", "")
        seen.append([int(mm) for mm in re.findall(r"-?\d+", shown)])
    (x0, y0), (x1, y1) = seen
    assert (x1 > x0, y1 < y0) == (True, True)  # as seen from above, and no mirror image
    return lambda x, y: (left + side * (x - x0) / (x1 - x0), top + side * (y - y0) / (y1 - y0))


def has_colour(page, pixel, name):
    return page.locator("#map").evaluate(
        """(canvas, [[x, y], name]) => {
            const { left, top } = canvas.getBoundingClientRect();
            const [r, g, b] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
            const wanted = getComputedStyle(canvas).getPropertyValue(name).trim().slice(1);
            return (r << 16 | g << 8 | b) === parseInt(wanted, 16);
        }""",
        [pixel, name],
    )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def millimetres(page):
    return page.locator("#areas input").evaluate_all("all => all.map(each => each.valueAsNumber)")


@contextmanager
def answering(page, accepts):
    """Gives the kinds of the dialogs that came."""
    kinds = []

    def answer(dialog):
        kinds.append(dialog.type)
        dialog.accept() if accepts else dialog.dismiss()

    page.on("dialog", answer)
    yield kinds
    page.remove_listener("dialog", answer)


@pytest.mark.slow
def test_a_mouse_draws_on_the_map_and_the_robot_gets_what_was_drawn(view, tmp_path):
    gridvac.run("home", board="pico-diy", settings=ROOM | {"physics.flash": str(tmp_path)})
    page = view("--zones", "--board", "pico-diy", "--set", "physics.flash=.")
    state = page.locator("#state")
    expect(state).to_have_text("Same as on the robot")
    at = pixel_of(page)
    assert has_colour(page, at(1250, -1250), "--floor")
    assert not has_colour(page, at(1750, 350), "--floor")

    drag(page, at(800, 300), at(500, -100))
    page.get_by_label("Name").fill(NAME)
    expect(page.locator("#zones button")).to_have_text([NAME])
    expect(page.locator("#problems")).to_contain_text("covers the dock")
    press(page, "Save to robot")
    expect(page.locator("#alert")).to_contain_text(f"Not saved: the keep-out zone '{NAME}'")
    assert millimetres(page) == pytest.approx([500, -100, 800, 300], abs=25)
    assert not (tmp_path / ZONES_FILE).exists()

    press(page, "Dismiss")
    drag(page, at(650, 100), at(1650, -900))
    drag(page, at(1500, -1100), at(1400, -1300))  # a corner
    drawn = millimetres(page)
    assert drawn == pytest.approx([1400, -1300, 1800, -700], abs=35)
    expect(page.locator("#margin")).to_contain_text(f" {int(margin_mm(drawn, 160))} mm")
    assert not has_colour(page, at(1250, -1250), "--floor")  # the margin
    press(page, "Save to robot")
    expect(state).to_have_text("Same as on the robot")
    (zone,) = stored_zones((tmp_path / ZONES_FILE).read_bytes()).keep_out
    assert (zone.name, zone.areas) == (NAME, [tuple(drawn)])

    (tmp_path / ZONES_FILE).write_text("written by another command")
    press(page, "Delete")
    with answering(page, accepts=False) as dialogs:
        press(page, "Save to robot")
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    assert (dialogs, (tmp_path / ZONES_FILE).read_text()[:7]) == (["confirm"], "written")
    with answering(page, accepts=True):
        press(page, "Save to robot")
        expect(state).to_have_text("Same as on the robot")
    assert (tmp_path / ZONES_FILE).read_bytes() == b""


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # only it can be sent touches
@pytest.mark.slow
def test_a_finger_and_the_keys_draw_with_no_robot_and_nothing_is_lost(view, tmp_path):
    page = view("--set", "map.size=6")
    page.set_viewport_size({"width": 360, "height": 560})
    page.get_by_role("link", name="Rooms and zones").click()
    expect(page.locator("#map-note")).to_contain_text("There is no robot")
    expect(page.locator("#save")).to_be_disabled()
    page.get_by_label("Draw room").check()
    at, screen = pixel_of(page), page.context.new_cdp_session(page)

    def touch(kind, *places):
        points = [dict(zip("xy", at(*place), strict=True), id=n) for n, place in enumerate(places)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", (1000, -2000))
    for place in ((1000, -1000), (1000, 1000), (4000, 2000)):  # upwards, as if to scroll
        touch("touchMove", place)
    touch("touchEnd")
    expect(page.locator("#zones button")).to_have_text(["room 1"])
    drawn = millimetres(page)
    assert drawn == pytest.approx([1000, -2000, 4000, 2000], abs=60)
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 360]
    touch("touchStart", (2000, 0))
    touch("touchMove", (3000, 0))
    touch("touchStart", (3000, 0), (5000, 1000))  # a second finger takes the move back
    touch("touchEnd")

    page.get_by_role("button", name="room 1").press("Enter")
    assert millimetres(page) == drawn
    page.locator("#map").press("ArrowUp")
    page.keyboard.press("Shift+ArrowRight")
    moved = [mm + by for mm, by in zip(drawn, (0, 50, 50, 50), strict=True)]
    press(page, "Add area")
    type_over(page.get_by_label("Area 2, x max"), "5001")
    areas = [tuple(moved), (moved[2], moved[1], 5001, moved[3])]
    with answering(page, accepts=True) as dialogs:
        page.reload()
    assert dialogs == ["beforeunload"]
    download(page, tmp_path / "mine.toml")
    assert read_zones(tmp_path / "mine.toml").rooms[0].areas == areas

    (tmp_path / "other.toml").write_text('[[keep_out]]\nname = "mat"\nareas = [900, 900, 999, 999]')
    page.locator("#file").set_input_files(tmp_path / "other.toml")
    expect(page.locator("#zones button")).to_have_text(["mat"])
    press(page, "Undo")
    expect(page.locator("#zones button")).to_have_text(["room 1"])
