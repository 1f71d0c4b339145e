"""The strategies give what they promise: valid workflows, and cases that the reference passes."""

import re

import pytest
from hypothesis import HealthCheck, find, given, settings

from tracemark import parse_case, run_case
from tracemark.dsl import compile_source
from tracemark.errors import InputError
from tracemark.explore.strategies import (
    cell_cases,
    identifiers,
    source_cases,
    values_of,
    workflow_cases,
    workflow_twists,
    workflows,
)
from tracemark.explore.strategies.realize import realize_workflow
from tracemark.explore.strategies.workflows import WORKFLOW_TWISTS
from tracemark.ir.catalog import BASE_TYPES, acceptor
from tracemark.protocol.jobs import BackendInfo

BARE = BackendInfo("bare", "1", frozenset({"workflows", "envelope"}), "envelope")


def collect(strategy, count):
    found = []

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def keep(value):
        found.append(value)

    keep()
    return found


def test_workflows_hold_every_construct_of_the_language():
    lowered = [compile_source(source) for source in collect(workflows(), 200)]
    nodes = [node for workflow in lowered for node in workflow.nodes]
    assert {step.reason for node in nodes for step in node.transitions} == {
        "fallthrough",
        "explicit_transition",
        "backward_ref_loop",
        "next_stage_required_input_available",
        "skip_next_stage_required_input_missing",
    }
    assert {write.type for node in nodes for write in node.writes} >= {*BASE_TYPES, "string[]"}
    assert {node.execution.kind for node in nodes} == {"model", "tool"}
    assert {read.optional for node in nodes for read in node.reads} == {True, False}
    assert {policy.kind for each in lowered for policy in each.policies} == {"deny", "before"}
    assert {len(workflow.workflow.exits) for workflow in lowered} == {1, 2}


def test_without_paths_and_free_js_each_twist_suits_the_web_target():
    for twist in WORKFLOW_TWISTS:
        for source in collect(workflows(BARE.features, [twist]), 5):
            assert compile_source(source, target="web").nodes


def test_any_identifier_can_name_a_stage_and_a_field():
    for name in collect(identifiers(), 100):
        source = f'workflow W {{ stage {name} {{ prompt: "a" output: {{ {name}: bool }} }} }}'
        assert compile_source(source).nodes[0].writes[0].name == name


@pytest.mark.parametrize("kind", ["string", "number?", "path[]", "json", "bool[]?"])
def test_values_have_their_type(kind):
    values = collect(values_of(kind) | values_of(kind, hostile=True), 30)
    assert all(map(acceptor(kind), values))
    assert (None in values) == (kind[-1] == "?") or kind == "json"


def test_the_reference_passes_workflow_cases_that_end_in_many_ways():
    cases = collect(workflow_cases(), 150)
    assert {run_case(parse_case(case)).verdict for case in cases} == {"pass"}
    assert len({case["expect"].get("error") for case in cases}) >= 5


def test_cases_keep_within_the_features_of_the_backend():
    assert not {"run: cancelled", "reply: fenced"} & set(workflow_twists(BARE.features))
    for case in collect(workflow_cases(BARE), 60):
        assert not {"cancel", "validators", "adapters", "needs"} & case.keys()
        assert not re.search(r"fs\.|os\.shell|: path", case["workflow"])
        assert run_case(parse_case(case)).verdict == "pass"


def test_a_twist_that_the_backend_cannot_have_is_refused():
    with pytest.raises(InputError, match="no twist 'run: cancelled'"):
        workflow_cases(BARE, ["run: cancelled"])


def test_hypothesis_can_shrink_a_case():
    case = find(
        workflow_cases(twists=["reply: provider error"]),
        lambda case: case["expect"].get("error") == "ModelProviderError",
        settings=settings(derandomize=True, database=None),
    )
    assert case["expect"]["path"] == ["A"]


def test_near_valid_source_is_sometimes_valid():
    cases = collect(source_cases(), 80)
    assert {next(iter(case["expect"])) for case in cases} == {"compiles", "rejected"}
    assert {run_case(parse_case(case)).verdict for case in cases} == {"pass"}


def test_cells_end_in_every_way():
    cases = collect(cell_cases(), 80)
    kinds = {cell["kind"] for case in cases for cell in case["cells"]}
    assert kinds == {"result", "signal", "error"}
    assert {run_case(parse_case(case)).verdict for case in cases} == {"pass"}


def test_a_draft_is_fitted_to_what_is_left_of_its_workflow():
    answers = [
        {"calls": [{"capability": "http.fetch"}]},
        {"values": {"n": 5, "gone": 1}, "corruption": "fenced"},
    ]
    source = 'workflow W { stage A { prompt: "a" output: { n: number s: string } } }'
    case = realize_workflow({"workflow": source, "stages": {"A": answers}}, "native")
    assert case["model"] == {"A": [{"text": '```json\n{"n": 5, "s": "a"}\n```'}]}
    assert case["needs"] == ["repair"]
    assert case["expect"]["output"] == {"n": 5, "s": "a"}
