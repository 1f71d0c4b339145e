"""What the provider says, as the official SDKs hear it."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from urllib.request import urlopen

import anthropic
import openai
import pytest
from provider_support import HI, REMOVE, ask, client, each_api, each_mode, playing, run_loop
from pydantic import ValidationError

from tracemark.errors import SetupError
from tracemark.provider import Provider, shared_provider
from tracemark.suite.mocks import Cancel
from tracemark.suite.replies import ScriptedReply
from tracemark.suite.script import EndlessRunError, Script

A, B = ({"tool": "remove", "args": {"path": path}} for path in ("/é", "/b"))
CONNECTION_ERRORS = (openai.APIConnectionError, anthropic.APIConnectionError)
STATUS_ERRORS = (openai.APIStatusError, anthropic.APIStatusError)


@each_api
@each_mode
@pytest.mark.parametrize("fragments", [{}, {"size": 1, "interleaved": True}])
def test_text_reasoning_and_parallel_calls_arrive_whole(api, streamed, fragments):
    stream = [{"text": "Hm.", "channel": "reasoning"}, "One ", "moment."]
    with playing({"stream": stream, "calls": [A, B], "fragments": fragments}) as model:
        heard = ask(api, client(api, model.url), streamed)
    assert heard.text == "One moment."
    assert [(name, json.loads(args)) for _, name, args in heard.calls] == [
        ("remove", A["args"]),
        ("remove", B["args"]),
    ]
    assert len({call_id for call_id, _, _ in heard.calls}) == 2
    assert heard.finish in ("tool_calls", "completed", "tool_use")
    assert "Hm." in str(heard.echo)


@each_api
@each_mode
def test_a_history_reads_the_same_in_every_api(api, streamed):
    calls = [A | {"id": "a"}, B | {"id": "b"}]
    with playing({"calls": calls, "text": "Wait."}, {"text": "Done."}) as model:
        sdk = client(api, model.url)
        answer = run_loop(api, sdk, streamed, "Go.", {"remove": REMOVE}, lambda _, args: args[8:-1])
    assert (answer, model.harness.faults, model.harness.leftovers()) == ("Done.", [], [])
    request = model.requests[1]
    functions = [{"name": "remove", "arguments": f'{{"path":"{p}"}}'} for p in ("/é", "/b")]
    made = [
        {"id": i, "type": "function", "function": f} for i, f in zip("ab", functions, strict=True)
    ]
    assert request.messages[:3] == [
        {"role": "user", "content": "Go."},
        {"role": "assistant", "content": "Wait.", "tool_calls": made},
        {"role": "tool", "tool_call_id": "b", "content": '"/b"'},
    ]
    assert (request.api, request.streamed, request.model) == (api, streamed, "m")
    (tool,) = request.tools
    assert (tool.params, tool.schema) == ({"path": "string", "dry_run": "bool?"}, REMOVE)


@each_api
@each_mode
@pytest.mark.parametrize(
    ("reply", "text", "finishes"),
    [
        ({"text": "Hi"}, "Hi", "stop completed end_turn"),
        ({"text": ""}, "", "stop completed end_turn"),
        ({"text": "H", "finish": "length"}, "H", "length max_output_tokens max_tokens"),
        ({"text": "H", "finish": "content_filter"}, "H", "content_filter content_filter refusal"),
        ({"refusal": "No."}, "No.", "stop completed refusal"),
        ({"text": "Hi", "padding": True}, "Hi", "stop completed end_turn"),
    ],
)
def test_each_finish_has_the_providers_word(api, streamed, reply, text, finishes):
    with playing(reply) as model:
        heard = ask(api, client(api, model.url), streamed)
    word = dict(zip(("chat", "responses", "messages"), finishes.split(), strict=True))[api]
    assert (heard.text, heard.finish) == (text, word)


@pytest.mark.parametrize(("given", "sent"), [("stop", "tool_use"), ("pause_turn", "pause_turn")])
def test_messages_has_none_of_chats_finish_reasons(given, sent):
    with playing({"calls": [A], "finish_reason": given}) as model:
        assert ask("messages", client("messages", model.url), True).finish == sent


def chunks(reply):
    with playing(reply) as model:
        body = json.dumps({"model": "m", "messages": HI, "stream": True}).encode()
        with urlopen(f"{model.url}/chat/completions", body) as response:
            return response.read().decode().split("\n\n")[:-1]


@pytest.mark.parametrize(
    ("fragments", "expected"),
    [
        ({}, "0 a t |0 - - 12|0 - - 3|1 b t |1 - - 45|1 - - 6"),
        ({"interleaved": True}, "0 a t |1 b t |0 - - 12|1 - - 45|0 - - 3|1 - - 6"),
        ({"whole": True, "shared_index": True}, "0 a t 123|0 b t 456"),
        ({"whole": True, "first_index": 1, "ids": "none"}, "1 - t 123|2 - t 456"),
        ({"size": 3, "ids": "every", "repeat_name": True}, "0 a t |0 a t 123|1 b t |1 b t 456"),
    ],
)
def test_fragments_shape_a_chat_stream(fragments, expected):
    calls = [
        {"tool": "t", "id": "a", "raw_args": "123"},
        {"tool": "t", "id": "b", "raw_args": "456"},
    ]
    events = chunks({"calls": calls, "fragments": fragments, "finish_reason": "stop"})
    *parts, last = (json.loads(event[6:])["choices"][0] for event in events[1:-1])
    seen = (
        f"{c['index']} {c.get('id', '-')} {f.get('name', '-')} {f['arguments']}"
        for part in parts
        for c in part["delta"]["tool_calls"]
        for f in [c["function"]]
    )
    assert ("|".join(seen), last["finish_reason"]) == (expected, "stop")


def test_padding_adds_comments_and_chunks_without_a_choice():
    events = chunks({"text": "Hi", "padding": True})
    assert events[0] == ": keep-alive"
    assert sum('"choices":[]' in event for event in events) == 2


@each_api
def test_a_reply_that_breaks_off_has_no_finish_or_no_whole_body(api):
    with playing({"stream": ["The total ", "is 12"], "finish": "none", "times": 2}) as model:
        heard = ask(api, client(api, model.url), True)
        assert (heard.text, heard.finish) == ("The total is 12", None)
        with pytest.raises(CONNECTION_ERRORS):
            ask(api, client(api, model.url), False)


@pytest.mark.parametrize("api", ["chat", "responses"])
@each_mode
def test_cut_arguments_arrive_as_written(api, streamed):
    with playing({"calls": [{"tool": "t", "raw_args": '{"a": "/ho'}], "finish": "length"}) as model:
        assert ask(api, client(api, model.url), streamed).calls[0][2] == '{"a": "/ho'


@each_api
def test_an_error_in_mid_stream_follows_the_pieces(api):
    with playing({"stream": ["So "], "calls": [A], "error": "boom"}) as model:
        if api == "responses":
            body = json.dumps({"model": "m", "input": "a", "stream": True}).encode()
            with urlopen(f"{model.url}/responses", body) as response:
                *before, last = response.read().decode().split("\n\n")[:-1]
            event = json.loads(last.partition("data: ")[2])
            assert openai.types.responses.ResponseErrorEvent(**event).sequence_number == len(before)
            assert "function_call_arguments.delta" in before[-1]
            return
        with pytest.raises((openai.APIError, anthropic.APIError), match="boom"):
            ask(api, client(api, model.url), True)


@each_api
@each_mode
def test_http_errors_bear_retry_after_and_are_retried(api, streamed):
    errors = [{"status": 429, "retry_after": 1.5}, {"status": 503, "retry_after": 0}]
    with playing(*errors, {"text": "Hi"}) as model:
        with pytest.raises(STATUS_ERRORS) as caught:
            ask(api, client(api, model.url), streamed)
        assert (caught.value.status_code, caught.value.response.headers["retry-after"]) == (
            429,
            "2",
        )
        assert ask(api, client(api, model.url, max_retries=1), streamed).text == "Hi"


@each_api
@each_mode
def test_a_reply_may_never_come_or_drop_the_connection(api, streamed):
    with playing({"hang": True}, {"disconnect": True}) as model:
        with pytest.raises((openai.APITimeoutError, anthropic.APITimeoutError)):
            ask(api, client(api, model.url, timeout=0.05), streamed)
        with pytest.raises(CONNECTION_ERRORS):
            ask(api, client(api, model.url), streamed)


def test_closing_frees_a_client_that_still_waits():
    with playing({"stream": ["So"], "hang": True}) as model:
        sdk = client("chat", model.url)
        stream = sdk.chat.completions.create(model="m", messages=HI, stream=True)
        assert [next(stream).choices[0].delta.content for _ in range(2)] == ["", "So"]
    with pytest.raises(Exception, match=r"(?i)connection"):
        next(stream)


@each_api
@each_mode
def test_a_malformed_reply_cannot_be_read(api, streamed):
    with playing({"malformed": "x"}) as model, pytest.raises(json.JSONDecodeError):
        ask(api, client(api, model.url), streamed)


@each_api
def test_an_output_goes_where_the_client_asked_for_it(api):
    named = {"name": "o", "schema": REMOVE}
    form = {
        "chat": {"response_format": {"type": "json_schema", "json_schema": named}},
        "responses": {"text": {"format": {"type": "json_schema", **named}}},
        "messages": {"output_config": {"format": {"type": "json_schema", "schema": REMOVE}}},
    }[api]
    forced = {"type": "any"} if api == "messages" else "required"
    with playing({"output": {"path": "a"}, "times": 3}) as model:
        sdk = client(api, model.url)
        assert ask(api, sdk, False, **form)[:2] == ('{"path":"a"}', [])
        assert ask(api, sdk, False, tools={"o": REMOVE}).text == '{"path":"a"}'
        heard = ask(api, sdk, True, tools={"o": REMOVE}, tool_choice=forced)
    assert (heard.text, heard.calls[0][1:]) == ("", ("o", '{"path":"a"}'))
    assert model.requests[0].output_schema == REMOVE


def test_responses_continue_a_stored_conversation():
    with playing({"calls": [A]}, {"text": "Done.", "times": 2}) as model:
        create = client("responses", model.url).responses.create
        first = create(model="m", input="Go.")
        result = {
            "type": "function_call_output",
            "call_id": first.output[0].call_id,
            "output": "ok",
        }
        create(model="m", input=[result], previous_response_id=first.id)
        reference = {"type": "item_reference", "id": first.output[0].id}
        create(model="m", input=[{"role": "user", "content": "Go."}, reference, result])
    assert [m["role"] for m in model.requests[1].messages] == ["user", "assistant", "tool"]
    assert model.requests[1].messages == model.requests[2].messages


def test_a_script_that_ran_out_is_a_fault_and_is_not_retried():
    with playing() as model, pytest.raises(openai.BadRequestError, match="no reply left"):
        ask("chat", client("chat", model.url, max_retries=2), False)
    assert ["ran out" in fault.summary for fault in model.harness.faults] == [True]


def test_an_app_that_asks_without_end_is_stopped():
    def ask_on():
        with playing() as model:
            for _ in range(102):
                raw(model.url, {"model": "m", "messages": HI})

    with pytest.raises(EndlessRunError):
        ask_on()


def test_scripts_never_see_each_others_requests():
    def converse(number):
        with playing({"text": str(number), "times": 5}) as model:
            return {ask("chat", client("chat", model.url), False).text for _ in range(5)}, model.url

    with ThreadPoolExecutor(8) as pool:
        heard, urls = zip(*pool.map(converse, range(8)), strict=True)
    assert list(heard) == [{str(number)} for number in range(8)]
    with pytest.raises(openai.NotFoundError):
        ask("chat", client("chat", urls[0]), False)


@each_api
def test_a_cancelled_stream_is_held_after_its_first_piece(api):
    replies = {"": [ScriptedReply.model_validate({"stream": ["first", "second"]})]}
    player = Script(cancel=Cancel(after={"kind": "run_started"})).with_replies(replies).player()
    player.emit({"kind": "run_started"})
    asked = threading.Event()
    hooks = {"stage_of": lambda _: "", "on_cancel": lambda _: asked.set()}
    path = "chat/completions" if api == "chat" else api
    body = {"model": "m", "messages": HI, "input": HI, "max_tokens": 1, "stream": True}
    with (
        shared_provider().open(player, **hooks) as model,
        urlopen(f"{model.url}/{path}", json.dumps(body).encode()) as response,
    ):
        assert asked.wait(10)
        sent = response.read1()
    assert (b"first" in sent, b"second" in sent) == (True, False)


def raw(url, body, headers=""):
    parts, data = urlsplit(url), json.dumps(body)
    with socket.create_connection((parts.hostname, parts.port)) as connection:
        head = f"POST {parts.path}/chat/completions HTTP/1.1\r\n{headers}"
        connection.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n{data}".encode())
        return connection.recv(9999)


def test_an_offer_of_http2_is_passed_over():
    with playing({"text": "Hello."}) as model:
        offer = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
        assert b"Hello." in raw(model.url, {"model": "m", "messages": HI}, offer)
        assert b" 400 " in raw(model.url, {}, "no header\r\n")


def test_a_taken_port_is_a_clear_error():
    with playing() as model, pytest.raises(SetupError, match="already in use"):
        Provider(urlsplit(model.url).port)


@pytest.mark.parametrize(
    "reply",
    [
        {"refusal": "No."},
        {"hang": True},
        {"stream": ["a"], "disconnect": True},
        {"calls": [A], "error": "x"},
        {"calls": [A], "fragments": {"size": 1}},
        {"text": "a", "padding": True},
        {"text": "a", "finish_reason": "stop"},
    ],
)
def test_what_only_a_provider_can_say_needs_a_feature(reply):
    assert ScriptedReply.model_validate(reply).is_raw


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"text": "a", "fragments": {}}, "goes with calls"),
        ({"hang": True, "error": "x"}, "exactly one"),
        ({"hang": False}, "should be True"),
        ({"refusal": "a", "finish": "length"}, "own finish"),
        ({"text": "a", "finish": "none", "finish_reason": "stop"}, "no finish_reason"),
        ({"calls": [A], "fragments": {"whole": True, "size": 1}}, "no fragments"),
        ({"calls": [A], "fragments": {"interleaved": True, "shared_index": True}}, "ids: every"),
    ],
)
def test_keys_that_contradict_each_other_are_refused(reply, cause):
    with pytest.raises(ValidationError, match=cause):
        ScriptedReply.model_validate(reply)
