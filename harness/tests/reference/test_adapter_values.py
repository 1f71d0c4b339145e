"""What an application's adapters, tools and validators may hand to `WorkflowAgent`, or do to it."""

import asyncio
import copy
import json
from enum import IntEnum

import pytest

from tracemark import Delta, Reply, Tool, ToolCall, WorkflowAgent, compile_source, errors

WORKFLOW = compile_source(
    'workflow W { stage A { prompt: "p" requires: browser.storage.read output: { s: json } } }'
)
GET = Reply(calls=[ToolCall("get", {"key": "tea"})])
DONE = '{"s": 1}'


class Model:
    """Logs each request as it was, and then lets `meddle` change it."""

    def __init__(self, *replies, meddle=lambda request: None):
        self.replies, self.meddle, self.seen = list(replies), meddle, []

    async def complete(self, request):
        tools = [(tool.params, tool.schema) for tool in request.tools]
        self.seen.append(copy.deepcopy((request.messages, tools)))
        self.meddle(request)
        return self.replies.pop(0)


class Streaming:
    def __init__(self, *pieces):
        self.pieces = pieces

    async def stream(self, request):
        for piece in self.pieces:
            yield piece


def events(model, handler=lambda key: {"boxes": 3}, **more):
    async def collect():
        return [event async for event in agent.stream()]

    tools = [Tool("get", "browser.storage.read", handler)]
    agent = WorkflowAgent(WORKFLOW, model=model, tools=tools, **more)
    return asyncio.run(collect())


def calls_in(request):
    return [m["tool_calls"] for m in request.messages if "tool_calls" in m]


@pytest.mark.parametrize(
    "meddle",
    [
        lambda r: r.messages.clear(),
        lambda r: r.messages.append({"role": "user", "content": "x"}),
        lambda r: r.messages[0].update(content="x"),
        lambda r: r.messages[-1].__setitem__("cache_control", {}),
        lambda r: [m.pop("content") for m in r.messages],
        lambda r: [m.__ior__({"role": "x"}) for m in r.messages],
        lambda r: [calls.clear() for calls in calls_in(r)],
        lambda r: [calls[0]["function"].__delitem__("name") for calls in calls_in(r)],
        lambda r: r.tools.clear(),
        lambda r: r.tools[0].params.clear(),
        lambda r: r.tools[0].schema["required"].append("x"),
        lambda r: r.tools[0].schema["properties"]["key"].setdefault("enum", []),
    ],
)
def test_what_an_adapter_changes_in_a_request_reaches_no_later_one(meddle):
    replies = GET, "no", GET, GET, DONE
    careful, careless = Model(*replies), Model(*replies, meddle=meddle)
    assert events(careless) == events(careful)
    assert careless.seen == careful.seen
    assert {type(message) for message in careless.seen[-1][0]} == {dict}


def test_a_changed_output_schema_reaches_no_later_request():
    workflow = compile_source('workflow W { stage A { prompt: "p" output: { s: json } } }')
    seen = []
    model = Model("no", "no", DONE, meddle=lambda r: seen.append(r.output_schema["required"].pop()))
    asyncio.run(WorkflowAgent(workflow, model=model).run())
    assert seen == ["s", "s", "s"]


def test_a_turn_is_rendered_once_however_many_requests_follow():
    shown = []
    events(Model(GET, GET, GET, DONE, meddle=lambda request: shown.append(request.messages)))
    assert shown[1][-1] is shown[3][3]


def test_a_character_split_over_deltas_is_joined_in_each_channel():
    pieces = [
        Delta('{"s": "\ud83c'),
        Delta("\udc00\ud83e", "reasoning"),
        Delta('\udf75"}'),
        Delta("\udd14", "reasoning"),
    ]
    trace = events(Streaming(*pieces, Reply('{"s": "\ud83c' + '\udf75"}')))
    texts = [event["text"] for event in trace if event["kind"] == "model_delta"]
    assert texts == ['{"s": "', "\ufffd", '🍵"}', "🤔"]
    assert trace[-1]["output"] == {"s": "🍵"}


