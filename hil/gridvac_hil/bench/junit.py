"""JUnit XML: a suite for each target, and a test for each case and seed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from gridvac.config.files import naming
from gridvac_hil.bench.outcome import CaseOutcome
from gridvac_hil.link.handshake import Identity

_TAGS = {"fail": "failure", "error": "error", "skip": "skipped"}


def write_junit(
    path: Path, outcomes: Sequence[CaseOutcome], identities: Mapping[str, Identity]
) -> None:
    root = Element("testsuites", _counts(outcomes), name="gridvac bench")
    for target, group in groupby(outcomes, lambda outcome: outcome.target):
        own = list(group)
        suite = SubElement(root, "testsuite", _counts(own), name=_text(target))
        facts = identities[target].model_dump(exclude={"agents"}) if target in identities else {}
        _add_properties(suite, {"target": target} | facts)
        for outcome in own:
            _add_case(suite, outcome)
    indent(root)
    with naming(path):
        ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _add_case(suite: Element, outcome: CaseOutcome) -> None:
    case = SubElement(
        suite,
        "testcase",
        classname=_text(outcome.target),
        name=_text(f"{outcome.case} [seed {outcome.seed}]"),
        time=f"{outcome.seconds:.3f}",
    )
    _add_properties(case, {"target": outcome.target, "firmware": outcome.firmware})
    if outcome.verdict != "pass":
        message = _text("; ".join(outcome.messages))
        tag = SubElement(case, _TAGS[outcome.verdict], message=message.partition("\n")[0])
        tag.text = _text("\n".join(outcome.details()))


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
        "skipped": str(verdicts["skip"]),
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }


def _text(text: str) -> str:
    """XML has no way to hold most control characters."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)
