"""`OpenAIModel`, whose requests the strict provider must accept."""

import asyncio
import json
from contextlib import closing

import pytest
from support import command

from tracemark import (
    Agent,
    CompletionDriver,
    OpenAIModel,
    Runtime,
    Tool,
    WorkflowAgent,
    agentic,
    compile_source,
)
from tracemark.errors import ModelProviderError, NemoIRRuntimeError, SetupError
from tracemark.provider import chat
from tracemark.provider.apis import send_error
from tracemark.provider.http import LoopbackServer

SOURCE = """
workflow W {
  stage A { prompt: "a" requires: http.fetch output: { n: number } }
  stage B { prompt: "b" output: { ok: bool note: string? tags: string[]? } }
}
"""
END = [{"output": {"n": 1}}, {"output": {"ok": True, "note": None, "tags": None}}]


def fetch(url, tool="http_fetch"):
    return {"tool": tool, "args": {"url": url, "method": "GET"}}


def run(source=SOURCE, model=None, names=("http.fetch",), called=None, **options):
    called = [] if called is None else called

    def tool(name):
        return Tool(name, "http.fetch", lambda url, method: called.append((name, url)) or {})

    tools = [tool(name) for name in names]
    agent = WorkflowAgent(
        compile_source(source), model=model or OpenAIModel("m"), tools=tools, **options
    )
    return asyncio.run(agent.run()), called


@pytest.mark.parametrize(
    "fragments",
    [
        {},
        {"size": 1, "interleaved": True},
        {"shared_index": True},
        {"shared_index": True, "ids": "none"},
        {"shared_index": True, "ids": "none", "whole": True},
        {"shared_index": True, "ids": "every", "interleaved": True},
        {"ids": "every", "repeat_name": True, "size": 1, "first_index": 1},
    ],
    ids=str,
)
def test_streamed_calls_reach_their_tools(scripted_model, fragments):
    scripted_model(
        [{"calls": [fetch("a"), fetch("b")], "fragments": fragments, "padding": True}, *END]
    )
    output, called = run()
    assert (output["ok"], called) == (True, [("http.fetch", "a"), ("http.fetch", "b")])


def test_tools_have_legal_names_and_schemas_and_outputs_are_strict(scripted_model):
    model = scripted_model([{"calls": [fetch("a", "http_fetch_2"), fetch("b")]}, *END])
    _, called = run(names=("http.fetch", "http_fetch"))
    assert called == [("http.fetch", "a"), ("http_fetch", "b")]
    assert model.requests[0].tools[0].params == {"url": "string", "method": "string"}
    assert model.requests[1].body["messages"][2]["content"] is None
    history = model.requests[1].messages[2]["tool_calls"]
    assert [call["function"]["name"] for call in history] == ["http_fetch_2", "http_fetch"]
    form = model.requests[2].body["response_format"]["json_schema"]
    assert (form["strict"], form["schema"]["required"]) == (True, ["ok", "note", "tags"])


def test_an_output_of_any_json_is_not_strict(scripted_model):
    model = scripted_model([{"output": {"a": [1]}}])
    assert run('workflow W { stage A { prompt: "a" output: { a: json } } }')[0] == {"a": [1]}
    assert model.requests[0].body["response_format"]["json_schema"]["strict"] is False


def test_envelopes_offer_no_native_tools(scripted_model):
    final = {"output": {"kind": "final", "output": {"n": 1}}}
    model = scripted_model([final, END[1]])
    run(protocol="envelope")
    assert "tools" not in model.requests[0].body


@pytest.mark.parametrize(
    "reply",
    [
        {"calls": [fetch("a")], "finish": "none"},
        {"calls": [fetch("a")], "finish": "length"},
        {"calls": [fetch("a")], "finish_reason": "error"},
        {"calls": [fetch("a")], "finish_reason": "model_length"},
        {"calls": [fetch("a")], "error": "boom"},
        {"calls": [fetch("a")], "disconnect": True},
        {"refusal": '{"n": 1}'},
        {"status": 401},
    ],
    ids=str,
)
def test_a_reply_that_is_not_whole_has_no_effect(scripted_model, reply):
    model, called = scripted_model([reply, {"status": 400, "optional": True}]), []
    with pytest.raises(NemoIRRuntimeError):
        run(called=called)
    # Only the second stage has a schema.
    assert (called, {request.output_schema for request in model.requests}) == ([], {None})


def test_it_drives_an_agent_in_one_event_loop_after_another(scripted_model):
    class Counter(Agent):
        @agentic
        async def count(self) -> int:
            """Count."""

    cell = "return_result(3)"
    scripted_model([{"text": cell}, {"text": cell, "finish": "length"}])
    model = OpenAIModel("m")
    assert asyncio.run(Runtime(CompletionDriver(model.text)).run(Counter(), "count")) == 3
    with pytest.raises(ModelProviderError, match="length"):
        asyncio.run(model.text("a"))


def test_params_go_over_the_runs_own(scripted_model):
    model = scripted_model(END)
    run(model=OpenAIModel("m", temperature=None, top_k=3), max_tokens=7)
    body = model.requests[0].body
    assert ("temperature" in body, body["top_k"], body["max_completion_tokens"]) == (False, 3, 7)


def test_sampling_parameters_that_a_model_refuses_are_dropped():
    bodies = []

    def refuse(exchange):
        bodies.append(json.loads(exchange.body))
        for name in bodies[-1].keys() & {"temperature", "presence_penalty"}:
            error = {"message": "no", "param": name, "code": "unsupported_parameter"}
            return exchange.respond(400, json.dumps({"error": error}).encode(), {})
        return send_error(exchange, chat, 400, "the end")

    with (
        closing(LoopbackServer(refuse)) as server,
        pytest.raises(ModelProviderError, match="the end"),
    ):
        run(model=OpenAIModel("m", base_url=server.origin, api_key="x"))
    assert (len(bodies), "frequency_penalty" in bodies[-1]) == (3, True)


def test_a_missing_key_is_told_before_any_request(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SetupError, match="OPENAI_API_KEY"):
        OpenAIModel("m")


def test_run_takes_the_model_from_the_command_line(scripted_model, tmp_path):
    (tmp_path / "w.nemo").write_text(SOURCE)
    model = scripted_model([{"calls": [fetch("a")]}, *END])
    options = "--model", "openai:small:1b", "--base-url", model.url
    done = command("run", "w.nemo", *options, cwd=tmp_path, stdin="{}\n")
    assert (done.returncode, model.requests[0].model) == (0, "small:1b"), done.stdout
    assert "openai:NAME" in command("run", "w.nemo", *options[2:], cwd=tmp_path).stderr
