"""`tracemark record`, with the scripted provider as the upstream."""

import contextlib
import json
import signal
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import openai
import pytest
import yaml
from provider_support import (
    HI,
    REMOVE,
    ask,
    client,
    each_api,
    each_mode,
    playing,
    results,
    run_loop,
    serving,
)

from tracemark import InputError, load_suite, run_case
from tracemark.explore.recorded_suite import RecordedSuite
from tracemark.provider.http import LoopbackServer
from tracemark.provider.proxy import RecordingProxy

KEY = "sk-test-0123456789"
TOOLS = {"remove": REMOVE}
A, B = ({"tool": "remove", "args": {"path": path}} for path in ("/a", "/b"))


def flat(file):
    top = yaml.safe_load(file.read_text())
    return [
        {key: value for key, value in (top | case).items() if key != "cases"}
        for case in top["cases"]
    ]


@pytest.fixture
def recording(tmp_path):
    """Afterwards it has `cases`, each of which has passed on the reference."""

    @contextmanager
    def record(*replies, upstream=None):
        seen, file = SimpleNamespace(warnings=[]), tmp_path / "a.suite.yaml"
        suite = RecordedSuite(file, seen.warnings.append)
        with (
            playing(*replies) as model,
            closing(RecordingProxy(upstream or model.url, seen.warnings.append)) as proxy,
        ):
            seen.url = proxy.url
            yield seen
        suite.finish(proxy)
        seen.text, seen.cases = file.read_text(), flat(file)
        assert [run_case(case).explain() for case in load_suite(file)] == [""] * len(seen.cases)

    return record


@each_api
@each_mode
def test_a_loop_becomes_a_case(recording, api, streamed):
    replies = [{"text": "Wait.", "calls": [A, B]}, {"calls": [A]}, {"text": "Done."}]
    said = iter([f"key={KEY}", '{"n": 1}', "gone"])
    with recording(*replies) as seen:
        sdk = client(api, seen.url, api_key=KEY, default_headers={"X-Team": "blue"})
        assert run_loop(api, sdk, streamed, "Tidy up.", TOOLS, lambda *_: next(said)) == "Done."
    given = [
        {"args": A["args"], "value": "key=***"},
        {"args": B["args"], "value": {"n": 1}},
        {"value": "gone"},
    ]
    assert seen.cases == [
        {
            "name": "Tidy up.",
            "prompt": "Tidy up.",
            "tools": {
                "remove": {"params": {"path": "string", "dry_run": "bool?"}, "results": given}
            },
            "model": replies,
            "expect": {"output": "Done.", "calls": [{"any_order": [A, B]}, A]},
        }
    ]
    assert (seen.warnings, "blue" in seen.text, "127.0.0.1" in seen.text) == ([], False, False)


@each_api
@pytest.mark.parametrize(
    "reply",
    [
        {"status": 401},
        {"stream": ["So "], "finish": "none"},
        {"stream": ["So "], "error": "the provider failed"},
        {"text": "So ", "finish": "length"},
        {"text": "So ", "finish": "content_filter"},
        {"text": ""},
        {"calls": [A]},
    ],
    ids=str,
)
def test_a_run_that_ends_early_is_kept_and_replays(recording, api, reply):
    with recording(reply) as seen, contextlib.suppress(Exception):
        ask(api, client(api, seen.url), True, tools=TOOLS)
    assert seen.cases[0]["model"][0] == reply


def test_an_answer_with_reasoning_is_expected_with_or_without_it(recording):
    text = "<think>Hm.</think>Done."
    with recording({"text": text}) as seen:
        run_loop("chat", client("chat", seen.url), False, "Go.", TOOLS, lambda *_: "no")
    assert seen.cases[0]["expect"] == {"output_one_of": ["Done.", text], "calls": []}


def test_a_call_that_a_loop_refuses_is_not_expected(recording):
    bad = [{"tool": "remove", "raw_args": '{"path'}, {"tool": "other"}]
    with recording({"calls": bad}, {"calls": [B]}, {"text": "Done."}) as seen:
        run_loop("chat", client("chat", seen.url), True, "Go.", TOOLS, lambda *_: "no")
    assert seen.cases[0]["model"][0] == {"calls": bad}
    assert seen.cases[0]["expect"] == {"output": "Done.", "calls": [B]}


def test_a_request_that_the_sdk_tried_again_stays_in_its_case(recording):
    with recording({"calls": [A]}, {"status": 429, "retry_after": 0}, {"text": "Done."}) as seen:
        run_loop(
            "chat", client("chat", seen.url, max_retries=1), False, "Go.", TOOLS, lambda *_: "ok"
        )
    assert [case["expect"] for case in seen.cases] == [{"output": "Done.", "calls": [A]}]


def test_credentials_in_arguments_and_results_are_masked(recording):
    call = {"tool": "remove", "args": {"path": "mock://ann:hunter22@db/a"}}
    with recording({"calls": [call]}, {"text": "I used hunter22."}) as seen:
        run_loop("chat", client("chat", seen.url), False, "Go.", TOOLS, lambda _, args: args)
    assert ("hunter22" in seen.text, "ann:***@db" in seen.text) == (False, True)


def test_a_long_run_is_played_to_its_end(recording):
    with recording({"calls": [A], "times": 40}, {"text": "Done."}) as seen:
        run_loop("chat", client("chat", seen.url), False, "Go.", TOOLS, lambda *_: "ok")
    assert seen.cases[0]["expect"] == {"output": "Done.", "calls": [A] * 40}


