"""`app:MODULE:FUNCTION`, and loop jobs for `cmd:` backends."""

import json
import re
import sys
import threading
import time
import venv
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from manual import fenced
from support import ROOT, command

from tracemark import load_suite, parse_case, run_case
from tracemark._support import npm
from tracemark.backends.app import AppBackend
from tracemark.backends.process import process_backend
from tracemark.backends.provider_link import play_job
from tracemark.errors import InputError
from tracemark.provider import shared_provider
from tracemark_app import declare

APPS = Path(__file__).with_name("sample_apps.py")
CONFORMANCE = ROOT / "conformance"
DONE = {"text": "Done."}


def app(function, **options):
    return closing(AppBackend(f"{APPS}:{function}", **options))


def case(**keys):
    raw = {"name": "c", "prompt": "Go.", "model": [DONE], "expect": {"output": "Done."}}
    return parse_case(raw | keys)


def packaged(suite, name):
    return next(c for c in load_suite(CONFORMANCE / f"{suite}.suite.yaml") if c.name == name)


def assert_passes(result):
    assert result.verdict == "pass", result.explain() or result.reason


@pytest.mark.parametrize("function", ["loop", "client_made_at_import"])
def test_a_sync_app_makes_calls_from_many_threads(function):
    with app(function) as backend:
        for _ in range(2):
            assert_passes(
                run_case(
                    packaged("loops-parallel", "twelve calls in a reply are all made"), backend
                )
            )


def test_real_calls_are_seen_beside_mocks_with_their_results():
    calls = [{"tool": tool, "args": {"number": n}} for tool, n in (("halve", 5), ("invert", 0))]
    calls.append({"tool": "clock"})
    keys = {"tools": {"clock": {"always": "nine"}}, "model": [{"calls": calls}, DONE]}
    expect = {"calls": [{"any_order": calls}], "results_paired": True}
    with app("with_real_tools") as backend:
        result = run_case(case(**keys, expect=expect), backend)
        unexpected = run_case(case(**keys, expect={"calls": [{"tool": "clock"}]}), backend)
    assert_passes(result)
    results = {call.tool: call.result for call in result.script.calls}
    assert (results["halve"], results["invert"].message) == (2.5, "division by zero")
    assert unexpected.verdict == "fail"


def test_the_app_object_in_an_environment_without_tracemark(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the user's own")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path)
    pay = {"description": "Pays.", "params": {"memo": "string?", "to": "string[]"}}
    given = case(
        tools={"pay": pay}, output_fields={"total": "number", "note": "string?"}, max_steps=3
    )
    with app("describes", python=lambda: tmp_path / "bin" / "python") as backend:
        first, second = (result.outcome.output for result in run_case(given, backend).by_mode)
        assert backend.start().version == "7"
    assert second["mode"] == "two"
    assert first.pop("key") != "the user's own"
    assert first == {
        "mode": "one",
        "steps": 3,
        "tool": ["pay", "Pays.", "(to: list[str], memo: str | None = None) -> Any"],
        "hints": {"to": "list[str]", "memo": "str | None", "return": "typing.Any"},
        "is_async": [True, False],
        "required": [["to"], ["total"]],
        "built": {"total": 1, "note": None},
        "sees_tracemark": False,
        "note": None,
    }


@pytest.mark.parametrize("function", ["takes_output_by_tool", "wraps_its_output"])
def test_a_structured_output_comes_in_the_form_that_the_app_asks_for(function):
    with app(function) as backend:
        assert_passes(run_case(packaged("loops-outputs", "a valid object is the answer"), backend))


def test_a_workflows_stage_is_known_by_its_prompt():
    source = 'workflow W { stage A { prompt: "Count the sheep." output: { n: number } } }'
    raw = {"name": "c", "workflow": source, "model": {"A": [{"output": {"n": 3}}]}}
    with app("workflow") as backend:
        assert_passes(run_case(parse_case(raw | {"expect": {"output": {"n": 3}}}), backend))
        for expect in ({"path": ["A"]}, {"compiles": True}):
            result = run_case(parse_case(raw | {"expect": expect}), backend)
            assert (result.verdict, result.declined) == ("unsupported", False)
        assert run_case(case(), backend).reason == "needs loops"


def test_each_mishap_has_its_verdict_and_spoils_no_later_case():
    verdicts = {"crash": "crash", "exit": "fail", "decline": "unsupported", "Go.": "pass"}
    with app("moody") as backend:
        assert {p: run_case(case(prompt=p), backend).verdict for p in verdicts} == verdicts
        assert run_case(case(max_steps=2), backend).reason == "needs step-limit"
    with app("moody", timeout=0.3) as backend:
        assert run_case(case(prompt="hang"), backend).verdict == "timeout"


def test_an_apps_error_names_its_line():
    with app("loop") as backend:
        explained = run_case(case(model=[{"status": 401}]), backend).explain()
    assert re.search(r"got HTTPError\n.*401.* \(at .*sample_apps.py:\d+\)", explained)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("nowhere:run", "no module nowhere is in"),
        ("nowhere.py:run", "there is no file"),
        (f"{APPS}:lop", "has no function 'lop'; did you mean 'loop'"),
        (f"{APPS}:takes_nothing", "must take one argument"),
        (f"{APPS}:misspelt", "unknown feature 'aprovals'; did you mean 'approvals'"),
        ("run", "names no function"),
    ],
)
def test_a_wrong_app_is_an_input_error(target, message):
    with pytest.raises(InputError, match=message):
        run_case(case(), f"app:{target}")


