"""JUnit XML, for the test tab of a CI system."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from tracemark._support.values import printable
from tracemark.report.results import CaseRecord, Results

_TAGS = {
    "fail": "failure",
    "unexpected-pass": "failure",
    "known": "skipped",
    "unsupported": "skipped",
}


def junit_xml(results: Results) -> str:
    """A test suite for each backend. Known and unsupported cases are skipped tests."""
    root = Element("testsuites", name="tracemark")
    suites = {r.backend: _child(root, "testsuite", name=r.backend) for r in results.backends}
    for case in results.cases:
        _add_case(suites[case.backend], case)
    # A CI system would show a run without these as green.
    if faults := results.faults():
        run = _child(root, "testsuite", name="tracemark")
        for fault in faults:
            _child(
                _child(run, "testcase", classname="tracemark", name=fault), "error", message=fault
            )
    for suite in root:
        tags = Counter(outcome.tag for case in suite for outcome in case)
        counts = {"failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
        suite.attrib |= {key: str(count) for key, count in {"tests": len(suite), **counts}.items()}
    return tostring(root, encoding="unicode", xml_declaration=False)


def _add_case(suite: Element, case: CaseRecord) -> None:
    file = case.suite
    element = _child(
        suite,
        "testcase",
        classname=f"{case.backend}.{file}",
        name=case.name,
        file=file,
        line=str(case.line),
        time=f"{case.seconds:.6f}",
    )
    if case.verdict != "pass":
        mode = f" in {', '.join(case.failed_modes)}" if case.failed_modes else ""
        message = f"{case.verdict}{mode}: {case.reason or '; '.join(case.fails)}"
        outcome = _child(element, _TAGS.get(case.verdict, "error"), message=message)
        outcome.text = printable(case.detail)


def _child(parent: Element, tag: str, **attributes: str) -> Element:
    # XML has no way to hold most control characters.
    return SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