def test_half_a_character_in_a_failure_or_a_refused_reply_can_be_stored_and_sent():
    def fail(key):
        raise OSError("no file \udcff")

    odd = Reply(calls=[ToolCall("g\ud83c", {"\ud83c": 1}), ToolCall("get", {"key": "\ud83c"})])
    model = Model(GET, odd, '{"s": "\ud83c"}', DONE)
    trace = events(model, fail)
    assert "no file \ufffd".encode() in json.dumps([trace, model.seen], ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Streaming(Delta(None)), "Delta"),
        (Streaming(Delta(b"{}")), "Delta"),
        (Streaming(Delta("{}", None)), "Delta"),
        (Streaming(DONE, "and more"), "Delta and then a Reply, not str"),
        (Streaming(None), "not NoneType"),
        (Model(None), "not NoneType"),
        (Model({"s": 1}), "not dict"),
        (Model(Reply({"s": 1})), "text must be a str"),
        (Model(Reply(None)), "empty"),
        (Model(Reply(calls=7)), "not iterable"),
        (Model(Reply(calls=[ToolCall(["get"], {})])), "tool and raw_args"),
        (Model(Reply(calls=[ToolCall("get", None, "", {})])), "tool and raw_args"),
        (Model(Reply(calls=[ToolCall("get", {}, 7)])), "id must be"),
        (object(), "complete"),
    ],
)
def test_a_mistyped_value_is_a_provider_failure_that_names_it(model, cause):
    with pytest.raises(errors.ModelProviderError, match=cause):
        events(model)


def test_none_for_no_text_no_calls_or_no_id_is_what_sdks_give():
    first = Reply(None, iter([ToolCall("get", {"key": "tea"}, None)]))
    trace = events(Model(first, Reply(DONE, None)))
    assert [event["args"] for event in trace if "args" in event] == [{"key": "tea"}]
    assert trace[-1]["output"] == {"s": 1}


@pytest.mark.parametrize("verdict", [True, False, 0, [None]])
def test_a_validator_that_returns_no_text_is_told_what_to_return(verdict):
    with pytest.raises(errors.InputError, match="return None to accept"):
        events(Model(DONE), validators={"A": lambda output, context: verdict})


def test_inputs_that_are_no_mapping_are_refused():
    agent = WorkflowAgent(compile_source('workflow W { stage A { prompt: "p" } }'))
    with pytest.raises(errors.InputError, match="dict by name"):
        asyncio.run(agent.run("tea"))


def test_the_retry_after_a_round_names_each_call_that_failed():
    bad = Reply(calls=[ToolCall("put", {}), ToolCall("get", {"key": 1, "shelf": 2})])
    (retry,) = [event for event in events(Model(bad, DONE)) if event["kind"] == "model_retry"]
    assert all(name in retry["message"] for name in ("'put'", "'key' must be", "'shelf'"))


@pytest.mark.parametrize(
    ("result", "content"),
    [
        ({"id": 2**70 + 1}, '{"id":1180591620717411303425}'),
        ([2**63 + 1], "[9223372036854775809]"),
        ({"size": IntEnum("Size", "SMALL").SMALL, "pair": (1, 2)}, '{"size":1,"pair":[1,2]}'),
        ({"n": float("nan")}, "The call failed: get failed: NotJsonError: a number is not finite"),
    ],
)
def test_a_result_reaches_the_model_exactly_or_not_at_all(result, content):
    model = Model(GET, DONE)
    events(model, lambda key: result)
    assert model.seen[1][0][-1]["content"] == content


@pytest.mark.parametrize("protocol", ["native", "envelope"])
def test_an_open_object_is_closed_only_if_no_field_could_follow(protocol):
    workflow = compile_source(
        'workflow W { stage A { prompt: "p" requires: browser.storage.read'
        " output: { ok: bool note: string? } } }"
    )
    opening, closing = ('{"kind": "final", "output": ', "}") if protocol == "envelope" else ("", "")
    model = Model(opening + '{"ok": true', opening + '{"note": "a", "ok": false' + closing)
    tools = [Tool("get", "browser.storage.read", print)]
    agent = WorkflowAgent(workflow, model=model, tools=tools, protocol=protocol)
    assert asyncio.run(agent.run()) == {"ok": False, "note": "a"}
