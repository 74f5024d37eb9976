"""The entry point. Commands import what they need when they run, so `--help` is instant."""

import os
import select
import signal
import sys
from typing import Annotated

import typer

from gridvac.errors import GridvacError, TargetError
from gridvac.printing import say
from gridvac_cli.commands.bench import bench_command
from gridvac_cli.commands.catalogue import list_command
from gridvac_cli.commands.emulate import emulate_command
from gridvac_cli.commands.flash import build_command, flash_command
from gridvac_cli.commands.grade import grade_command
from gridvac_cli.commands.map import map_command
from gridvac_cli.commands.replay import replay_command
from gridvac_cli.commands.robot import robot_command
from gridvac_cli.commands.run import run_command
from gridvac_cli.commands.study import study_command
from gridvac_cli.commands.view import view_command
from gridvac_compiled import IN_USE

_CLOSED_PIPE_STATUS = 141  # as a shell reports SIGPIPE

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("run")(run_command)
app.command("study")(study_command)
app.command("grade")(grade_command)
app.command("view")(view_command)
app.command("map")(map_command)
app.command("replay")(replay_command)
app.command("build")(build_command)
app.command("flash")(flash_command)
app.command("emulate")(emulate_command)
app.command("robot")(robot_command)
app.command("bench")(bench_command)
app.command("list")(list_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"gridvac {version('gridvac')} ({IN_USE})")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version."),
    ] = False,
) -> None:
    """Vacuum robot firmware for MicroPython, with its simulator and test bench."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would slow the start
    # Leave through the `finally` blocks that release ports and end child processes.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    closed_pipes: list[int] = []
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, lambda *_: closed_pipes.extend(_closed_outputs()))
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    status, message = _run_command()
    if closed_pipes and status != TargetError.exit_status:  # as in `gridvac run | head`
        status, message = _CLOSED_PIPE_STATUS, ""
    if message:
        say(f"error: {message}", file=sys.stderr)
    sys.exit(status)


def _closed_outputs() -> list[int]:
    """Which of stdout and stderr are closed. SIGPIPE may have come from a socket instead."""
    outputs = select.poll()
    for descriptor in (1, 2):
        outputs.register(descriptor, select.POLLERR | select.POLLHUP)
    return [descriptor for descriptor, _ in outputs.poll(0)]


def _run_command() -> tuple[str | int | None, str]:
    try:
        try:
            app(prog_name="gridvac")
        finally:
            sys.stdout.flush()
    except SystemExit as ended:
        return ended.code, ""
    except GridvacError as error:
        return error.exit_status, str(error)
    except OSError as error:
        # What is still in the buffer would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return GridvacError.exit_status, f"input or output failed: {error}"
    return 0, ""
