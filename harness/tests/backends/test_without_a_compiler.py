"""A backend that takes only IR, and one that refuses every workflow."""

from collections import defaultdict
from dataclasses import replace

import pytest
from support import ROOT, gated_case

from tracemark import load_suite, parse_case, run_case
from tracemark.backends.reference import ReferenceBackend
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.features import FEATURES, IR_ONLY
from tracemark.protocol.jobs import BackendInfo, Outcome
from tracemark.suite.clauses import Clause, least_backends, lint
from tracemark.suite.discovery import find_suites

SUITES = find_suites([ROOT / "conformance"])
CASES = [case for file in SUITES for case in load_suite(file) if type(case) is WorkflowCase]


class IrOnly:
    """The reference's interpreter, which here gets nothing but `ir`."""

    def __init__(self):
        self.interpreter = ReferenceBackend()
        info = self.interpreter.start()
        self.info = replace(info, features=info.features - {"raw-ir", "visual"} | {IR_ONLY})

    def start(self):
        return self.info

    def run(self, job, script):
        assert job.body.keys() & {"source", "visual", "ir"} == {"ir"}
        return self.interpreter.run(job, script)


class Refusing:
    def __init__(self, info):
        self.info = info

    def start(self):
        return self.info

    def run(self, job, script):
        return Outcome("rejected", phase="compile")


def test_a_backend_of_ir_passes_the_cases_that_run():
    backend = IrOnly()
    running = [c for c in CASES if c.expect.plays_script and run_case(c).verdict == "pass"]
    left = [case for case in running if run_case(case, backend).verdict != "pass"]
    assert len(running) > 500
    assert len(left) < len(running) / 50
    assert {run_case(case, backend).reason for case in left} == {"needs a compiler"}


@pytest.mark.parametrize(
    "keys",
    [
        {"expect": {"compiles": True}},
        {"expect": {"ir": {"kind": "workflow_ir"}}},
        {"covers": ["lowering.fallthrough"]},
    ],
)
def test_it_gets_no_credit_for_our_compiler(keys):
    result = run_case(gated_case(**keys), IrOnly())
    assert (result.verdict, result.reason) == ("unsupported", "needs a compiler")


def test_a_workflow_that_we_cannot_lower_fails_there_too():
    case = gated_case(workflow='workflow W { stage A { prompt: "a" input: Gone.x } }')
    result = run_case(case, IrOnly())
    assert result.verdict == "fail"
    assert "unknown stage 'Gone'" in result.explain()


def test_a_backend_that_refuses_everything_holds_no_clause():
    everything = BackendInfo("refusing", "", frozenset(FEATURES) - {IR_ONLY})
    passing = [case for case in CASES if run_case(case, Refusing(everything)).verdict == "pass"]
    assert len(passing) > 100
    at_risk = {clause for case in passing for clause in case.covers}
    # A backend with more features runs more cases, so the least are the likeliest to hold one.
    least = {(b.features, b.protocol): b for case in passing for b in least_backends(case)}
    related = [case for case in CASES if at_risk.intersection(case.covers)]
    for info in (everything, *least.values()):
        verdicts = defaultdict(set)
        for case in related:
            verdict = run_case(case, Refusing(info)).verdict
            for clause in case.covers:
                verdicts[clause].add(verdict)
        held = [name for name in at_risk if verdicts[name] - {"unsupported"} == {"pass"}]
        assert held == [], sorted(info.features)


def covering(stages, expect, **keys):
    workflow = f"workflow W {{ {stages} }}"
    return parse_case(
        {"name": "c", "covers": ["a.b"], "workflow": workflow, "expect": expect} | keys
    )


def test_the_lint_wants_a_near_miss_with_no_further_features():
    clauses = {"a.b": Clause(text="A stage is needed.", basis="safety")}
    refusal, stage = covering("", {"rejected": True}), 'stage A { prompt: "a" }'
    assert list(lint([refusal, covering(stage, {"compiles": True})], clauses)) == []
    for useless in (
        covering(stage, {"compiles": True}, target="web"),
        covering(stage, {"compiles": "or_rejected"}),
    ):
        (fault,) = lint([refusal, useless], clauses)
        assert "refuses everything would hold a.b" in fault


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [
        (Outcome("rejected", phase="compile"), "pass"),
        (Outcome("accepted", phase="import"), "pass"),
        (Outcome("failed", error="ImportError", phase="import"), "fail"),
    ],
)
def test_or_rejected_allows_a_refusal_but_no_broken_package(outcome, verdict):
    backend = Refusing(ReferenceBackend().start())
    backend.run = lambda job, script: outcome
    case = covering('stage A { prompt: "a" }', {"compiles": "or_rejected"})
    assert run_case(case, backend).verdict == verdict
