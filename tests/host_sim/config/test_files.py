"""Files that are not UTF-8, and files that would take gigabytes."""

import pytest
from pydantic import ValidationError

from gridvac import InputError
from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.config.settings import DirtSettings
from gridvac.config.toml_file import read_toml
from gridvac.config.zones import read_zones
from gridvac.maps.ros import read_description
from gridvac.studies.file import read_study
from gridvac_hil.bench.file import read_bench

ENCODING = "not UTF-8, but probably Windows-1252"
CASE = '[[cases]]\nname = "a"\n'


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="cp1252"):
        (path := tmp_path / "a.toml").write_text(text, encoding)
        return path

    return save


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (load_scenario, 'map.file = "Küche.txt"'),
        (load_scenario, '[Physics]\nFlash = "Küche"'),
        (load_scenario, 'run.agent = "Küche.py:Mine"'),
        (load_scenario, "Küche = 1"),
        (read_study, '[study.vary]\n"map.file" = ["a.txt", "Küche.txt"]'),
        (read_study, 'study.boards = ["Küche"]'),
        (read_bench, CASE + 'scenario = "Küche.toml"'),
        (read_bench, CASE + 'board = "Küche"'),
        (load_board, 'chip = "rp2"\nrobot = "Küche.py"'),
        (read_description, "image: Küche.pgm\nresolution: 0.05"),
    ],
)
def test_a_path_that_is_not_utf8_is_refused(saved, read, text):
    with pytest.raises(InputError, match=ENCODING):
        read(saved(text))


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (load_scenario, 'agent.room = "Küche"'),
        (read_study, 'description = "Küche"'),
        (read_bench, '[[cases]]\nname = "Küche"'),
        (load_board, 'chip = "rp2"\ndescription = "Küche"'),
        (read_zones, '[[rooms]]\nname = "Küche"\nareas = [0, 0, 900, 900]'),
        (read_description, "image: a.pgm\nresolution: 0.05\nname: Küche"),
    ],
)
def test_other_text_gets_one_warning_and_a_comment_none(saved, capsys, read, text):
    read(saved(text, "utf-8"))
    read(saved("# Küche\n" + text.replace("ü", "u")))
    assert not capsys.readouterr().err
    read(saved(text))
    read(saved(text))
    (warning,) = capsys.readouterr().err.splitlines()
    assert "a.toml" in warning
    assert ENCODING in warning


@pytest.mark.parametrize(
    ("start", "piece", "times", "cause"),
    [
        ("", "[[rooms]]\n", 200_001, "keys and tables"),
        ("a = [", "[],", 1_100_000, "lists"),
        ("", "1.", 100, "nested too deeply"),
    ],
)
def test_toml_that_would_take_gigabytes_is_refused(saved, start, piece, times, cause):
    with pytest.raises(InputError, match=cause):
        read_toml(saved(start + piece * times))


def test_a_list_is_checked_only_up_to_its_first_problem():
    with pytest.raises(ValidationError) as caught:
        DirtSettings(cells=["a"] * 100)
    assert caught.value.error_count() == 1
