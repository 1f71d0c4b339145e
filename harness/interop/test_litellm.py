"""LiteLLM on the scripted provider, which it finds by the fixture's variables."""

import json
import os

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
TOOLS = [{"type": "function", "function": {"name": "read", "parameters": {"type": "object"}}}]
CALLS = [{"tool": "read", "args": {"path": path}} for path in ("/a", "/b")]
HI = [{"role": "user", "content": "Hi."}]
# For a model that it does not know, LiteLLM only pretends to stream Responses.
each_api = pytest.mark.parametrize(
    ("name", "api"),
    [("openai/m", "chat"), ("openai/responses/gpt-4.1", "responses"), ("anthropic/m", "messages")],
)


@pytest.fixture(scope="module")
def ask():
    # It would fetch these lists from its own repository.
    for name in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS"):
        os.environ[f"LITELLM_LOCAL_{name}"] = "True"
    import litellm

    def ask(name, messages, stream=False, **more):
        reply = litellm.completion(name, messages, stream=stream, max_retries=0, **more)
        return (litellm.stream_chunk_builder(list(reply)) if stream else reply).choices[0]

    return ask


@each_api
@pytest.mark.parametrize("stream", [False, True])
def test_a_loop_with_parallel_calls(scripted_model, ask, name, api, stream):
    model = scripted_model([{"calls": CALLS, "fragments": {"size": 3}}, {"stream": ["Do", "ne."]}])
    message = ask(name, HI, stream, tools=TOOLS).message
    calls = message.tool_calls
    assert [json.loads(call.function.arguments) for call in calls] == [c["args"] for c in CALLS]
    results = [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in calls]
    assert ask(name, [*HI, message, *results], stream, tools=TOOLS).message.content == "Done."
    assert [(request.api, request.streamed) for request in model.requests] == [(api, stream)] * 2


@each_api
def test_a_cut_reply_and_a_rate_limit(scripted_model, ask, name, api):
    scripted_model([{"text": "Do", "finish": "length"}, {"status": 429, "retry_after": 0}])
    assert ask(name, HI).finish_reason == "length"
    with pytest.raises(Exception, match="RateLimitError"):
        ask(name, HI)


@each_api
def test_a_structured_output(scripted_model, ask, name, api):
    scripted_model([{"output": {"n": 1}}])
    schema = {"type": "object", "properties": {"n": {"type": "number"}}}
    form = {"type": "json_schema", "json_schema": {"name": "count", "schema": schema}}
    assert json.loads(ask(name, HI, response_format=form).message.content) == {"n": 1}
