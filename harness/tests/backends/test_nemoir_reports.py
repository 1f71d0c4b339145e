"""The checks of a whole runtime can fail: each test spoils what a real backend says or writes."""

import json
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import ROOT, gated_case

from tracemark import load_suite, open_backend, parse_case, run_case
from tracemark._support import nemotrace
from tracemark.backends import conversation
from tracemark.errors import InputError, SetupError
from tracemark.kinds.archive.changes import Change


@pytest.fixture(scope="module")
def web():
    with closing(open_backend("nemoir-web-native")) as backend:
        yield backend


@pytest.fixture(scope="module")
def python():
    with closing(open_backend("nemoir-python")) as backend:
        yield backend


@pytest.fixture
def spoil(monkeypatch):
    def spoil(kind, change):
        def decode(line, real=conversation.decode):
            if (message := json.loads(line))["type"] == kind:
                change(message)
            return real(json.dumps(message).encode())

        monkeypatch.setattr(conversation, "decode", decode)

    return spoil


def packaged(suite, name):
    cases = load_suite(ROOT / f"conformance/{suite}.suite.yaml")
    return next(case for case in cases if case.name.startswith(name))


def schema(message):
    return message["tool_schemas"].get("fetch", {}).get("parameters", {"properties": {}})


@pytest.mark.parametrize(
    ("kind", "change", "fault"),
    [
        ("event", lambda m: m.pop("id"), "event-ids: an event came without its id"),
        ("event", lambda m: m["id"].update(sequence=m["id"]["sequence"] - 1), "not numbered"),
        ("event", lambda m: m["id"].update(run_id="same"), "an earlier run had the same run id"),
        ("event", lambda m: m["id"].update(run_id=str(m["id"])), "do not share one run id"),
        ("event", lambda m: m["id"].update(timestamp=m["id"]["timestamp"][:-1]), "with its zone"),
        ("model", lambda m: m.pop("tool_schemas"), "fetch is offered with no schema"),
        ("model", lambda m: schema(m).pop("required", None), "requires other parameters"),
        ("model", lambda m: schema(m)["properties"].update(url={}), "url the type string"),
        ("model", lambda m: m["messages"][-1].update(tool_call_id="x"), "the id of its call"),
        ("model", lambda m: schema(m).update(required=[{}]), "requires other parameters"),
        ("model", lambda m: m["messages"][-2].update(tool_calls=[None]), "without its function"),
        ("model", lambda m: m["messages"][-2].update(tool_calls=[{"function": 7}]), "its function"),
        ("tool", lambda m: m.pop("context"), "tool-context: ask got no context"),
        ("tool", lambda m: m["context"].update(stage="B"), "has the wrong stage"),
        ("tool", lambda m: m["context"].update(metadata={}), "in reused: tool-context"),
        ("done", lambda m: m.pop("state", None), "run-state: the result has no state"),
        ("done", lambda m: m.get("state", {}).update(steps=1), "not the number of visits"),
    ],
)
def test_a_declared_report_that_is_missing_or_wrong_fails_the_case(web, spoil, kind, change, fault):
    spoil(kind, change)
    assert fault in "\n".join(run_case(gated_case(), web).fails)


def test_a_cancellation_that_reaches_nothing_fails_the_case(web, spoil):
    spoil("done", lambda m: m.update(interrupted=False))
    result = run_case(packaged("tool-interface", "a cancellation reaches the first tool"), web)
    assert result.fails == [
        "interruptions: the cancellation did not reach the call that was running"
    ]


def test_the_other_run_is_judged_before_and_during_the_case():
    run = {"model": {"A": [{"output": {"n": 1}}]}, "expect": {"output": {"n": 1}}}
    workflow = 'workflow W { stage A { prompt: "a" output: { n: number } } }'
    other = run | {"expect": {"output": {"n": 2}}}
    result = run_case(parse_case({"name": "x", "workflow": workflow, "other_run": other, **run}))
    assert result.fails == ["other_run: output.n: expected 2, got 1"]
    assert [mismatch.note.split()[3] for mismatch in result.mismatches] == ["before", "during"]


