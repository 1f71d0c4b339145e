"""`WorkflowAgent`, with an application's own adapters."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import GATED, gated_case

from tracemark import (
    Delta,
    ModelRouter,
    Reply,
    Tool,
    ToolCall,
    WorkflowAgent,
    compile_source,
    errors,
    run_case,
)
from tracemark.judge.diff import diff_traces

ONE = compile_source('workflow One { stage A { prompt: "a" output: { n: number } } }')
FETCH = ToolCall("fetch", {"url": "mock:a", "method": "GET"})


class Model:
    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    async def complete(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return await reply() if callable(reply) else reply


class Streaming(Model):
    """Each reply is an iterable of pieces."""

    pieces = closed = 0

    async def stream(self, request):
        try:
            text = ""
            for piece in self.replies.pop(0):
                self.pieces += 1
                text += piece
                yield Delta(piece)
            yield Reply(text)
        finally:
            self.closed += 1


def gated(model, calls, **options):
    async def fetch(url, method):
        calls.append(url)
        return {}

    tools = [Tool("fetch", "http.fetch", fetch), Tool("ask", "user.confirm", lambda message: True)]
    return WorkflowAgent(compile_source(GATED), model=model, tools=tools, **options)


async def collect(stream):
    return [event async for event in stream]


def gated_model():
    denied = ToolCall("fetch", FETCH.args | {"url": "other:a"})
    return Model(Reply(calls=[denied]), Reply(calls=[FETCH]), '{"n":1}', '{"ok":1}', '{"ok":true}')


def test_live_and_scripted_runs_give_the_same_trace():
    calls = []
    events = asyncio.run(collect(gated(gated_model(), calls).stream()))
    assert diff_traces(events, run_case(gated_case()).events) is None
    assert calls == ["mock:a"]
    assert asyncio.run(gated(gated_model(), []).run()) == {"ok": True, "note": None}


def test_each_request_keeps_the_conversation_as_it_was_then():
    model = gated_model()
    asyncio.run(gated(model, []).run())
    roles = [[message["role"] for message in request.messages] for request in model.requests]
    assert roles[:2] == [["system", "user"], ["system", "user", "assistant", "tool"]]
    *_, asked, answered = model.requests[1].messages
    assert asked["tool_calls"][0]["id"] == answered["tool_call_id"]
    assert "denied" in answered["content"]


@pytest.mark.parametrize("how", ["run", "stream"])
def test_a_provider_failure_is_raised_with_its_cause(how):
    cause = OSError("down")
    started = getattr(WorkflowAgent(ONE, model=Model(cause)), how)()
    with pytest.raises(errors.ModelProviderError) as raised:
        asyncio.run(started if how == "run" else collect(started))
    assert raised.value.__cause__ is cause


def test_an_adapter_can_ask_for_a_retry():
    model = Model(errors.ModelOutputValidationError("unreadable"), '{"n":1}')
    assert asyncio.run(WorkflowAgent(ONE, model=model).run()) == {"n": 1}


def test_options_of_a_run_win_over_the_agents_for_that_run_only():
    model = Model('{"n":1}', '{"n":1}')
    agent = WorkflowAgent(ONE, model=model, temperature=1, max_tokens=5)
    asyncio.run(agent.run(temperature=0))
    asyncio.run(agent.run())
    assert [(r.generation.temperature, r.generation.max_tokens) for r in model.requests] == [
        (0, 5),
        (1, 5),
    ]
    with pytest.raises(errors.InputError, match="did you mean 'max_steps'"):
        WorkflowAgent(ONE, max_step=1)


def test_a_validator_objects_inside_the_retry_loop():
    async def even(output, context):
        return ["n must be even"] if output["n"] % 2 else []

    model = Model('{"n":1}', '{"n":2}')
    assert asyncio.run(WorkflowAgent(ONE, model=model, validators={"A": even}).run()) == {"n": 2}
    assert "n must be even" in model.requests[1].messages[-1]["content"]


def test_a_validator_that_raises_ends_the_run_with_run_failed():
    agent = WorkflowAgent(ONE, model=Model('{"n":1}'), validators={"A": lambda *_: 1 / 0})
    events = []

    async def read():
        async for event in agent.stream():
            events.append(event)

    with pytest.raises(ZeroDivisionError):
        asyncio.run(read())
    assert events[-1]["error"] == "ZeroDivisionError"


@pytest.mark.parametrize(
    "setting",
    [{"validators": {"Typo": print}}, {"model": ModelRouter(Model(), {"Typo": Model()})}],
)
def test_a_setting_for_an_unknown_stage_is_refused(setting):
    with pytest.raises(errors.WorkflowValidationError, match="Typo"):
        WorkflowAgent(ONE, **setting)


def test_a_router_picks_the_adapter_of_each_stage():
    router = ModelRouter(Model('{"n":1}'), {"B": Model('{"ok":false}')})
    assert asyncio.run(gated(router, []).run())["ok"] is False


def test_python_values_cross_as_json_and_a_ui_host_gives_the_user_tools():
    @dataclass
    class File:
        text: str

    class Host:
        async def confirm(self, message):
            return True

    workflow = compile_source(
        "workflow R { input { p: path } policy { before fs.read(path) requires user.confirm }"
        " stage A { exec: fs.read(path: p) output: { text: string } } }"
    )
    agent = WorkflowAgent(
        workflow, tools=[Tool("read", "fs.read", lambda path: File(path))], ui=Host()
    )
    assert asyncio.run(agent.run({"p": Path("a/b")})) == {"text": "a/b"}
    with pytest.raises(errors.DataUnavailableError):
        asyncio.run(agent.run({"p": object()}))


def test_what_a_consumer_changes_in_an_event_does_not_reach_the_tool():
    calls = []

    async def meddle():
        async for event in gated(gated_model(), calls).stream():
            if "args" in event:
                event["args"]["url"] = "other:a"

    asyncio.run(meddle())
    assert calls == ["mock:a"]


def test_deltas_arrive_while_the_model_speaks_and_leaving_stops_it():
    model = Streaming(['{"n"', ":", "1}"])

    async def leave():
        async with aclosing(WorkflowAgent(ONE, model=model).stream()) as events:
            async for event in events:
                if event["kind"] == "model_delta":
                    break

    asyncio.run(leave())
    assert (model.pieces, model.closed) == (1, 1)


@pytest.mark.parametrize("how", ["run", "stream"])
def test_the_guard_stops_a_looping_model_and_asks_again(how):
    model = Streaming(["and again "] * 100_000, ['{"n":1}'])
    started = getattr(WorkflowAgent(ONE, model=model), how)()
    result = asyncio.run(started if how == "run" else collect(started))
    assert (result if how == "run" else result[-1]["output"]) == {"n": 1}
    assert model.pieces < 1000
    assert model.closed == 2


@pytest.mark.parametrize("stop", ["leave", "cancel"])
def test_no_tool_starts_once_the_consumer_stops(stop):
    calls = []

    async def consume():
        async for event in gated(gated_model(), calls).stream():
            if event["kind"] == "tool_call_started" and event["tool"] == "fetch":
                if stop == "leave":
                    break
                asyncio.current_task().cancel()
        await asyncio.sleep(0)

    with suppress(asyncio.CancelledError):
        asyncio.run(consume())
    assert calls == []


@pytest.mark.parametrize("how", ["run", "stream"])
@pytest.mark.parametrize("reply", [Reply(calls=[FETCH]), '{"n":1}'])
def test_a_cancellation_holds_although_the_adapter_swallows_it(how, reply):
    calls = []

    async def stubborn():
        asyncio.current_task().cancel()
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(60)
        return reply

    model = Model(stubborn, '{"ok":true}')
    started = getattr(gated(model, calls), how)()
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(started if how == "run" else collect(started))
    assert (calls, len(model.requests)) == ([], 1)


def test_concurrent_runs_do_not_share_state():
    workflow = compile_source(
        'workflow E { input { n: number } stage A { prompt: "a" output: { n: number } }'
        ' stage B { prompt: "b" input: A.n output: { n: number } } }'
    )

    class Echo:
        async def complete(self, request):
            await asyncio.sleep(0)
            return '{"n":' + request.messages[1]["content"].rsplit(":", 1)[1]

    async def both():
        agent = WorkflowAgent(workflow, model=Echo())
        return await asyncio.gather(agent.run({"n": 1}), agent.run({"n": 2}))

    assert asyncio.run(both()) == [{"n": 1}, {"n": 2}]


def test_an_output_with_no_value_reaches_a_json_parameter_as_null():
    workflow = compile_source(
        'workflow W { stage A { prompt: "a" output: { v: json? } }'
        ' stage B { input: A.v? exec: browser.storage.write(key: "k", value: A.v) } }'
    )
    calls = []
    tools = [Tool("write", "browser.storage.write", lambda **args: calls.append(args))]
    asyncio.run(WorkflowAgent(workflow, model=Model("{}"), tools=tools).run())
    assert calls == [{"key": "k", "value": None}]


def test_a_cancellation_at_the_very_first_event_starts_no_model_call():
    model = Model('{"n":1}')

    async def consume():
        async for event in WorkflowAgent(ONE, model=model).stream():
            if event["kind"] == "run_started":
                asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(consume())
    assert model.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply("{}", finish="tool_calls"), "finish is one of"), (Reply(calls=[{}]), "a ToolCall")],
)
def test_a_reply_that_an_adapter_built_wrongly_is_a_provider_failure(reply, cause):
    with pytest.raises(errors.ModelProviderError, match=cause):
        asyncio.run(WorkflowAgent(ONE, model=Model(reply)).run())


@pytest.mark.parametrize(
    "option",
    [
        {"max_steps": None},
        {"max_model_retries": "3"},
        {"max_tool_rounds": -1},
        {"constrained_decoding": None},
    ],
)
def test_a_limit_of_the_wrong_type_is_refused_before_the_run(option):
    with pytest.raises(errors.InputError, match=next(iter(option))):
        WorkflowAgent(ONE, **option)
