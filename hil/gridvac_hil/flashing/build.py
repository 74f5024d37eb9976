"""The files that go on a board: compiled firmware, the board's settings and the user's code."""

import json
import re
import subprocess
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version
from modulefinder import ModuleFinder
from pathlib import Path
from tempfile import TemporaryDirectory

import mpy_cross

import gridvac_fw
from gridvac.config.boards import Board
from gridvac.config.files import naming
from gridvac.config.outputs import OutputKind, check_folder, check_outputs, write_whole
from gridvac.config.own_drivers import driver_files
from gridvac.errors import AgentError, InputError, TargetError
from gridvac.targets.agents import AgentSource
from gridvac.targets.data_files import MAX_BOARD_BYTES, data_files
from gridvac.targets.imports import with_imports
from gridvac_fw.identity import SETTINGS_FILE, USER_PACKAGE, firmware_hash
from gridvac_hil.flashing.shrink import shrunk
from gridvac_hil.link.user_agents import (
    MICROPYTHON_MODULES,
    agent_file,
    module_name,
    name_on_a_board,
)

Files = dict[str, bytes]  # by their paths on the board

PACKAGE = gridvac_fw.__name__
INSTALLED_FIRMWARE = Path(gridvac_fw.__file__).parent
MAIN = "main.py"
# A main.py is ours if it equals this, so it must not change between releases.
MAIN_SOURCE = b"""# Written by gridvac. Ctrl-C gives the REPL.
from gridvac_fw.main import main

main()
"""
_SETTINGS = f"{PACKAGE}/{SETTINGS_FILE}"
_MANIFEST = "package.json"
_OF_A_BUILD = "from gridvac build"
_KINDS = {
    MAIN: OutputKind(_OF_A_BUILD, lambda path: path.read_bytes() == MAIN_SOURCE),
    _MANIFEST: OutputKind.starting(_OF_A_BUILD, rb'{\s*"urls":'),
}
_IN_THE_PACKAGE = OutputKind(_OF_A_BUILD, lambda path: not path.is_symlink())
_COMPILE_TIMEOUT_S = 30
_ROBOT_PACKAGES = ("devices", "drive", "app", "net")


def build(
    board: Board,
    agents: Sequence[AgentSource] = (),
    drivers: bool = False,
    firmware: Path | None = None,
) -> Files:
    """The files for a board.

    One with no robot gets the drivers only if `drivers` is true, to run them against a simulator.
    `firmware` is a gridvac_fw folder to take in place of the installed one.
    """
    own = {name_on_a_board(agent): agent for agent in agents if not agent.built_in}
    files = {_SETTINGS: json.dumps(board.for_firmware(list(own)), sort_keys=True).encode()}
    agent_files = [agent_file(agent) for agent in agents if not agent.built_in]
    own_files = [*agent_files, *driver_files(board.settings, board.file.parent)]
    sources = firmware_sources(firmware or INSTALLED_FIRMWARE)
    for path, source in _shrunk_firmware(tuple(sources.items())).items():
        if drivers or board.settings.robot or path.partition("/")[0] not in _ROBOT_PACKAGES:
            # A board keeps both a module's path and its name in tracebacks, unless they are equal.
            name = f"{PACKAGE}/{path.removesuffix('.py')}.mpy"
            files[name] = _compiled(source, name)
    for path, file in _user_files(own_files).items():
        with naming(file):
            files[f"{PACKAGE}/{USER_PACKAGE}/{path}.mpy"] = _compiled(file.read_bytes(), file.name)
    for path, file in _data_files(agent_files).items():
        with naming(file):
            files[f"{PACKAGE}/{USER_PACKAGE}/{path}"] = file.read_bytes()
    return files | {MAIN: MAIN_SOURCE}


def find_firmware(given: Path) -> Path:
    """The gridvac_fw folder that a user named, or the one in it. All of it must compile."""
    given = given.expanduser()
    with naming(given):
        if not given.is_dir():
            raise InputError(f"there is no such folder; name a {PACKAGE} folder")
        folder = given / PACKAGE if (given / PACKAGE).is_dir() else given
        if not all((folder / name).is_file() for name in ("__init__.py", "identity.py", MAIN)):
            raise InputError(f"this is not the firmware's source; name a {PACKAGE} folder")
        for path, source in firmware_sources(folder).items():
            try:
                _compiled(source, f"{PACKAGE}/{path}")
            except AgentError as error:
                raise InputError(str(error)) from None
    return folder.absolute()


