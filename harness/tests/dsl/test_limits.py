"""Inputs at and past the stated limits, and text that is no workflow at all."""

import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tracemark._support.documents import load_document
from tracemark.dsl import compile_source
from tracemark.dsl.lexer import Scanner, Words
from tracemark.dsl.parser import parse_workflow
from tracemark.dsl.source import MAX_SOURCE_CHARACTERS
from tracemark.dsl.syntax import SourceFault
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json
from tracemark.ir.validation import MAX_STAGES


def guarded(condition):
    return f"""workflow W {{
      stage A {{ prompt: "a" output: {{ b: bool n: number }} transition if {condition} => B }}
      stage B {{ prompt: "b" }}
    }}"""


def stored(value):
    return f'workflow W {{ stage A {{ exec: browser.storage.write(key: "k", value: {value}) }} }}'


def denied(condition):
    policy = f"deny http.fetch(url) if {condition}"
    return f'workflow W {{ policy {{ {policy} }} stage A {{ prompt: "a" }} }}'


def chain(count):
    stages = (f'stage S{i} {{ prompt: "p" }}' for i in range(count))
    return f"workflow W {{ {' '.join(stages)} }}"


NESTINGS = {
    "not": lambda n: guarded("not " * n + "b"),
    "sum": lambda n: guarded("n" + "+n" * (n - 1) + " > 0"),
    "sign": lambda n: guarded("-(" * (n - 1) + "n" + ")" * (n - 1) + " > 0"),
    "and": lambda n: guarded("b and (" * -(-n // 2) + "b" + ")" * -(-n // 2)),
    "parentheses": lambda n: guarded("(" * n + "b" + ")" * n),
    "in": lambda n: denied("not " * (n - 1) + 'url in ["a", "b"]'),
    "array": lambda n: stored("[" * n + "]" * n),
    "object": lambda n: stored('{"a":' * n + "1" + "}" * n),
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_the_deepest_source_gives_ir_that_loads_again(nest):
    workflow = compile_source(nest(100))
    assert workflow_from_json(workflow.to_json()) == workflow


@pytest.mark.parametrize("levels", [101, 100_000])
@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_deeper_source_is_refused(nest, levels):
    with pytest.raises(WorkflowRejected, match="limit of 100 levels"):
        compile_source(nest(levels))


def test_an_endless_run_of_signs_is_refused():
    with pytest.raises(WorkflowRejected, match="limit of 100 levels"):
        compile_source(guarded("-" * 100_000 + "n > 0"))


def test_long_flat_lists_are_no_nesting():
    workflow = compile_source(guarded(" or ".join(["b"] * 2000)))
    assert len(workflow.nodes[0].transitions[0].guard.cond.exprs) == 2000


def test_the_number_of_stages_is_limited():
    assert len(compile_source(chain(MAX_STAGES)).nodes) == MAX_STAGES
    with pytest.raises(WorkflowRejected, match="limit of 10,000 stages"):
        compile_source(chain(MAX_STAGES + 1))


def test_the_size_of_the_source_is_limited():
    assert compile_source(chain(1).ljust(MAX_SOURCE_CHARACTERS)).workflow.entry == "S0"
    with pytest.raises(WorkflowRejected, match="longer than the limit"):
        compile_source(chain(1).ljust(MAX_SOURCE_CHARACTERS + 1))


CONFORMANCE = Path(__file__).parents[3] / "conformance"
SAMPLES = [
    re.findall(r'\s+|\w+|"[^"]*"|=>|.', case["workflow"])
    for area in ("lowering", "validation", "syntax")
    for case in load_document(CONFORMANCE / f"{area}.suite.yaml").value["cases"]
]
WORDS = sorted({word for sample in SAMPLES for word in sample})


@st.composite
def damaged_sources(draw):
    words = list(draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(words)))
        word = draw(st.sampled_from(words) | st.sampled_from(WORDS) | st.text(max_size=2))
        words[start : start + draw(st.integers(0, 2))] = [word]
    return "".join(words)


@seed(7)
@settings(max_examples=600, deadline=None, database=None)
@given(damaged_sources() | st.text(st.characters(exclude_categories=())), st.booleans())
def test_any_text_gives_valid_ir_or_a_placed_diagnostic(text, for_web):
    try:
        workflow = compile_source(text, target="web" if for_web else None)
    except WorkflowRejected as refusal:
        diagnostics, shown = refusal.diagnostics, str(refusal)
    else:
        assert workflow_from_json(workflow.to_json()) == workflow
        return
    assert shown.replace("\n", "").isprintable()
    for diagnostic in diagnostics:
        assert diagnostic.hint
        assert 1 <= diagnostic.column <= len(diagnostic.source_line) + 1


@seed(8)
@settings(max_examples=600, deadline=None, database=None)
@given(damaged_sources())
def test_what_the_quick_lexer_reads_the_exact_one_reads_alike(text):
    try:
        quick = parse_workflow(Words(text))
    except SourceFault:
        return
    assert parse_workflow(Scanner(text)) == quick


def test_the_quick_lexer_reads_source_as_people_write_it():
    files = list(CONFORMANCE.parent.glob("fixtures/*/*.nemo"))
    assert files
    for file in files:
        assert parse_workflow(Words(file.read_text())).stages


def test_rare_spellings_compile_as_the_usual_ones_do():
    usual = guarded("A.b or 1.5 > n")
    rare = guarded("A . b or1.5>n").replace("stage B", "stageB")
    assert compile_source(rare) == compile_source(usual)
