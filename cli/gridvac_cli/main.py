"""The entry point. Commands import what they need when they run, so `--help` is instant."""

import signal
import sys
from typing import Annotated

import typer

from gridvac.errors import GridvacError
from gridvac_cli.commands.catalogue import list_command
from gridvac_cli.commands.map import map_command
from gridvac_cli.commands.replay import replay_command
from gridvac_cli.commands.run import run_command
from gridvac_cli.commands.study import study_command

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("run")(run_command)
app.command("study")(study_command)
app.command("map")(map_command)
app.command("replay")(replay_command)
app.command("list")(list_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("gridvac", version("gridvac"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Vacuum robot firmware for MicroPython, with its simulator and test bench."""


def main() -> None:
    # Leave through the `finally` blocks that release ports and end child processes.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="gridvac")
    except GridvacError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
