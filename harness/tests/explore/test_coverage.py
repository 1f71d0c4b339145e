"""What the events of a run count for."""

import subprocess
import sys

import pytest
from support import command, gated_case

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


FORK = """workflow: |
  workflow Fork {
    stage A { prompt: "p" output: { go: bool { true => B false => C } } }
    stage @exit B { prompt: "b" }
    stage @exit C { prompt: "c" }
  }
cases:
  - {name: left, model: {A: [{output: {go: true}}], B: [{output: {}}]}, expect: {path: [A, B]}}
  - {name: right, model: {A: [{output: {go: false}}], C: [{output: {}}]}, expect: {path: [A, C]}}
"""


def test_the_command_fails_below_the_threshold(tmp_path):
    (tmp_path / "fork.suite.yaml").write_text(FORK)
    assert command("test", "-k", "left", "--min-coverage", 60, cwd=tmp_path).returncode == 0
    done = command("test", "-k", "left", "--min-coverage", 61, cwd=tmp_path)
    assert done.returncode == 1
    assert "is below 61%: 3 of 5 parts" in done.stdout


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [(["-n", "2"], 0, "stages          3 of 3"), (["-k", "left"], 1, "below 100%: 3 of 5 parts")],
)
def test_pytest_adds_up_coverage_and_fails_below_the_threshold(tmp_path, options, status, words):
    (tmp_path / "fork.suite.yaml").write_text(FORK)
    asked = ["--tracemark-min-coverage=100", "--tracemark-report=out", *options]
    arguments = [sys.executable, "-m", "pytest", *asked]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout
    assert "Fork" in (tmp_path / "out" / "coverage.html").read_text()