def rewrite(file, name, old, new):
    entries = nemotrace.read_entries(file)
    assert old in entries[name]
    text = entries[name].replace(old, new, 1).decode()
    Change(entry=name, text=text, report={"ok": True}).write(file, entries, None)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        (nemotrace.MANIFEST, b'"failed"', b'"complete"', "manifest.json is wrong at .status"),
        (nemotrace.MANIFEST, b"otter-7b", b"millpond", 'hides: expected no "millpond"'),
        (nemotrace.MANIFEST, b"{", b"{ ", "an entry is not canonical JSON"),
        (nemotrace.GRAPH, b'"deny"', b'"before"', "graph.json is wrong at .policies[0].kind"),
        (nemotrace.EVENTS, b'"s-2"', b'"s-1"', "record of stage_started is wrong"),
    ],
)
def test_an_archive_that_differs_from_its_run_fails_the_case(web, name, old, new, fault):
    class Spoiling:
        start = web.start

        @staticmethod
        def run(job, script):
            outcome = web.run(job, script)
            if "archive" in job.body:
                rewrite(Path(job.body["archive"]["file"]), name, old, new)
            return outcome

    result = run_case(packaged("archives", "the agent's own setting"), Spoiling)
    assert fault in "\n".join(result.fails)


def bundled_case(tool, capability, args, **keys):
    workflow = (
        f'workflow W {{ input {{ cwd: string }} stage A {{ prompt: "a" requires: {capability} }} }}'
    )
    model = {"A": [{"calls": [{"tool": tool, "args": args}]}, {"output": {}}]}
    raw = {"name": "x", "workflow": workflow, "bundled": {tool: {}}, "model": model}
    return parse_case(raw | {"inputs": {"cwd": "$FOLDER"}, "expect": {"output": {}}} | keys)


@pytest.mark.parametrize("path", ["{outside}", "$FOLDER/../../..{outside}", "../../..{outside}"])
def test_a_suite_cannot_write_outside_its_folder(python, tmp_path, path):
    args = {"path": path.format(outside=tmp_path / "a"), "content": "x"}
    result = run_case(bundled_case("write_file", "fs.write", args), python)
    assert result.fails == ["write_file was not run: its path is not inside $FOLDER"]
    assert list(tmp_path.iterdir()) == []


def test_a_suite_cannot_read_outside_its_folder(python, tmp_path):
    (tmp_path / "a").write_text("private-text")
    case = bundled_case("read_file", "fs.read", {"path": "a"}, inputs={"cwd": str(tmp_path)})
    result = run_case(case, python)
    assert result.fails == ["read_file was not run: its path is not inside $FOLDER"]
    assert "private-text" not in repr(result.script.requests)


def test_a_suite_cannot_choose_a_command_or_where_it_runs(python, tmp_path):
    own = bundled_case("run_shell", "os.shell", {"command": f"touch {tmp_path}/a"})
    assert run_case(own, python).fails == [
        "run_shell was not run: its command is not one of the fixed set"
    ]
    elsewhere = bundled_case(
        "run_shell", "os.shell", {"command": "pwd"}, inputs={"cwd": str(tmp_path)}
    )
    assert run_case(elsewhere, python).fails == [
        "run_shell was not run: the input `cwd` is not inside $FOLDER"
    ]
    assert list(tmp_path.iterdir()) == []


def test_an_earlier_workflow_must_complete(web):
    earlier = 'workflow W { stage A { exec: browser.storage.read(key: "k") output: { x: bool } } }'
    case = bundled_case(
        "storage_read", "browser.storage.read", {"key": "k"}, earlier_workflow=earlier
    )
    assert run_case(case, web).fails == ["the earlier workflow ended as failed"]


def test_a_suite_cannot_choose_a_host(web):
    case = bundled_case("http_fetch", "http.fetch", {"url": "mock:pond", "method": "GET"})
    assert run_case(case, web).fails == [
        "http_fetch was not run: its URL does not start with $SERVER/"
    ]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"files": {"../a": "x"}}, "no path below the case's folder"),
        ({"files": {"a": {"link": "/etc"}}}, "no path below the case's folder"),
        ({"earlier_workflow": "workflow W {}"}, "no stages"),
        ({"bundled": {"reed_file": {}}}, "'reed_file' is no bundled tool"),
        ({"bundled": {"read_file": {"always": 1}}}, "read_file gives its own results"),
    ],
)
def test_a_faulty_case_is_bad_input(keys, cause):
    with pytest.raises(InputError, match=cause):
        bundled_case("read_file", "fs.read", {"path": "a"}, **keys)


def test_on_windows_a_process_backend_says_that_it_is_unsupported(monkeypatch):
    backend = open_backend("cmd:backend")
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SetupError, match="unsupported on Windows"):
        backend.start()
