"""Visual documents as files. Their rules are in conformance/visual.suite.yaml."""

import copy
import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support import ROOT, command

from tracemark import load_suite, load_workflow, parse_case, run_case
from tracemark._support.documents import dump_yaml
from tracemark.dsl import compile_visual
from tracemark.dsl.files import read_workflow
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.ir.loading import workflow_from_json

MANUAL = json.loads((ROOT / "docs/language.md").read_text().split("```json\n")[1].split("```")[0])
VALID = [
    json.loads(json.dumps(case.workflow.visual))
    for case in load_suite(ROOT / "conformance/visual.suite.yaml")
    if not case.expect.rejected
]
FULL = next(document for document in VALID if len(document["policies"]) == 2)


def changed(document, route, value):
    document = holder = copy.deepcopy(document)
    for step in route[:-1]:
        holder = holder[step]
    holder[route[-1]] = value
    return document


def saved(tmp_path, document):
    file = tmp_path / "w.visual.json"
    file.write_text(json.dumps(document, indent=2))
    return file


@pytest.mark.parametrize(
    ("name", "dump"), [("w.yaml", dump_yaml), ("w.json", lambda d: json.dumps(d, indent="\t"))]
)
@pytest.mark.parametrize(
    ("route", "rule"),
    [
        (("controlEdges", 0, "targetStateId"), "visual.known-ids"),
        (("controlEdges", 0, "order"), "visual.shape"),
        (("dataEdges", 0, "source", "outputId"), "visual.known-ids"),
        (("states", 0, "outputs", 2, "type"), "types.known"),
        (("policies", 1, "condition", "method"), "typing.method-name"),
        (("policies", 0, "requires", 0, "capability"), "capabilities.known"),
        (("policies", 0, "requires", 0, "args", 0, "name"), "policies.required-parameters-only"),
        (("policies", 1, "trigger", "bindings", 0), "policies.required-parameters-only"),
        (("policies", 1, "condition", "receiver", "ref", "binding"), "policies.bound-by-trigger"),
    ],
)
def test_a_fault_has_its_file_and_line(tmp_path, name, dump, route, rule):
    text = dump(changed(FULL, route, "WRONG"))
    (tmp_path / name).write_text(text)
    with pytest.raises(WorkflowRejected) as refusal:
        load_workflow(tmp_path / name)
    (diagnostic,) = refusal.value.diagnostics
    assert (diagnostic.rule, diagnostic.file) == (rule, str(tmp_path / name))
    assert "WRONG" in text.split("\n")[diagnostic.line - 1]


def test_an_unknown_capability_is_reported_once_where_it_is_written():
    with pytest.raises(WorkflowRejected) as refusal:
        compile_visual(changed(FULL, ("states", 1, "requires"), ["http.fetch", "http.get"]))
    assert [d.message.split(":")[0] for d in refusal.value.diagnostics] == ["states.1.requires.1"]


def test_a_document_that_lacks_its_version_is_still_read_as_one(tmp_path):
    document = {key: value for key, value in FULL.items() if key != "schemaVersion"}
    with pytest.raises(WorkflowRejected, match=r"'schemaVersion' is missing \[visual.shape\]"):
        load_workflow(saved(tmp_path, document))


def test_a_route_of_the_ir_leads_to_a_line_of_the_document(tmp_path):
    file = saved(tmp_path, FULL)
    lines, line_of = file.read_text().split("\n"), read_workflow(file).lines()
    assert '"name": "B"' in lines[line_of("nodes", 1, "id") - 1]
    assert '"targetStateId"' in lines[line_of("nodes", 0, "transitions", 0, "to") - 1]


def test_a_refused_document_in_a_suite_is_placed_in_that_suite(tmp_path):
    wrong = changed(MANUAL, ("controlEdges", 0, "targetStateId"), "WRONG")
    text = dump_yaml(
        {"cases": [{"name": "c", "workflow": {"visual": wrong}, "expect": {"path": []}}]}
    )
    (tmp_path / "a.suite.yaml").write_text(text)
    (case,) = load_suite(tmp_path / "a.suite.yaml")
    line = text[: text.index("WRONG")].count("\n") + 1
    assert f"a.suite.yaml:{line}: controlEdges.0.targetStateId" in run_case(case).explain()


def test_a_case_takes_a_document_from_a_file(tmp_path):
    raw = {
        "name": "c",
        "workflow": {"file": str(saved(tmp_path, MANUAL))},
        "inputs": {"draft": "d"},
        "model": {"Score": [{"output": {"score": 7}}], "Explain": [{"output": {"note": "n"}}]},
        "expect": {"path": ["Score", "Explain"], "output": {"note": "n"}},
    }
    case = parse_case(raw)
    assert run_case(case).verdict == "pass"
    assert case.plan("native").job.body["visual"] == MANUAL


def test_run_and_simulate_take_a_document(tmp_path):
    file = saved(tmp_path, MANUAL)
    ran = command("run", file, "-i", "draft=d", "--json", stdin='{"score": 7}\n{"note": "n"}\n')
    assert json.loads(ran.stdout.splitlines()[-1])["output"] == {"note": "n"}
    assert "2 of 2" in command("simulate", file).stdout


def parts(value, route=()):
    yield route, value
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from parts(value[step], (*route, step))


@st.composite
def swapped(draw):
    document = draw(st.sampled_from(VALID))
    route, _ = draw(st.sampled_from(list(parts(document))[1:]))
    alike = [v for r, v in parts(draw(st.sampled_from(VALID))) if r[-1:] == route[-1:]]
    return changed(document, route, draw(st.sampled_from([*alike, None, ""])))


@seed(5)
@settings(max_examples=300, deadline=None, database=None)
@given(swapped(), st.sampled_from([None, "web", "python"]))
def test_any_swap_of_parts_gives_valid_ir_or_a_refusal(document, target):
    try:
        workflow = compile_visual(document, target=target)
    except WorkflowRejected:
        return
    assert workflow_from_json(workflow.to_json()) == workflow
