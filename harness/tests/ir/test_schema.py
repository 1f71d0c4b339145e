import json

import pytest
from jsonschema import Draft202012Validator
from support import ROOT

from tracemark import load_suite
from tracemark.dsl import compile_source
from tracemark.ir.schema import ir_schema

VALIDATOR = Draft202012Validator(ir_schema())
MANUAL = json.loads((ROOT / "docs/ir.md").read_text().split("```json\n")[1].split("```")[0])


def cases_of(*areas):
    return [c for area in areas for c in load_suite(ROOT / f"conformance/{area}.suite.yaml")]


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs/ir.schema.json").read_text())
    assert published == ir_schema(), "run `make generated`"


def test_the_manual_shows_what_the_compiler_writes():
    source = """workflow Ask {
      input { question: string }
      stage Reply { prompt: "Answer the question." output: { answer: string } }
    }"""
    assert compile_source(source, "ask.nemo").to_json() == MANUAL


def test_it_admits_what_both_frontends_write():
    for case in cases_of("lowering", "visual"):
        if not case.expect.rejected:
            VALIDATOR.validate(case.compiled.ir)


def test_it_refuses_the_cases_of_a_wrong_shape_or_constant():
    rules = ("ir.shape", "ir.constants", "types.known", "capabilities.known")
    wrong = [case for case in cases_of("ir-validation") if case.expect.rejected in rules]
    assert {case.expect.rejected for case in wrong} == set(rules)
    assert [case.name for case in wrong if VALIDATOR.is_valid(case.workflow.ir)] == []


@pytest.mark.parametrize("ref", [{"name": "question"}, {"kind": "input", "name": "q", "more": 1}])
def test_a_reference_needs_its_kind_and_takes_no_other_key(ref):
    node = MANUAL["nodes"][0] | {"reads": [{"ref": ref, "optional": False}]}
    assert not VALIDATOR.is_valid(MANUAL | {"nodes": [node]})
