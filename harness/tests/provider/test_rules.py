"""What the provider refuses, and the odd requests that it must not."""

import json
from urllib.error import HTTPError
from urllib.request import urlopen

import anthropic
import openai
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from provider_support import HI, REMOVE, ask, client, each_api, playing, results, run_loop

from tracemark.provider import chat, messages, responses
from tracemark.provider.http import MAX_BODY_BYTES
from tracemark.provider.request import History
from tracemark.provider.rules import BadRequestError

MODULES = {"chat": chat, "responses": responses, "messages": messages}
CLOSED = REMOVE | {"additionalProperties": False}


def calls(api, *ids):
    if api == "responses":
        return [
            {"type": "function_call", "call_id": i, "name": "t", "arguments": "{}"} for i in ids
        ]
    if api == "messages":
        uses = [{"type": "tool_use", "id": i, "name": "t", "input": {}} for i in ids]
        return [{"role": "assistant", "content": uses}]
    made = [
        {"id": i, "type": "function", "function": {"name": "t", "arguments": "{}"}} for i in ids
    ]
    return [{"role": "assistant", "content": None, "tool_calls": made}]


def answers(api, *ids):
    return results(api, [(i, "ok") for i in ids])


def body(api, history=HI, **more):
    return {
        "model": "m",
        "max_tokens": 1,
        "input" if api == "responses" else "messages": history,
    } | more


def tool(api, name="t", schema=REMOVE, **more):
    if api == "messages":
        return {"name": name, "input_schema": schema}
    function = {"name": name, "parameters": schema, **more}
    return {"type": "function", **({"function": function} if api == "chat" else function)}


def rule(api, request):
    try:
        MODULES[api].read(request, History())
    except BadRequestError as error:
        return error.rule
    return None


def with_field(schema):
    return {"type": "object", "properties": {"a": schema}}


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_a_call_has_one_result_unless_the_script_repeated_its_id(api):
    twice = [*calls(api, "a"), *answers(api, "a", "a")]
    assert rule(api, body(api, HI + twice)) == "a tool call has two results"
    history = History()
    history.call_ids["a"] = 2
    assert len(MODULES[api].read(body(api, HI + twice), history).messages) == 4


def test_a_system_prompt_has_no_empty_block():
    def verdict(*texts):
        blocks = [{"type": "text", "text": text} for text in texts]
        return rule("messages", body("messages", system=blocks))

    assert (verdict("a"), verdict(), verdict("a", "")) == (None, None, "a text block is empty")


def test_a_choice_of_tools_needs_tools():
    assert rule("chat", body("chat", tool_choice="auto")) == "an option needs another"
    assert rule("chat", body("chat", tool_choice="auto", tools=[tool("chat")])) is None


@each_api
def test_calls_and_results_must_pair(api):
    def verdict(*parts):
        return rule(api, body(api, [message for part in (HI, *parts) for message in part]))

    assert verdict(calls(api, "a", "b"), answers(api, "b", "a"), HI) is None
    assert verdict(calls(api, "a", "b"), answers(api, "a"), answers(api, "b")) is None
    assert verdict(answers(api, "a")) == "a tool result has no call"
    assert verdict(calls(api, "a"), answers(api, "a", "b")) == "a tool result has no call"
    for rest in (
        [],
        answers(api, "a"),
        answers(api, "a") + HI,
        answers(api, "a") + calls(api, "c"),
    ):
        assert verdict(calls(api, "a", "b"), rest) == "a tool call has no result"
    # Only the Responses API lets other messages stand between a call and its result.
    late = verdict(calls(api, "a"), HI, answers(api, "a"))
    assert late == (None if api == "responses" else "a tool call has no result")


@each_api
@pytest.mark.parametrize(
    ("name", "schema", "expected"),
    [
        ("http.fetch", REMOVE, "a name is illegal"),
        ("a\n", REMOVE, "a name is illegal"),
        ("a" * 129, REMOVE, "a name is illegal"),
        ("A-b_9" + "a" * 59, REMOVE, None),
        ("t", {"type": "string"}, "a schema is invalid"),
        ("t", with_field({"anyOf": [{"type": "str"}]}), "a schema is invalid"),
        ("t", with_field("string"), "a schema is invalid"),
        ("t", with_field({"type": "string", "required": True}), "a schema is invalid"),
        ("t", {"type": "object", "properties": {"type": {}, "required": True, "enum": {}}}, None),
        ("t", with_field({"type": ["string", "null"], "default": {"type": 1}}), None),
    ],
)
def test_tools_need_a_legal_name_and_schema(api, name, schema, expected):
    assert rule(api, body(api, tools=[tool(api, name, schema)])) == expected


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_openai_has_more_rules_for_schemas(api):
    def verdict(schema, **more):
        return rule(api, body(api, tools=[tool(api, "t", schema, **more)]))

    full = CLOSED | {"required": ["path", "dry_run"]}
    assert verdict(full, strict=True) is None
    for schema in (CLOSED, full | {"additionalProperties": True}, full | {"$defs": {"a": REMOVE}}):
        assert verdict(schema, strict=True) == "a schema does not fit strict mode"
    assert verdict(with_field({"type": "array"})) == "a schema is invalid"
    assert verdict(with_field({"type": "array", "items": {}})) is None
    assert rule(api, body(api, tools=[tool(api, "a" * 65)])) == "a name is illegal"


def said(role, content, **more):
    return [{"role": role, "content": content, **more}]


