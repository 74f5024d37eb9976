"""Installed copies run the main job from outside the checkout."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import gridvac
from conftest import ROOT, missing


def call(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("source", "kind"), [("wheel", "pure Python"), ("wheel", "compiled"), ("git", "compiled")]
)
def test_an_installed_copy_runs_on_both_targets(tmp_path, monkeypatch, source, kind, micropython):
    if kind != "compiled":
        monkeypatch.setenv("CC", "no-such-compiler")
    if not (shutil.which("uv") and shutil.which("git") and (ROOT / ".git").exists()):
        missing("this needs uv and a git checkout")
    if source == "wheel":
        call("uv", "build", "--quiet", "--out-dir", tmp_path, cwd=ROOT)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        requirement = f"git+{ROOT.as_uri()}"
    call("uv", "venv", "--quiet", "env", cwd=tmp_path)
    call("uv", "pip", "install", "--quiet", "--python", "env", requirement, cwd=tmp_path)
    command = (Path(tmp_path, "env/bin/gridvac"), "run", "--json", "--target")
    host, board = (json.loads(call(*command, t, cwd=tmp_path)) for t in ("host", "micropython"))
    assert host["digest"] == board["digest"] == gridvac.run().digest
    assert f"({kind}" in call(command[0], "--version", cwd=tmp_path)
    assert list(tmp_path.glob("env/**/gridvac/viewer/static/main.js"))
    call(command[0], "build", "bare", cwd=tmp_path)
    assert Path(tmp_path, "build/bare/package.json").is_file()
