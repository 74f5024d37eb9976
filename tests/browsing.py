"""Fixtures that open `gridvac view` in a browser. A test module imports those that it uses."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from conftest import missing
from helpers import wait_until

expect.set_options(timeout=30_000)
WHOLE = re.compile(r"\d$")  # the position has no "…" once every step has come
_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request, tmp_path_factory):
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS[request.param])), None)):
        missing(f"{request.param} is not on PATH")
    # This channel drives an unpatched Firefox, by WebDriver BiDi.
    channel = "moz-firefox" if request.param == "firefox" else None
    with sync_playwright() as playwright:
        folder = tmp_path_factory.mktemp("downloads")
        launched = playwright[request.param].launch(
            executable_path=program, channel=channel, downloads_path=folder
        )
        launched.downloads = folder
        yield launched


@pytest.fixture
def view(browser, spawn):
    """Also checks that the page raises nothing, and asks no other site for anything."""
    page, problems = browser.new_page(viewport={"width": 1024, "height": 700}), []
    page.on("pageerror", lambda error: problems.append(error))

    page.downloads = browser.downloads

    def start(*arguments):
        page.server = spawn("view", "--no-browser", "--listen", "0", *arguments)
        url = page.server.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), page.server.stderr.read()
        site = url.rpartition("/")[0]
        page.on("request", lambda asked: site in asked.url or problems.append(asked.url))
        page.goto(url)
        return page

    yield start
    page.close()
    assert not problems


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to_the_end(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#position")).to_have_text(WHOLE)
    page.locator("#timeline").press("End")
    expect(page.locator("#happened")).not_to_be_empty()


def drop(page, files):
    """`files` holds each one's text, by its name."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const name in files) dataTransfer.items.add(new File([files[name]], name));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        files,
    )


def download(page, path):
    """It watches the folder, as Playwright does not hear of Firefox's downloads."""
    press(page, "Download")

    def finished():
        page.evaluate("0")  # Playwright lets a download go on only while it is being called
        files = [file for file in page.downloads.iterdir() if file.suffix in ("", ".toml")]
        return next((file for file in files if file.stat().st_size), None)

    wait_until(finished).replace(path)


def type_over(field, text):
    """In Firefox, Playwright's `fill` adds to a number and does not replace it."""
    field.press("ControlOrMeta+a")
    field.press("Delete")
    field.press_sequentially(text)


def coloured_pixels(page, canvas, colour):
    """How many have one of the theme's colours, such as "dock"."""
    return page.locator(canvas).evaluate(
        """async (canvas, name) => {
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            const pen = canvas.getContext("2d");
            const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
            const colour = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
            const wanted = parseInt(colour.slice(1), 16);
            const rgb = (at) => data[at] << 16 | data[at + 1] << 8 | data[at + 2];
            return data.filter((_, at) => at % 4 === 0 && rgb(at) === wanted).length;
        }""",
        colour,
    )