TYPE = "a field is missing or of the wrong type"
TWICE = HI + (calls("messages", "a") + answers("messages", "a")) * 2


@pytest.mark.parametrize(
    ("api", "history", "more", "expected"),
    [
        ("chat", [], {}, "an array is empty"),
        ("chat", HI + said("assistant", "a", tool_calls=[]), {}, "an array is empty"),
        ("chat", HI + said("assistant", None), {}, TYPE),
        ("chat", HI + said("assistant", None, refusal="No.", tool_calls=None), {}, None),
        ("chat", HI + said("assistant", "") + HI, {}, None),
        ("chat", calls("chat", "a") + said("tool", {"n": 1}, tool_call_id="a"), {}, TYPE),
        ("chat", said("human", "a"), {}, "a message has an unknown role"),
        ("chat", said("user", [{"type": "image_url", "image_url": {}}]), {}, None),
        ("chat", HI, {"model": None}, TYPE),
        ("chat", HI, {"stream_options": {}}, "an option needs another"),
        (
            "chat",
            HI,
            {"tool_choice": {"type": "function", "function": {"name": "t"}}},
            "the chosen tool is not offered",
        ),
        ("responses", HI, {"previous_response_id": "resp_1"}, "a stored id is unknown"),
        ("responses", [{"type": "item_reference", "id": "a"}], {}, "a stored id is unknown"),
        ("responses", HI, {"tools": [{"type": "web_search"}]}, None),
        ("messages", said("user", [{"type": "text", "text": ""}]), {}, "a text block is empty"),
        ("messages", HI + said("assistant", []) + HI, {}, "a message is empty"),
        ("messages", HI + said("assistant", ""), {}, None),
        ("messages", said("tool", "a"), {}, "a message has an unknown role"),
        ("messages", HI, {"max_tokens": None}, TYPE),
        ("messages", HI, {"tools": [tool("messages")] * 2}, "two tools have one name"),
        ("messages", HI, {"tools": [tool("messages", "a" * 128)]}, None),
        ("messages", HI + calls("messages", "a.b"), {}, "a call's id is illegal"),
        ("messages", TWICE, {}, "two calls have one id"),
    ],
)
def test_each_api_has_rules_of_its_own(api, history, more, expected):
    assert rule(api, body(api, history, **more)) == expected


def test_a_long_integer_comes_back_exactly():
    with playing({"calls": [{"tool": "t", "args": {"n": 10**30 + 1}}]}, {"text": "a"}) as model:
        run_loop("messages", client("messages", model.url), False, "Go.", {}, lambda *_: "ok")
    assert str(10**30 + 1) in str(model.requests[1].messages)


def test_an_app_is_not_blamed_for_an_id_that_the_script_repeated():
    with playing({"calls": [{"tool": "t", "id": "a"}], "times": 2}, {"text": "Done."}) as model:
        sdk = client("messages", model.url)
        heard = [ask("messages", sdk, False, TWICE[:end]).text for end in (1, 3, 5)]
    assert heard == ["", "", "Done."]


@each_api
def test_a_refusal_is_the_providers_400_and_a_fault_that_uses_no_reply(api):
    errors = (openai.BadRequestError, anthropic.BadRequestError)
    with playing({"text": "Hi"}) as model:
        with pytest.raises(errors, match="name is illegal") as caught:
            ask(api, client(api, model.url), True, tools={"http.fetch": REMOVE})
        assert caught.value.response.json()["error"]["type"] == "invalid_request_error"
        assert ask(api, client(api, model.url), False).text == "Hi"
    (fault,) = model.harness.faults
    assert fault.summary == "a real provider refuses the request: a name is illegal"
    assert "http.fetch" in fault.note


@pytest.mark.parametrize(
    ("data", "status"),
    [(b"{", 400), (b"[]", 400), (b"[" * 99_999, 400), (b" " * (MAX_BODY_BYTES + 1), 413)],
    ids=["cut", "array", "deep", "large"],
)
def test_a_body_that_cannot_be_read_is_refused(data, status):
    with playing() as model, pytest.raises(HTTPError) as caught:
        urlopen(f"{model.url}/responses", data)
    assert (caught.value.code, len(model.harness.faults)) == (status, 1)


def places(value, route=()):
    yield route
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*route, key))


@each_api
@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.data())
def test_any_damaged_request_is_read_or_refused(api, data):
    history = HI + calls(api, "a") + answers(api, "a")
    choice = {"type": "function", "name": "t", "function": {"name": "t"}}
    whole = body(api, history, tools=[tool(api, strict=False)], tool_choice=choice)
    request = parent = json.loads(json.dumps(whole))
    *route, last = data.draw(st.sampled_from(list(places(request))[1:]))
    for step in route:
        parent = parent[step]
    parent[last] = data.draw(st.sampled_from([None, 1, "", "x", [], [1], [{}], {}, {"type": []}]))
    if rule(api, request) is None:
        read = MODULES[api].read(request, History())
        assert all(isinstance(message["content"], str) for message in read.messages)
        assert len(read.tools) <= 1


def test_a_response_whose_stream_broke_off_can_be_continued():
    with playing({"text": "Hal", "finish": "none"}, {"text": "Done."}) as endpoint:
        create = client("responses", endpoint.url).responses.create
        begun, *_ = create(model="m", input="Hi.", stream=True)
        again = create(model="m", input="Go on.", previous_response_id=begun.response.id)
    assert again.output_text == "Done."
