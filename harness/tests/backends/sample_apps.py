"""Small apps on the standard library alone, so that they also run where nothing is installed."""

import asyncio
import importlib.util
import inspect
import json
import os
import threading
import time
import typing
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from tracemark_app import Unsupported, declare

URL_AT_IMPORT = os.environ.get("OPENAI_BASE_URL")


def ask(url, messages, **more):
    body = json.dumps({"model": "m", "messages": messages, **more}).encode()
    request = urllib.request.Request(f"{url}/chat/completions", body)
    with urllib.request.urlopen(request) as response:
        return json.load(response)["choices"][0]["message"]


def converse(url, prompt, tools):
    def answer(call):
        try:
            result = tools[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
        except Exception as error:
            result = repr(error)
        return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}

    messages = [{"role": "user", "content": prompt}]
    while (reply := ask(url, messages)).get("tool_calls"):
        with ThreadPoolExecutor() as pool:
            messages += [reply, *pool.map(answer, reply["tool_calls"])]
    return reply["content"]


def loop(app):
    print("What an app prints is no part of the protocol.")
    return converse(app.url, app.prompt, app.tools)


def client_made_at_import(app):
    return converse(URL_AT_IMPORT, app.prompt, app.tools)


def with_real_tools(app):
    def halve(number, ctx=None):
        return number / 2

    def invert(number):
        return 1 / number

    watched = {"halve": app.watch(halve, omit=["ctx"]), "invert": app.watch(invert)}
    return converse(app.url, app.prompt, app.tools | watched)


@declare("loops", "structured-output", "step-limit", modes=["one", "two"], version="7")
def describes(app):
    tool = app.async_tools["pay"]
    return {
        "mode": app.mode,
        "steps": app.max_steps,
        "tool": [tool.__name__, tool.__doc__, str(inspect.signature(tool))],
        "hints": {name: str(hint) for name, hint in typing.get_type_hints(tool).items()},
        "is_async": [inspect.iscoroutinefunction(f) for f in (tool, app.tools["pay"])],
        "required": [app.schemas["pay"]["required"], app.output_schema["required"]],
        "built": app.output_type(total=1),
        "key": os.environ["OPENAI_API_KEY"],
        "sees_tracemark": importlib.util.find_spec("tracemark") is not None,
    }


@declare("loops", "structured-output")
def takes_output_by_tool(app):
    tool = {"type": "function", "function": {"name": "Answer", "parameters": app.output_schema}}
    reply = ask(app.url, [{"role": "user", "content": app.prompt}], tools=[tool])
    return json.loads(reply["tool_calls"][0]["function"]["arguments"])


@declare("loops", "structured-output")
def wraps_its_output(app):
    schema = {"type": "object", "properties": {"response": app.output_schema}}
    form = {"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}
    reply = ask(app.url, [{"role": "user", "content": app.prompt}], response_format=form)
    return json.loads(reply["content"])["response"]


@declare("workflows")
async def workflow(app):
    text = await asyncio.to_thread(converse, app.url, "Count the sheep.", app.tools)
    return json.loads(text)


def moody(app):
    if app.prompt == "hang":
        time.sleep(600)
    if app.prompt == "crash":
        os._exit(3)
    if app.prompt == "exit":
        raise SystemExit(0)
    if app.prompt == "decline":
        raise Unsupported("not today")
    return loop(app)


@declare("loops", "aprovals")
def misspelt(app): ...


def takes_nothing(): ...


@declare("loops", "approvals", "structured-output")
async def converts_its_tools(app):
    """Answers with the number of conversions so far, and what its tool says."""
    ((function, is_gated),) = app.tools_as(_convert, is_gated=True)
    assert not is_gated or app.approve("look", '{"path": "/a"}')
    return app.output_model(conversions=len(_conversions), said=await function(path="/a"))


_conversions = []


def _convert(function, is_gated=False):
    _conversions.append(function)
    return function, is_gated


def leaves_a_thread(app):
    threading.Timer(0.001, app.tools["look"]).start()
    return "Done."


async def watches_an_object(app):
    class Look:
        async def __call__(self):
            return "seen"

    await app.watch(Look(), "look")()
    return "Done."
