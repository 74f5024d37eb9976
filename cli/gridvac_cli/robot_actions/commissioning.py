"""The actions `check` and `calibrate`."""

from dataclasses import asdict

from gridvac.traces.figure_text import count_text
from gridvac_cli.robot_actions.context import KEEP_FLASH_OPTION, ActionContext, ActionOutcome


def check_wiring(context: ActionContext) -> ActionOutcome:
    from gridvac_hil.commissioning.check import check

    findings = check(context.robot, context.operator, context.show)
    faults = sum(finding.failed for finding in findings)
    robot = "The simulated robot" if context.is_simulated else "The robot"
    if faults:
        context.show(f"{robot} has {count_text(faults, 'fault')}. Mend, and check again.")
    else:
        context.show(f"{robot} passed. Next: gridvac robot calibrate")
    return {"passed": not faults, "findings": [asdict(each) for each in findings]}, not faults


def calibrate_wheels(context: ActionContext) -> ActionOutcome:
    from gridvac_hil.commissioning.calibrate import calibrate

    measures = calibrate(context.robot, context.operator)
    context.show(f"Measured {measures}.")
    if context.loses_its_flash:
        context.show(f"The simulated robot forgets this now. To keep it, add {KEEP_FLASH_OPTION}.")
    else:
        context.show("It is stored on the board, where a power cut or a new flash leaves it.")
    return measures.model_dump() | {"stored": not context.loses_its_flash}, True
