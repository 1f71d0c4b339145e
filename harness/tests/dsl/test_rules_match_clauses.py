"""A `rejected` case passes on any refusal, so here each is held to the reason that it claims."""

from pathlib import Path

import pytest

from tracemark._support.documents import load_document
from tracemark.dsl import compile_source, load_workflow
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json

CONFORMANCE = Path(__file__).parents[3] / "conformance"


def rejected_cases():
    for file in sorted(CONFORMANCE.glob("*.suite.yaml")):
        if b"rejected" not in file.read_bytes():
            continue
        suite = load_document(file).value
        for own in suite["cases"]:
            case = suite | own
            if "workflow" in case and case["expect"].get("rejected"):
                yield pytest.param(case, id=f"{file.name}::{case['name']}")


def compile_case(case):
    workflow, target = case["workflow"], case.get("target")
    if isinstance(workflow, str):
        return compile_source(workflow, target=target)
    if "file" in workflow:
        return load_workflow(CONFORMANCE / workflow["file"], target=target)
    return workflow_from_json(workflow["ir"], target=target)


@pytest.mark.parametrize("case", list(rejected_cases()))
def test_the_one_fault_is_a_clause_that_the_case_covers(case):
    with pytest.raises(WorkflowRejected) as refusal:
        compile_case(case)
    (diagnostic,) = refusal.value.diagnostics
    assert diagnostic.rule in case["covers"]
    if isinstance(case["workflow"], str):
        assert diagnostic.hint
        assert diagnostic.source_line == case["workflow"].split("\n")[diagnostic.line - 1]
