"""What `rejected` is met by: the one rule that a packaged case names, and never a user's typo."""

import pytest
from support import ROOT

from tracemark import load_suite, parse_case, run_case
from tracemark.suite.clauses import packaged_clauses

REFUSED = [
    case
    for file in sorted(ROOT.glob("conformance/*.suite.yaml"))
    if b"rejected:" in file.read_bytes()
    for case in load_suite(file)
    if getattr(case.expectations, "rejected", False)
]


def test_each_packaged_case_names_its_one_fault():
    assert len(REFUSED) > 100
    for case in REFUSED:
        assert case.compiled.rules == [case.expect.rejected], case.id
        assert case.expect.rejected in packaged_clauses()


def test_each_fault_of_source_has_a_hint_and_shows_its_line():
    for case in REFUSED:
        if source := case.workflow.source:
            (diagnostic,) = case.compiled.diagnostics
            assert diagnostic.hint, case.id
            assert diagnostic.source_line == source.split("\n")[diagnostic.line - 1]


def result_of(item, rejected=True, **keys):
    stages = f'stage Draft {{ prompt: "a" {item} }} stage Review {{ prompt: "b" }}'
    workflow = f"workflow W {{ input {{ ready: bool }} {stages} }}"
    return run_case(
        parse_case({"name": "c", "workflow": workflow, "expect": {"rejected": rejected}} | keys)
    )


@pytest.mark.parametrize(
    ("item", "rule"),
    [
        ("transition else => Reveiw", "flow.known-target"),
        ("input: Reviw.x?", "refs.known-stage"),
        ("transition if redy => Review", "refs.known-input"),
        ("requires: os.shel", "capabilities.known"),
        ("output: { x: strng }", "types.known"),
        ('exec: os.shell(comand: "c")', "exec.known-arguments"),
    ],
)
def test_a_near_name_meets_rejected_only_where_the_case_means_it(item, rule):
    unmeant = result_of(item)
    assert unmeant.verdict == "fail"
    assert f"write `rejected: {rule}`" in unmeant.explain()
    assert result_of(item, rule).verdict == result_of(item, covers=[rule]).verdict == "pass"


def test_a_name_like_no_other_is_meant_unless_it_hides_a_targets_checks():
    item = "requires: os.shell transition else => Nowhere"
    assert result_of(item).verdict == "pass"
    assert result_of(item, target="web").verdict == "fail"
    assert result_of("requires: os.shell", target="web").verdict == "pass"
