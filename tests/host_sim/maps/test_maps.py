import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from scipy.ndimage import label

from gridvac.maps.parts import connected_part

ROWS = ["OOOOO", "O---O", "O-O-O", "OOOOO"]
SPACED = "\n".join(" ".join(row) for row in ROWS)
MOVINGAI = "type octile\nheight 4\nwidth 5\nmap\n@@@@@\n@.GS@\n@.T.W\nO@@@@"


@pytest.fixture
def read(cli, tmp_path):
    def call(content, name="plan.map", *arguments):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("map", name, "--json", *arguments)

    return call


@pytest.mark.parametrize(
    "content",
    [
        SPACED,
        "\n".join(ROWS) + "\n",
        *(SPACED.replace(" ", separator) for separator in ("\t", ",", ";", ", ", "   ")),
        SPACED.lower(),
        SPACED.replace("\n", "\r\n\r\n"),
        SPACED.replace("\n", "\r"),
        SPACED.encode("utf-8-sig"),
        SPACED.encode("utf-16"),
        "// a comment\n" + SPACED,
        "Room A\n\n" + SPACED,
        "Küche,,,,\n,,,,\n".encode("cp1252") + SPACED.replace(" ", ",").encode(),
        "1 1 0.01 -1\n" + SPACED,
        SPACED + "\n1 1 0.01 42",
        MOVINGAI,
        MOVINGAI.replace("\n", "\r\n").upper().encode("utf-8-sig"),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(read, content):
    assert read(content).json == {"width": 5, "height": 4, "floor": 5, "reachable": 5, "rows": ROWS}


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.map", "empty"),
        ("// nothing\n\n", "a.map", "no rows"),
        (bytes(range(256)), "a.map", "binary"),
        ("OOO\nOOO", "a.map", "no floor"),
        ("OOO\nO-\nOOO", "a.map", "line 2 has 2 cells"),
        ("O X O\nO - O\nO O O", "a.map", "line 1: 'X'"),
        ("O O O.\nO - O\nO O O", "a.map", "line 1: '.'"),
        ("- X - -\n- - -\n- - -", "a.map", "line 1: 'X'"),
        ("OOXOO\nO--O\nOOOO", "a.map", "line 1: 'X'"),
        ("0 0 0\n0 - 0", "a.map", "the letter O"),
        ("-" * 1025, "a.map", "1024"),
        ("type octile\nheight 50000\nwidth 50000\nmap\n", "a.map", "1024"),
        (MOVINGAI.replace("height 4", "height 6"), "a.map", "4 rows"),
        ("image: gone.pgm\nresolution: 0.05", "a.yaml", "gone.pgm"),
        ("image: a.pgm\nresolution: -1", "a.yaml", "resolution"),
        ("image: [", "a.yaml", "YAML"),
        ("[" * 5000, "a.yaml", "nested"),
        ("not an image", "a.png", "not an image"),
        ("P5 30000 30000 255\n", "a.pgm", "pixels"),
        ("P5 30 30 255\nshort", "a.pgm", "cannot be read"),
        ("P2 1 1 255 254", "a.pgm", "map.pixel_mm"),
    ],
)
def test_a_bad_map_is_refused_by_name_and_cause(read, content, name, cause):
    outcome = read(content, name)
    assert outcome.status == 2
    assert name in outcome.err
    assert cause in outcome.err


def test_the_largest_map_is_accepted(read):
    assert read(("-" * 1024 + "\n") * 1024).json["reachable"] == 1024 * 1024


def test_digits_and_the_robot_in_a_map_are_used(cli, tmp_path):
    (tmp_path / "a.txt").write_text("O O O O O\nO A - 7 O\nO O O O O")
    result = cli("run", "--map", "a.txt", "--json").json
    assert (result["dirt_initial"], result["robots"][0]["at"]) == (7, [1, 1])


def scan():
    """Four cells of 6×6 pixels in a wide unknown margin; the first and the third are floor."""
    pixels = np.full((6, 24), 254, np.uint8)
    pixels[0, 7] = 0
    pixels[:3, 12:] = pixels[3, 18] = 205
    return np.pad(pixels, 17, constant_values=205)


@pytest.mark.parametrize(
    ("name", "image", "lines"),
    [
        ("a.pgm", Image.fromarray(scan()), ""),
        ("a.pgm", Image.fromarray(scan()), "free_thresh: 0.25"),
        ("a.pgm", Image.fromarray(scan().astype(np.uint16) * 257), "mode: Scale"),
        ("a.png", Image.fromarray(scan()).convert("RGBA"), ""),
        ("a.png", Image.fromarray(255 - scan()), "negate: 1\nfree_thresh: 0.25"),
    ],
)
def test_a_cell_is_floor_when_half_is_free_and_none_is_occupied(read, tmp_path, name, image, lines):
    image.save(tmp_path / name)
    description = f"image: /home/author/{name}\nresolution: 0.05\n{lines}"
    assert read(description, "a.yaml").json["rows"] == ["-O-O"]