def test_an_import_error_is_told_once_with_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("import json\nimport no_such_library\n")
    suite = CONFORMANCE / "loops-calls.suite.yaml"
    done = command("test", suite, "--backend", "app:mine:run", cwd=tmp_path)
    said = done.stdout + done.stderr
    assert (done.returncode, said.count("No module named 'no_such_library'")) == (2, 1)
    assert "mine.py:2" in said


@pytest.mark.parametrize(
    "arguments", [(lambda app: None,), ("approvals",), ("workflows", "cancellation")]
)
def test_a_declaration_that_cannot_work_is_refused(arguments):
    with pytest.raises((TypeError, ValueError)):
        declare(*arguments)


def test_the_manuals_backend_in_javascript_makes_parallel_calls(tmp_path):
    (source,) = fenced(ROOT / "docs" / "apps.md", "js")
    (file := tmp_path / "loop.mjs").write_text(source)
    with closing(process_backend([npm.node_program(), file])) as backend:
        assert_passes(
            run_case(packaged("loops-parallel", "twelve calls in a reply are all made"), backend)
        )


def test_approvals_work_over_the_protocol():
    given = packaged("loops-control", "of two calls of one tool, only the approved one is made")
    with closing(process_backend([sys.executable, "-m", "tracemark.backends.serve"])) as backend:
        result = run_case(given, backend)
    assert_passes(result)
    assert [approval.granted for approval in result.script.approvals] == [False, True]


def test_a_cancellation_in_flight_does_not_outlast_its_run():
    plan = case(cancel={"request": 1}, expect={"cancelled": True}).plan("native")
    started, order = threading.Event(), []

    def cancel():
        started.set()
        time.sleep(0.1)
        order.append("cancelled")

    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Go."}]})
    with play_job(shared_provider(), plan.job, plan.script.player(), cancel) as endpoint:
        url = urlsplit(endpoint.url)
        with closing(HTTPConnection(url.netloc)) as client:
            client.request("POST", f"{url.path}/chat/completions", body)
            assert started.wait(30)
    assert [*order, "ended"] == ["cancelled", "ended"]


def test_tools_are_converted_once_and_serve_each_run():
    gated = {"approval": {"only": {"path": "/a"}}}
    with app("converts_its_tools") as backend:
        for said, more, conversions in [("one", {}, 1), ("two", {}, 1), ("three", gated, 2)]:
            looking = case(
                tools={"look": {"params": {"path": "string"}, "always": said, **more}},
                output_fields={"conversions": "number", "said": "string"},
                model=[DONE | {"optional": True}],
                expect={"output": {"conversions": conversions, "said": said}},
            )
            assert_passes(run_case(looking, backend))


def test_an_app_runs_the_packaged_suites_beside_its_own(tmp_path):
    own = {"name": "mine", "prompt": "Go.", "model": [DONE], "expect": {"output": "No."}}
    (tmp_path / "own.suite.yaml").write_text(json.dumps({"cases": [own]}))
    options = ["test", "tracemark:conformance", "--backend", f"app:{APPS}:loop", "-k"]
    assert command(*options, "twelve calls", cwd=tmp_path).returncode == 0
    assert "no case matches" in command(*options, "own.suite", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("finish", "tool", "sent"),
    [("stop", {}, "{}"), ("length", {}, '{"a'), ("stop", {"eager_input_streaming": True}, '{"a')],
)
def test_messages_streams_only_the_broken_arguments_that_it_can(finish, tool, sent):
    reply = {"calls": [{"tool": "t", "raw_args": '{"a'}], "finish": finish}
    plan = case(model=[reply]).plan("native")
    body = {"model": "m", "max_tokens": 9, "stream": True}
    body["messages"] = [{"role": "user", "content": "Go."}]
    body["tools"] = [{"name": "t", "input_schema": {"type": "object"}, **tool}]
    with play_job(shared_provider(), plan.job, plan.script.player(), print) as endpoint:
        url = urlsplit(endpoint.url)
        with closing(HTTPConnection(url.netloc)) as connection:
            connection.request("POST", f"{url.path}/messages", json.dumps(body))
            events = re.findall(r"^data: (.*)", connection.getresponse().read().decode(), re.M)
    deltas = (json.loads(event).get("delta", {}) for event in events)
    assert "".join(delta.get("partial_json", "") for delta in deltas) == sent


@pytest.mark.parametrize("function", ["leaves_a_thread", "watches_an_object"])
def test_calls_from_a_late_thread_and_of_an_async_object_are_seen(function):
    looking = case(
        tools={"look": {"always": "seen"}},
        model=[DONE | {"optional": True}],
        expect={"output": "Done.", "calls": [{"tool": "look"}]},
    )
    with app(function) as backend:
        assert_passes(run_case(looking, backend))
