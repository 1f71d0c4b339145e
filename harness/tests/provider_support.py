"""The official SDKs, asked in each API and mode, and what they hear in one form."""

import json
import signal
import sys
from contextlib import contextmanager
from functools import cache
from subprocess import PIPE, Popen
from typing import NamedTuple

import anthropic
import openai
import pytest

from tracemark.provider import shared_provider
from tracemark.suite.replies import ScriptedReply
from tracemark.suite.script import Script

APIS = ["chat", "responses", "messages"]
each_api = pytest.mark.parametrize("api", APIS)
each_mode = pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
HI = [{"role": "user", "content": "Hi."}]
REMOVE = {
    "type": "object",
    "properties": {"path": {"type": "string"}, "dry_run": {"type": "boolean"}},
    "required": ["path"],
}


@contextmanager
def playing(*replies, **hooks):
    """An endpoint whose `harness` is the player of `replies`."""
    script = Script().with_replies({"": [ScriptedReply.model_validate(r) for r in replies]})
    with shared_provider().open(script.player(), stage_of=lambda _: "", **hooks) as endpoint:
        yield endpoint


@cache
def _clients():
    # These make the SDKs check every body and event against their own types.
    options = {"api_key": "x", "base_url": "http://127.0.0.1", "_strict_response_validation": True}
    return openai.OpenAI(**options), anthropic.Anthropic(**options)


def client(api, url, **options):
    return _clients()[api == "messages"].copy(**{"base_url": url, "max_retries": 0} | options)


class Heard(NamedTuple):
    text: str
    calls: list
    finish: str | None
    # The assistant's turn, as the API takes it back.
    echo: list


def ask(api, sdk, streamed, messages=HI, tools=None, **more):
    """`tools` maps names to schemas."""
    return _ASK[api](sdk, streamed, messages, (tools or {}).items(), more)


def _ask_chat(sdk, streamed, messages, tools, more):
    functions = [{"type": "function", "function": {"name": n, "parameters": s}} for n, s in tools]
    given = {"model": "m", "messages": messages, "tools": functions or openai.omit, **more}
    if streamed:
        with sdk.chat.completions.stream(**given) as stream:
            choice = stream.until_done().current_completion_snapshot.choices[0]
    else:
        choice = sdk.chat.completions.create(**given).choices[0]
    message = choice.message
    calls = [(c.id, c.function.name, c.function.arguments) for c in message.tool_calls or ()]
    text = message.content or message.refusal or ""
    return Heard(text, calls, choice.finish_reason, [message.to_dict()])


def _ask_responses(sdk, streamed, messages, tools, more):
    functions = [
        {"type": "function", "name": n, "parameters": s, "strict": False} for n, s in tools
    ]
    given = {"model": "m", "input": messages, "tools": functions, **more}
    if streamed:
        with sdk.responses.stream(**given) as stream:
            events = list(stream)
        pieces = "".join(
            e.delta for e in events if e.type.endswith(("output_text.delta", "refusal.delta"))
        )
        if not hasattr(events[-1], "response"):
            return Heard(
                pieces, [], events[-1].type.replace("response.output_text.delta", "") or None, []
            )
        response = events[-1].response
    else:
        response = sdk.responses.create(**given)
    items = response.output
    parts = [part for item in items if item.type == "message" for part in item.content]
    text = "".join(part.text if part.type == "output_text" else part.refusal for part in parts)
    assert not streamed or pieces == text
    calls = [(i.call_id, i.name, i.arguments) for i in items if i.type == "function_call"]
    finish = response.incomplete_details.reason if response.incomplete_details else response.status
    return Heard(text, calls, finish, [item.to_dict(warnings=False) for item in items])


def _ask_messages(sdk, streamed, messages, tools, more):
    functions = [{"name": name, "input_schema": schema} for name, schema in tools]
    given = {"model": "m", "max_tokens": 9, "messages": messages, "tools": functions, **more}
    if streamed:
        with sdk.messages.stream(**given) as stream:
            message = stream.get_final_message()
    else:
        message = sdk.messages.create(**given)
    blocks = message.content
    text = "".join(block.text for block in blocks if block.type == "text")
    uses = [block for block in blocks if block.type == "tool_use"]
    calls = [(use.id, use.name, json.dumps(use.input, separators=(",", ":"))) for use in uses]
    return Heard(text, calls, message.stop_reason, [{"role": "assistant", "content": blocks}])


_ASK = {"chat": _ask_chat, "responses": _ask_responses, "messages": _ask_messages}


def results(api, answers):
    """The messages that answer calls. `answers` has an id and a result for each."""
    if api == "chat":
        return [{"role": "tool", "tool_call_id": i, "content": text} for i, text in answers]
    if api == "responses":
        return [{"type": "function_call_output", "call_id": i, "output": t} for i, t in answers]
    blocks = [{"type": "tool_result", "tool_use_id": i, "content": text} for i, text in answers]
    return [{"role": "user", "content": blocks}]


def run_loop(api, sdk, streamed, prompt, tools, call):
    """A plain agent loop, which sends each reply's results back in reverse."""
    messages = [{"role": "user", "content": prompt}]
    while (heard := ask(api, sdk, streamed, messages, tools)).calls:
        answers = [(i, call(name, arguments)) for i, name, arguments in heard.calls]
        messages += heard.echo + results(api, answers[::-1])
    return heard.text


@contextmanager
def serving(*arguments, cwd, stop=signal.SIGINT):
    """A `tracemark` command that serves, with its `url`. Once it is stopped, it has `out`."""
    line = [sys.executable, "-m", "tracemark", *arguments]
    with Popen(line, cwd=cwd, stdout=PIPE, stderr=PIPE, text=True) as server:
        try:
            server.url = server.stdout.readline().strip()
            yield server
        finally:
            server.send_signal(stop)
            server.out, errors = server.communicate(timeout=60)
    assert "Traceback" not in errors, errors