def test_a_bare_image_takes_its_scale(cli):
    Image.fromarray(scan()).save("a.png")
    assert cli("map", "a.png", "--set", "map.pixel_mm=50", "--json").json["rows"] == ["-O-O"]


@pytest.mark.parametrize("name", ["out.txt", "out.yaml"])
def test_a_converted_map_reads_back_the_same(read, cli, name):
    read(MOVINGAI, "plan.map", "--out", name)
    assert cli("map", name, "--json").json["rows"] == ROWS


def test_converting_never_overwrites_the_source(read, tmp_path):
    assert read(MOVINGAI, "plan.map", "--out", "plan.map").status == 2
    assert (tmp_path / "plan.map").read_text() == MOVINGAI


def test_every_real_map_loads(cli, shared_maps):
    files = [*shared_maps.glob("movingai/*.map"), *shared_maps.glob("ros/*/*.yaml")]
    reachable = {file.stem: cli("map", file, "--json").json["reachable"] for file in files}
    assert min(reachable.values()) > 0
    assert (reachable["Berlin_1_256"], reachable["room-64-64-8"]) == (46880, 3232)


@pytest.mark.parametrize(
    ("file", "free_pixels"),
    [
        ("condo/tb_condo_2.yaml", 17745),
        ("c82/c82_map_real.yaml", 37085),
        ("small-house/map.yaml", 62316),
        ("ubr1-room/map.yaml", 9057),
    ],
)
def test_most_of_a_real_scan_is_reachable(cli, shared_maps, file, free_pixels):
    cells = cli("map", shared_maps / "ros" / file, "--json").json["reachable"]
    pixels_per_cell = 6 * 6  # cells of 300 mm, and pixels of 50 mm
    assert 0.6 <= cells * pixels_per_cell / free_pixels <= 0.9


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)).filter(np.any))
def test_connected_parts_are_scipys(floor):
    parts, _ = label(floor)
    assert (
        connected_part(floor, None) == (parts == np.bincount(parts.flat)[1:].argmax() + 1)
    ).all()
    y, x = np.argwhere(floor)[-1].tolist()
    assert (connected_part(floor, (x, y)) == (parts == parts[y, x])).all()


@pytest.mark.parametrize(
    ("pixels", "lines", "row", "warning"),
    [
        ([(0, 255), (100, 255), (0, 128)], "mode: raw", "-O-", ""),
        ([(0, 255), (100, 255), (0, 255)], "mode: raw\nnegate: 1", "-O-", "negate is ignored"),
        ([(254, 255), (254, 128), (254, 255)], "", "-O-", "1 of the image's pixels are partly"),
        ([(254, 255), (254, 0), (254, 255)], "", "-O-", ""),
    ],
)
def test_pixels_are_read_as_nav2_does_and_a_doubt_is_told(read, pixels, lines, row, warning):
    Image.fromarray(np.array([pixels], np.uint8)).save("a.png")
    outcome = read(f"image: a.png\nresolution: 0.3\n{lines}", "doubt.yaml")
    assert outcome.json["rows"] == [row]
    assert outcome.err.startswith(f"warning: doubt.yaml: {warning}") if warning else not outcome.err


@pytest.mark.parametrize(
    ("row", "board", "notice"),
    [
        ("A--O3", (), "all of the dirt in the map is out of the robot's reach, as at [4, 0]"),
        ("A-1O3", (), "the dirt in 1 of the map's 2 dirty cells"),
        ("A--O3", ("--board", "pico-diy"), "all of the dirt"),
        ("A---3", (), ""),
    ],
)
def test_dirt_that_is_walled_off_gets_a_notice(cli, tmp_path, row, board, notice):
    (tmp_path / "a.txt").write_text(f"{row}\n---O-\n---O-")
    run = ("run", "--map", "a.txt", "--set", "map.cell_mm=500", "--set", "run.steps=1", *board)
    said = cli(*run, "--json").json.get("notice", "")
    assert said.startswith(notice) if notice else not said


def test_a_study_warns_once_of_dirt_that_is_walled_off(cli, tmp_path):
    (tmp_path / "a.txt").write_text("A----O7")
    outcome = cli("study", "home", "--map", "a.txt", "--runs", "2", "--jobs", "1", "--json")
    assert outcome.err.count("warning: all of the dirt") == 1
