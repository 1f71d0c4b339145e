import copy
import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tracemark._support.documents import dump_yaml
from tracemark.dsl import compile_source, load_workflow
from tracemark.errors import InputError
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json

VALID = compile_source("""workflow W {
  input { limit: number }
  policy {
    before browser.storage.write(key) requires browser.storage.read(key)
    deny browser.storage.write(key) if key.eq("😀") or not limit > 1
  }
  stage A { prompt: "a" output: { key: string? } }
  stage B { input: A.key exec: browser.storage.write(key: A.key, value: [77]) }
  stage C { prompt: "c" output: { n: number } transition if n * 2 < limit => D }
  stage D { prompt: "d" }
}""").to_json()


def routes(value, route=()):
    yield route, value
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from routes(value[step], (*route, step))


def changed(route, value):
    ir = holder = copy.deepcopy(VALID)
    for step in route[:-1]:
        holder = holder[step]
    holder[route[-1]] = value
    return ir


@pytest.mark.parametrize(
    ("name", "dump"), [("w.yaml", dump_yaml), ("w.json", lambda ir: json.dumps(ir, indent="\t"))]
)
@pytest.mark.parametrize(
    ("route", "rule"),
    [
        (("nodes", 2, "transitions", 0, "to"), "flow.known-target"),
        (("nodes", 2, "transitions", 0, "guard", "cond", "left", "op"), "ir.shape"),
        (("policies", 1, "condition", "exprs", 0, "method"), "typing.method-name"),
        (("nodes", 1, "colour"), "ir.shape"),
    ],
)
def test_a_fault_in_a_file_has_its_line(tmp_path, name, dump, route, rule):
    text = dump(changed(route, "WRONG"))
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(WorkflowRejected) as refusal:
        load_workflow(tmp_path / name)
    (diagnostic,) = refusal.value.diagnostics
    assert diagnostic.rule == rule
    assert "WRONG" in text.split("\n")[diagnostic.line - 1]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("9007199254740993", "no double holds"),
        ('{"a": 1, "a": 2}', "'a' is repeated"),
        ("NaN", "not finite"),
        ('"\\ud800"', "lone surrogate"),
        ("[1,]", "not valid JSON.*trailing comma"),
        ("// seventy-seven", "no comments"),
        ("```", "Markdown fence"),
        ("[" * 100_000, "limit of 128 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_json_that_would_change_in_silence_is_refused_with_its_line(tmp_path, written, cause):
    before, after = json.dumps(VALID, indent=1).split("77")
    (tmp_path / "w.json").write_text(before + written + after)
    with pytest.raises(InputError, match=cause) as refusal:
        load_workflow(tmp_path / "w.json")
    assert refusal.value.line == before.count("\n") + 1


@pytest.mark.parametrize("value", [None, [], "text", {"nodes": float("nan")}, {1: 2}])
def test_what_is_no_ir_at_all_is_refused(value):
    with pytest.raises(WorkflowRejected, match=r"ir\.shape"):
        workflow_from_json(value)


def test_the_web_check_names_the_part_at_fault():
    workflow_from_json(VALID, target="web")
    with_shell = changed(("capabilities",), [*VALID["capabilities"], "os.shell"])
    with pytest.raises(WorkflowRejected, match=r"capabilities\.2: the web target has no os\.shell"):
        workflow_from_json(with_shell, target="web")


@pytest.mark.parametrize(
    ("route", "name", "rule"),
    [
        (("workflow", "id"), "2nd", "python.package-name"),
        (
            ("nodes", 3, "writes"),
            [{"name": "a b", "type": "bool", "optional": False}],
            "field-names",
        ),
    ],
)
def test_the_python_check_refuses_names_that_only_ir_can_have(route, name, rule):
    workflow_from_json(changed(route, name))
    with pytest.raises(WorkflowRejected, match=f"no Python identifier.*{rule}"):
        workflow_from_json(changed(route, name), target="python")


@pytest.mark.parametrize(
    ("steps", "value", "message"),
    [
        (("kind",), "iff", "unknown kind 'iff'.*\n.*did you mean 'if'"),
        (("cond",), {}, "the key 'kind' is missing"),
        (("cond", "right", "ref", "name"), 1, r"0\.guard\.cond\.right\.ref\.name: should be"),
    ],
)
def test_a_wrong_shape_is_told_in_the_terms_of_the_file(steps, value, message):
    with pytest.raises(WorkflowRejected, match=message):
        workflow_from_json(changed(("nodes", 2, "transitions", 0, "guard", *steps), value))


ROUTES, PARTS = zip(*list(routes(VALID))[1:], strict=True)


@seed(11)
@settings(max_examples=500, deadline=None, database=None)
@given(st.sampled_from(ROUTES), st.sampled_from([*PARTS, None, "", [], {}]))
def test_any_swap_of_parts_is_refused_or_kept_whole(route, part):
    try:
        workflow = workflow_from_json(changed(route, part), target="web")
    except WorkflowRejected:
        return
    assert workflow_from_json(workflow.to_json()).nodes == workflow.nodes
