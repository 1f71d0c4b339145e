import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from tracemark._support.documents import dump_yaml
from tracemark.cli.compile import compile_workflow
from tracemark.dsl import compile_policies, compile_source, load_workflow
from tracemark.errors import InputError
from tracemark.ir.diagnostics import WorkflowRejected

SOURCE = '''// Déjà vu
workflow Note {
  input { folder: path }
  stage Save {
    exec: fs.write(path: folder, content: """one
  two \x85\x7f\u2028 😀""")
  }
}
'''
CONTENT = "one\n  two \x85\x7f\u2028 😀"


def content_of(workflow):
    return workflow.nodes[0].execution.args["content"].value


def literal_of(text):
    source = f'workflow W {{ stage A {{ exec: browser.storage.write(key: "k", value: {text}) }} }}'
    return compile_source(source).nodes[0].execution.args["value"].value


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_a_byte_order_mark_change_nothing(tmp_path, line_end, mark):
    text = mark + SOURCE.replace("\n", line_end)
    file = tmp_path / "Note.NEMO"
    file.write_bytes(text.encode())
    assert content_of(compile_source(text)) == content_of(load_workflow(file)) == CONTENT


@pytest.mark.parametrize(
    ("name", "dump"),
    [
        ("w.json", json.dumps),
        ("w.json", lambda ir: "\ufeff" + json.dumps(ir, indent="\t", ensure_ascii=False)),
        ("w.yml", dump_yaml),
    ],
)
def test_ir_files_read_back_as_the_same_workflow(tmp_path, name, dump):
    workflow = compile_source(SOURCE)
    (tmp_path / name).write_text(dump(workflow.to_json()), encoding="utf-8")
    assert load_workflow(tmp_path / name) == workflow


def test_only_a_deterministic_stage_is_written_with_its_execution():
    source = 'workflow W { stage A { prompt: "a" } stage B { exec: os.shell(command: "c") } }'
    nodes = compile_source(source).to_json()["nodes"]
    assert ["execution" in node for node in nodes] == [False, True]


def test_names_in_the_ir_are_plain_strings():
    node = compile_source(SOURCE).nodes[0]
    assert {type(text) for text in (node.id, node.prompt, *node.execution.args)} == {str}


@pytest.mark.parametrize(("name", "cause"), [("w.txt", "suffix"), ("gone.nemo", "cannot read")])
def test_a_file_that_cannot_be_used_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load_workflow(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2.0", 2),
        ("0e-999", 0),
        ("18014398509481984", 2**54),
        ("1e300", 1e300),
        ('"a\\d"', "a\\d"),
        ('"two\nlines"', "two\nlines"),
        ('{"": {"a": 1}, "a": [""]}', {"": {"a": 1}, "a": [""]}),
    ],
)
def test_literals_keep_their_value(text, value):
    assert repr(literal_of(text)) == repr(value)


@pytest.mark.parametrize("text", ["-9007199254740993", "1e-999", "-1e999", "9" * 5000])
def test_a_number_is_never_clamped(text):
    with pytest.raises(WorkflowRejected, match="exact-numbers"):
        literal_of(text)


def test_a_policy_block_compiles_alone_as_it_does_in_a_workflow():
    block = "before os.shell(command) requires user.confirm\n"
    block += "deny fs.read(path) if not root.contains(path)"
    source = (
        f'workflow W {{ input {{ root: path }} policy {{ {block} }} stage A {{ prompt: "a" }} }}'
    )
    assert compile_policies(block, {"root": "path"}) == compile_source(source).policies
    assert compile_policies("// none yet", {}) == []
    with pytest.raises(WorkflowRejected, match=r"policy:2:27: .*does not work on a number"):
        compile_policies(block, {"root": "number"})


def test_the_command_prints_ir_and_applies_the_target(tmp_path):
    app, file = typer.Typer(), tmp_path / "note.nemo"
    app.command()(compile_workflow)
    file.write_text(SOURCE, encoding="utf-8")
    printed = CliRunner().invoke(app, [str(file)]).stdout_bytes
    assert json.loads(printed) == compile_source(SOURCE, str(file)).to_json()
    refused = CliRunner().invoke(app, [str(file), "--target", "web"])
    assert refused.stdout == ""
    assert [d.rule for d in refused.exception.diagnostics] == [
        "web.no-host-capabilities",
        "web.no-paths",
    ]


def test_the_manual_shows_a_workflow_that_compiles_and_a_real_diagnostic():
    manual = (Path(__file__).parents[3] / "docs" / "language.md").read_text(encoding="utf-8")
    source = manual.split("```nemo\n")[1].split("```")[0]
    assert compile_source(source, target="web").workflow.exits == ["Keep", "Explain"]
    with pytest.raises(WorkflowRejected) as refusal:
        compile_source(source.replace("requires: http.fetch", "requires: http.fech"), "review.nemo")
    assert str(refusal.value) in manual
