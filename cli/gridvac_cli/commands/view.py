"""`gridvac view`."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

from gridvac_cli import options


def view_command(
    source: Annotated[
        str, Argument(metavar="TRACE", help="A trace, or the scenario to start with.")
    ] = "home",
    map_file: options.Map = None,
    agent: options.Agents = None,
    target: options.Target = "host",
    board: options.Board = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    listen: Annotated[
        int, Option(min=0, max=65535, metavar="PORT", help="On loopback; 0 takes a free one.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Watch, build and debug runs in a web page, until Ctrl-C."""
    import webbrowser
    from threading import Thread

    from gridvac.viewer.server import listening
    from gridvac.viewer.viewer import Viewer

    settings = options.overrides(assignments, map_file)
    viewer = Viewer(source, settings, agent or [], target, board, seed)
    with suppress(KeyboardInterrupt), listening(viewer, listen) as (url, serve):
        print(url, flush=True)
        if not no_browser:  # a text browser would block this thread, and wait for it
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        serve()