def firmware_sources(folder: Path) -> dict[str, bytes]:
    """The modules of a gridvac_fw folder, by their paths in it. Editors' hidden files are not."""
    paths = (file.relative_to(folder) for file in sorted(folder.rglob("*.py")))
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") for part in path.parts)
    }


def hash_of(files: Files) -> str:
    """What a board with these files says in its handshake."""
    with TemporaryDirectory(prefix="gridvac-") as folder:
        write_files(files, Path(folder))
        return firmware_hash(f"{folder}/{PACKAGE}").hex()


def write_files(files: Files, folder: Path) -> None:
    """For a scratch folder."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def save_build(files: Files, folder: Path, inputs: Sequence[Path] = ()) -> None:
    """Writes a build and a manifest for mip. It replaces an earlier build, and nothing else."""
    manifest = {"urls": [[path, path] for path in files], "version": version("gridvac")}
    files = files | {_MANIFEST: json.dumps(manifest, indent=2).encode()}
    check_folder(folder)
    with naming(folder):
        taken = [name for name in (MAIN, _MANIFEST, PACKAGE) if (folder / name).exists()]
        if taken and not (folder / _SETTINGS).is_file():
            raise InputError(f"its {taken[0]} is not {_OF_A_BUILD}; choose another folder")
    check_outputs([(folder / path, _KINDS.get(path, _IN_THE_PACKAGE)) for path in files], inputs)
    with naming(folder):
        for earlier in [*(folder / PACKAGE).rglob("*.mpy"), *_earlier_data(folder)]:
            if earlier.relative_to(folder).as_posix() not in files:
                earlier.unlink()
    for path, content in files.items():
        write_whole(folder / path, content)


def _earlier_data(folder: Path) -> list[Path]:
    """The agents' data files that the manifest of the build in this folder lists."""
    try:
        listed = {
            folder / path for path, _ in json.loads((folder / _MANIFEST).read_bytes())["urls"]
        }
    except (OSError, ValueError, LookupError, TypeError):
        return []
    present = (folder / PACKAGE / USER_PACKAGE).rglob("*")
    return [file for file in present if file in listed and file.suffix != ".mpy"]


def _data_files(agent_files: Sequence[Path]) -> dict[str, Path]:
    """By their paths from their agents' folders."""
    found: dict[str, Path] = {}
    for file in agent_files:
        for data in data_files(with_imports([file], file.parent), file.parent, MAX_BOARD_BYTES):
            path = data.relative_to(file.parent).as_posix()
            if found.setdefault(path, data) != data:
                raise InputError(f"{found[path]} and {data} share a name; rename one")
    return found


def _user_files(files: Sequence[Path]) -> dict[str, Path]:
    """Each file and the modules beside it that it imports, by their paths as modules."""
    found: dict[str, Path] = {}
    for file in files:
        finder = ModuleFinder([str(file.parent)], excludes=[PACKAGE, *MICROPYTHON_MODULES])
        try:
            finder.run_script(str(file))
        except (SyntaxError, ValueError) as error:
            raise AgentError(f"{file} imports a file that is not valid Python: {error}") from None
        modules = {module_name(file): file}
        for name, module in finder.modules.items():
            beside = Path(vars(module)["__file__"] or "")
            if name != "__main__" and beside.suffix == ".py":
                modules[beside.relative_to(file.parent).with_suffix("").as_posix()] = beside
        for path, source in modules.items():
            if found.setdefault(path, source) != source:
                raise InputError(f"{found[path]} and {source} share a name; rename one")
    return found


@lru_cache(maxsize=2)
def _shrunk_firmware(sources: tuple[tuple[str, bytes], ...]) -> Files:
    return shrunk({path: source.removeprefix(BOM_UTF8) for path, source in sources})


@lru_cache(maxsize=256)
def _compiled(source: bytes, name_in_tracebacks: str) -> bytes:
    with TemporaryDirectory(prefix="gridvac-") as folder:
        # MicroPython does not skip the byte-order mark that some editors write.
        Path(folder, "in.py").write_bytes(source.removeprefix(BOM_UTF8))
        command = [mpy_cross.mpy_cross, "-s", name_in_tracebacks, "-o", "out.mpy", "in.py"]
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, timeout=_COMPILE_TIMEOUT_S
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise TargetError(f"cannot run mpy-cross: {error}; install gridvac again") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            line = f", line {found[1]}" if (found := re.search(r"line (\d+)", said)) else ""
            reason = said.rpartition("\n")[2]
            raise AgentError(f"MicroPython cannot compile {name_in_tracebacks}{line}: {reason}")
        return Path(folder, "out.mpy").read_bytes()
