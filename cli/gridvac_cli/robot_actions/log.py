"""The action `log`."""

from gridvac.traces.figure_text import count_text
from gridvac_cli.robot_actions.context import KEEP_FLASH_OPTION, ActionContext, ActionOutcome


def fetch_log(context: ActionContext) -> ActionOutcome:
    from gridvac.traces.trace_file import save_trace
    from gridvac_fw.agents import BUILT_IN
    from gridvac_hil.commissioning.log import fetch

    if_empty = (
        f"give clean and log the same {KEEP_FLASH_OPTION}"
        if context.loses_its_flash
        else "it has not cleaned yet"
    )
    run, notes = fetch(context.robot, if_empty)
    agent, steps = run.header.agents[0], len(run.steps)
    title = f"{count_text(steps, 'step')} of {agent}"
    for note in notes:
        context.show(note)
    if context.out:
        save_trace(context.out, run.header, run.steps, run.failure)
        own_agent = "" if agent in BUILT_IN else " --agent FILE.py"
        replay = f"gridvac replay {context.out}{own_agent}"
        context.show(f"Wrote {title}. To replay the clean: {replay}")
    if context.picture:
        from gridvac.traces.floor_picture import draw_logged_run
        from gridvac.traces.picture import save_picture

        body = context.robot.body()
        figure = draw_logged_run(run, body.diameter_mm / 2, body.cell_mm, title)
        save_picture(figure, context.picture)
        context.show(f"Drew {title} in {context.picture}.")
    return context.outputs | {"agent": agent, "steps": steps, "notes": notes}, True
