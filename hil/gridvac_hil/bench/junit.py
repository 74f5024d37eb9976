"""JUnit XML: a suite for each target, and a test for each case and seed.

The layout is that of junit-10.xsd, by which Jenkins's xUnit plugin checks a report.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gridvac.config.outputs import OutputKind, write_whole
from gridvac_hil.bench.outcome import CaseOutcome
from gridvac_hil.link.handshake import Identity

_TAGS = {"fail": "failure", "error": "error", "skip": "skipped"}
JUNIT_KIND = OutputKind.starting("a JUnit report", rb"(<[?!].*)?<testsuites?\b")


def write_junit(
    path: Path, outcomes: Sequence[CaseOutcome], identities: Mapping[str, Identity]
) -> None:
    root = Element("testsuites", _counts(outcomes), name="gridvac bench")
    for target, group in groupby(outcomes, lambda outcome: outcome.target):
        own = list(group)
        skipped = str(sum(outcome.verdict == "skip" for outcome in own))
        suite = SubElement(root, "testsuite", _counts(own), skipped=skipped, name=_text(target))
        _add_properties(suite, {"target": target} | _what_ran(own, identities.get(target)))
        for outcome in own:
            _add_case(suite, outcome)
    indent(root)
    write_whole(path, tostring(root, encoding="utf-8", xml_declaration=True))


def _what_ran(outcomes: Sequence[CaseOutcome], identity: Identity | None) -> dict[str, str | None]:
    hashes = list(dict.fromkeys(outcome.firmware for outcome in outcomes if outcome.firmware))
    facts = identity.model_dump(exclude={"agents"}) if identity else {}
    if identity and hashes and identity.firmware not in hashes:  # that build ran no case
        facts |= {"board": None, "robot": None}
    return facts | {"firmware": ", ".join(hashes) or None}


def _add_case(suite: Element, outcome: CaseOutcome) -> None:
    case = SubElement(
        suite,
        "testcase",
        classname=_text(outcome.target),
        name=_text(f"{outcome.case} [seed {outcome.seed}]"),
        time=f"{outcome.seconds:.3f}",
    )
    if outcome.verdict != "pass":
        message = _text("; ".join(outcome.messages))
        tag = SubElement(case, _TAGS[outcome.verdict], message=message.partition("\n")[0])
        tag.text = _text("\n".join(outcome.details()))
    SubElement(case, "system-out").text = _text("\n".join(_output_lines(outcome)))


def _output_lines(outcome: CaseOutcome) -> list[str]:
    """A test may have no properties, so its facts go in its output."""
    facts = {"target": outcome.target, "firmware": outcome.firmware, "board": outcome.board}
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    return lines + [f"{name}: {round(value, 3)}" for name, value in outcome.measures.items()]


def _add_properties(parent: Element, facts: Mapping[str, str | None]) -> None:
    properties = SubElement(parent, "properties")
    for name, value in facts.items():
        if value is not None:
            SubElement(properties, "property", name=name, value=_text(value))


def _counts(outcomes: Sequence[CaseOutcome]) -> dict[str, str]:
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    return {
        "tests": str(len(outcomes)),
        "failures": str(verdicts["fail"]),
        "errors": str(verdicts["error"]),
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }


def _text(text: str) -> str:
    """XML has no way to hold most control characters."""
    return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text)
