"""What a plain `gridvac run` prints at the end."""

from rich import box
from rich.console import Console
from rich.table import Table

from gridvac.config.settings import Settings
from gridvac.traces import figure_text
from gridvac.traces.result import Result
from gridvac.traces.room_text import legend, whole_room


def print_result(console: Console, result: Result, settings: Settings) -> None:
    scene = result._scene
    console.print(whole_room(scene, console), legend(scene, console), sep="\n", end="\n\n")
    console.print(
        f"{result.agent} in {result.scenario} on {result.target}, seed {result.seed}", style="bold"
    )
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim")
    for name, value in _facts(result, settings).items():
        table.add_row(name, value)
    console.print(table)
    if len(result.robots) > 1:
        ranking = _ranking(result)  # at its full width, so that no figure is cut
        ranking.width = console.measure(ranking, options=console.options.update_width(200)).maximum
        console.print(ranking, crop=False)


def _facts(result: Result, settings: Settings) -> dict[str, str]:
    r = result
    unit = None if r.board else figure_text.SCORE_UNITS.get(settings.run.score)
    actions = {"move": r.moves, "bump": r.bumps, "suck": r.sucks}
    spent_on = ", ".join(figure_text.count_text(count, noun) for noun, count in actions.items())
    facts = {
        "score": f"{figure_text.score_text(r.score, bool(unit))} {unit or ''}".rstrip(),
        "ended": figure_text.ending_text(
            r.ended, r.steps, settings.run.steps, bool(r.board), r.message
        ),
        "dirt": f"{r.dirt_initial:,} at the start, {r.cleaned:,} cleaned, {r.dirt_left:,} left",
        "visited": f"{r.visited:,} of {r.reachable:,} reachable cells",
        "energy": f"{r.energy:,} ({spent_on})",
    }
    if r.board:
        share = figure_text.percent_text(r.head_coverage or 0)
        covered = f"{share} of {r.floor_m2:,.1f} m² passed under the cleaning head"
        time = figure_text.duration_text(r.seconds or 0)
        if charging_minutes := round((r.charging_s or 0) / 60):
            time += f", of which {charging_minutes} min charging"
        facts = {"covered": covered, "robot": f"{r.board}, for {time}"} | facts
    if r._scene.dock:
        facts["dock"] = "parked on it" if r.at_dock else "not on it"
    if count := r.configurations:
        facts["world"] = f"one of {count:,}; a study takes each once"
    if r.notice:
        facts["notice"] = r.notice
    if r.from_start_mm is not None:
        facts["parked"] = f"{r.from_start_mm:,.0f} mm from where it began"
    if r.stand_ins:
        facts["not run"] = f"{' and '.join(r.stand_ins)}; a built-in part stood in"
    if settings.dirt.regrow and not r.board:
        facts["mean_clean"] = f"{r.mean_clean:,.2f} cells"
        facts["dirt_sos"] = f"{r.dirt_sos:,} at the end, {r.dirt_sos_mean:,.1f} on average"
        facts["efficiency"] = f"{r.efficiency:.3f} cleaned per energy"
        facts["mapped"] = f"{r.mapped:.2f} of all cells"
    if r.link:
        facts["link"] = "{round_trips:,} round trips, {retries:,} retries, {bytes:,} bytes".format(
            **r.link
        )
    if r.agent_bytes is not None:
        facts["agent"] = f"{r.agent_bytes:,} bytes of heap, slowest decision {r.think_us_max:,} µs"
    if r.tick_us_mean and r.tick_gap_us_max:
        tick_ms, gap_ms = r.tick_us_mean / 1000, r.tick_gap_us_max / 1000
        facts["tick"] = f"{tick_ms:.1f} ms on average while driving, at most {gap_ms:.0f} ms apart"
    if r.heap_bytes:
        facts["heap"] = f"{r.heap_bytes:,} bytes in use at most"
    if r.out_of_memory:
        facts["warning"] = "the heap ran out, so the agent cut its work short; see target.heap_kb"
    return facts | {"digest": r.digest}


def _ranking(result: Result) -> Table:
    table = Table("rank", "robot", "agent", box=box.SIMPLE_HEAD)
    counts = ("cleaned", "moves", "bumps", "energy")
    for name in counts:
        table.add_column(name, justify="right")
    robots = result.robots
    ranked = figure_text.ranked(*([robot[name] for robot in robots] for name in counts[:2]))
    for rank, number in enumerate(ranked, 1):
        robot = robots[number]
        table.add_row(str(rank), str(number), robot["agent"], *(f"{robot[n]:,}" for n in counts))
    return table
