"""What the events of a run count for."""

import pytest
from support import gated_case

from tracemark.dsl import compile_source
from tracemark.explore.coverage.measure import SuiteCoverage
from tracemark.ir.guard_text import guard_text
from tracemark.runner import run_case

DENY = '`deny http.fetch(url) if not url.starts_with("mock:")`'
BEFORE = "`before http.fetch(url) requires user.confirm`"
NESTED = """workflow W {
  policy {
    before fs.write(path) requires fs.read(path), user.confirm
    before fs.read(path) requires user.confirm
  }
  stage A { exec: fs.write(path: "a", content: "b") }
}"""


def coverage_of(*cases):
    found = SuiteCoverage()
    for case in cases:
        found.add(run_case(case))
    return [coverage for _, coverage in found.by_place()]


def test_cases_of_one_workflow_add_up():
    tools = {
        "fetch": {"capability": "http.fetch"},
        "ask": {"capability": "user.confirm", "always": False},
    }
    assert coverage_of(gated_case())[0].not_reached() == [f"{BEFORE} is refused"]
    assert coverage_of(gated_case(tools=tools))[0].not_reached() == [f"{BEFORE} is met"]
    (both,) = coverage_of(gated_case(), gated_case(tools=tools))
    assert both.figures() == {"stages": (2, 2), "transitions": (1, 1), "policy_outcomes": (4, 4)}


def test_a_case_that_fails_covers_nothing():
    (coverage,) = coverage_of(gated_case(expect={"path": ["B"]}))
    assert {reached for reached, _ in coverage.figures().values()} == {0}
    assert f"{DENY} denies a call" in coverage.not_reached()


def test_a_workflow_that_is_only_compiled_is_left_out():
    assert coverage_of(gated_case(expect={"compiles": True}, model={})) == []


@pytest.mark.parametrize(
    ("answers", "outcomes"),
    [
        ([{"value": False}], {"read refused"}),
        ([{"error": "down"}], set()),
        ([{"value": True}, {"value": False}], {"read met", "write refused"}),
        ([{"value": True, "times": 2}], {"read met", "write met"}),
    ],
)
def test_a_before_is_met_only_once_all_its_calls_are_made(answers, outcomes):
    tools = {name: {"capability": f"fs.{name}", "always": {}} for name in ("read", "write")}
    tools["ask"] = {"capability": "user.confirm", "results": answers}
    error = "PolicyDeniedError" if outcomes else "ToolInvocationError"
    expect = {"output": {}} if "write met" in outcomes else {"error": error}
    (coverage,) = coverage_of(gated_case(workflow=NESTED, tools=tools, model={}, expect=expect))
    assert coverage.runs == 1
    reached = (part for part in coverage.group("policy_outcomes") if coverage.hits[part])
    assert {
        f"{p.policy.partition('(')[0].removeprefix('before fs.')} {p.outcome}" for p in reached
    } == outcomes


@pytest.mark.parametrize(
    "text",
    ["a - (a - 1) > (a + 2) * k / (a * 3)", "not (a > 1) and (ok or not ok)", "ok or ok and a < 2"],
)
def test_a_guard_reads_as_it_was_written(text):
    workflow = compile_source(
        'workflow W { input { k: number } stage A { prompt: "p" output: { a: number ok: bool }'
        f' transition if {text} => B }} stage B {{ prompt: "p" }} }}'
    )
    assert guard_text(workflow.nodes[0].transitions[0].guard, "A") == text