def test_overlapping_runs_and_later_messages_get_cases_of_their_own(recording):
    first, second = ({"calls": [call | {"id": "call_0"}]} for call in (A, B))
    with recording(first, second, {"text": "b"}, {"text": "a"}, {"text": "Bye."}) as seen:
        sdk = client("chat", seen.url)
        echoes = [ask("chat", sdk, False, tools=TOOLS).echo for _ in range(2)]
        for echo in reversed(echoes):
            history = HI + echo + results("chat", [("call_0", "ok")])
            history += ask("chat", sdk, False, history, TOOLS).echo
        ask("chat", sdk, False, [*history, {"role": "user", "content": "Thanks."}], TOOLS)
    assert {case["name"]: case["expect"] for case in seen.cases} == {
        "Hi.": {"output": "a", "calls": [A]},
        "Hi. #2": {"output": "b", "calls": [B]},
        "Thanks.": {"output": "Bye.", "calls": []},
    }


def test_a_stored_conversation_is_followed(recording):
    with recording({"calls": [A | {"id": "a"}]}, {"text": "Done."}) as seen:
        sdk = client("responses", seen.url)
        tools = [{"type": "function", "name": "remove", "parameters": REMOVE}]
        first = sdk.responses.create(model="m", input="Go.", tools=tools)
        answer = results("responses", [("a", "ok")])
        sdk.responses.create(model="m", input=answer, previous_response_id=first.id)
    assert [case["expect"] for case in seen.cases] == [{"output": "Done.", "calls": [A]}]


@pytest.mark.parametrize(
    "asked",
    [
        {"tools": {"final_result": REMOVE}},
        {
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "a", "schema": REMOVE},
            }
        },
    ],
)
def test_a_structured_output_is_one_again(recording, asked):
    with recording({"output": {"path": "/a"}}) as seen:
        ask("chat", client("chat", seen.url), False, **asked)
    (case,) = seen.cases
    assert (case["model"], "tools" in case) == ([{"output": {"path": "/a"}}], False)
    assert case["output_fields"] == {"path": "string", "dry_run": "bool?"}


def test_a_laxer_upstream_gets_the_key_and_no_redirect_is_followed(recording):
    asked = []

    def upstream(exchange):
        asked.append((exchange.path, dict(exchange.headers)[b"Authorization"]))
        if exchange.method == "GET":
            return exchange.respond(302, b"", {"Location": "/elsewhere"})
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "message": {"role": "assistant", "content": "Hi"},
        }
        body = {
            "id": "a",
            "created": 1,
            "model": "m",
            "object": "chat.completion",
            "choices": [choice],
        }
        return exchange.respond(
            200, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )

    with closing(LoopbackServer(upstream)) as server, recording(upstream=server.origin) as seen:
        sdk = client("chat", seen.url, api_key=KEY)
        ask("chat", sdk, False, tools={"fs.read": REMOVE})
        with pytest.raises(openai.APIStatusError) as caught:
            sdk.get("/models", cast_to=object, options={"follow_redirects": False})
    assert caught.value.status_code == 302
    assert asked == [
        (f"/v1/{path}", f"Bearer {KEY}".encode()) for path in ("chat/completions", "models")
    ]
    assert list(seen.cases[0]["tools"]) == ["fs.read"]
    assert "a name is illegal" in seen.warnings[0]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_loses_nothing(tmp_path, stop):
    file = tmp_path / "a.suite.yaml"
    with playing({"text": "One."}, {"stream": ["Tw"], "hang": True}) as model:
        arguments = "record", "--upstream", model.url, "--out", file.name
        with serving(*arguments, cwd=tmp_path, stop=stop) as server:
            sdk = client("chat", server.url)
            ask("chat", sdk, True)
            deadline = time.monotonic() + 30
            while not file.exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            stream = sdk.chat.completions.create(model="m", messages=HI, stream=True)
            assert [next(stream).choices[0].delta.content for _ in range(2)] == ["", "Tw"]
    first, *others = (case["model"][0] for case in flat(file))
    assert first == {"text": "One."}
    if stop == signal.SIGINT:
        assert (server.returncode, others) == (0, [{"stream": ["Tw"], "finish": "none"}])


def test_a_file_that_was_edited_meanwhile_stays_and_so_does_the_recording(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    suite = RecordedSuite(tmp_path / "a.suite.yaml", print)
    with playing({"text": "Hi"}) as model, closing(RecordingProxy(model.url, print)) as proxy:
        ask("chat", client("chat", proxy.url), False)
    (tmp_path / "a.suite.yaml").write_text("mine")
    with pytest.raises(InputError, match="the recording is in") as caught:
        suite.finish(proxy)
    assert (tmp_path / "a.suite.yaml").read_text() == "mine"
    assert len(load_suite(caught.value.hint.rpartition(" is in ")[2])) == 1
    with pytest.raises(InputError, match="stays"):
        RecordedSuite(tmp_path / "a.suite.yaml", print)


@pytest.mark.parametrize(
    "url", ["127.0.0.1:9", "file:///a", "http://a:pw@127.0.0.1", "http://127.0.0.1:x"]
)
def test_a_bad_upstream_is_refused_and_not_quoted(url):
    with pytest.raises(InputError, match="--upstream must be") as caught:
        RecordingProxy(url, print)
    assert url not in str(caught.value)
