"""The `scripted_model` fixture."""

import asyncio
import os
import subprocess
import sys

import anthropic
import openai
import pytest
from provider_support import HI, playing

from tracemark import InputError
from tracemark.plugin import model_fixture

ASK = """
import json, os, urllib.request
def ask(**more):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Hi."}]} | more)
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    try:
        reply = urllib.request.urlopen(url, body.encode())
    except OSError:
        return None
    with reply:
        return json.load(reply)["choices"][0]["message"]["content"]
"""


def test_the_sdks_find_it_by_their_variables(scripted_model):
    # This one is made before its script is.
    early = openai.OpenAI()
    model = scripted_model([{"text": "One."}, {"text": "Two."}, {"text": "Three."}])

    async def ask():
        async with openai.AsyncOpenAI() as sdk:
            return (await sdk.responses.create(model="m", input="Hi.")).output_text

    assert (
        early.chat.completions.create(model="m", messages=HI).choices[0].message.content == "One."
    )
    assert asyncio.run(ask()) == "Two."
    message = anthropic.Anthropic().messages.create(model="m", max_tokens=1, messages=HI)
    assert message.content[0].text == "Three."
    assert [request.messages for request in model.requests] == [HI] * 3


def test_a_subprocess_finds_it_past_a_proxy(scripted_model, monkeypatch):
    model = scripted_model([{"text": "Hello."}])
    # Our own server, which would answer a proxied request with 404.
    monkeypatch.setenv("http_proxy", model.url)
    assert subprocess.check_output([sys.executable, "-c", ASK + "print(ask())"]) == b"Hello.\n"


def test_each_call_and_each_stage_has_its_own_replies(scripted_model):
    first = scripted_model([{"text": "first"}])
    second = scripted_model({"A": [{"text": "a"}], "B": [{"output": {"b": (1,)}}]})

    def ask(model, text):
        return openai.OpenAI(base_url=model.url).responses.create(model="m", input=text).output_text

    assert os.environ["OPENAI_BASE_URL"] == second.url
    heard = ask(second, "Workflow: W\nStage: B\n"), ask(second, "Stage: A"), ask(first, "Stage: A")
    assert heard == ('{"b":[1]}', "a", "first")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([{"text": "a"}, {"txet": "a"}], "reply 2: unknown key 'txet'\n.*did you mean 'text'"),
        ({"A": [{"output": {1}}]}, "A, reply 1: a set is not a JSON value"),
        ({"text": "Hello."}, "takes a list of replies"),
        (["Hello."], "takes a list of replies"),
        ([{"text": "", "times": 100_000}] * 3, "limit"),
    ],
)
def test_a_bad_script_names_its_fault(scripted_model, script, cause):
    with pytest.raises(InputError, match=cause):
        scripted_model(script)


def test_a_swallowed_fault_fails_its_own_test(pytester, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "real")
    pytester.makepyfile(
        ASK
        + """
import pytest
def test_ran_out(scripted_model):
    scripted_model([])
    ask()
def test_no_script(scripted_model):
    ask()
def test_unused(scripted_model):
    scripted_model([{"text": "a"}])
def test_refused(scripted_model):
    scripted_model([{"text": "a", "optional": True}])
    ask(messages=[])
def test_own_failure(scripted_model):
    scripted_model([{"text": "a"}])
    assert ask(model=None) == "a"
def test_skips(scripted_model):
    scripted_model([{"text": "a"}])
    pytest.skip()
@pytest.fixture
def late(scripted_model):
    yield
    ask()
def test_late(late):
    assert os.environ["OPENAI_API_KEY"] != "real"
def test_the_variables_are_back():
    assert os.environ["OPENAI_API_KEY"] == "real" and "OPENAI_BASE_URL" not in os.environ
"""
    )
    result = pytester.runpytest("-p", "no:cacheprovider")
    result.assert_outcomes(failed=5, skipped=1, passed=2, errors=1)
    result.stdout.fnmatch_lines(
        [
            "*ERROR at teardown of test_late*",
            "*_ test_ran_out _*",
            "scripted_model: the script ran out*",
            "*_ test_unused _*",
            "scripted_model: the script is not used up*",
            "scripted_model: a real provider refuses the request: an array is empty",
            "*_ test_own_failure _*",
            "E *scripted_model: a real provider refuses*",
        ]
    )


def test_a_fixture_that_the_test_asks_for_as_it_runs_is_judged(pytester):
    pytester.makepyfile(
        'def test_it(request): request.getfixturevalue("scripted_model")([{"text": "a"}])'
    )
    result = pytester.runpytest("-p", "no:cacheprovider")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*the script is not used up*", "  no request came; a client*"])


def test_a_client_built_before_the_fixture_reaches_no_real_provider(pytester, monkeypatch):
    # Our own server, under another name, stands for the real one.
    monkeypatch.setattr(model_fixture, "_REAL_HOSTS", ("localhost",))
    monkeypatch.setenv("no_proxy", "*")
    with playing({"text": "real", "times": 2}) as real:
        pytester.makepyfile(f"""
            import asyncio, contextlib, openai, pytest
            url = {real.url.replace("127.0.0.1", "localhost")!r}
            settings = dict(base_url=url, api_key="x", max_retries=0)
            whole, awaited = openai.OpenAI(**settings), openai.AsyncOpenAI(**settings)
            @pytest.mark.parametrize("client", [whole, awaited])
            def test_swallowed(scripted_model, client):
                with contextlib.suppress(openai.APIConnectionError):
                    asyncio.run(client.responses.create(model="m", input="Hi."))
            def test_without_the_fixture():
                with whole:
                    whole.responses.create(model="m", input="Hi.")
        """)
        result = pytester.runpytest("-p", "no:cacheprovider")
    result.assert_outcomes(failed=2, passed=1)
    result.stdout.fnmatch_lines(["scripted_model: a request to localhost was stopped"] * 2)
    assert len(real.requests) == 1


def test_async_tests_keep_their_scripts_under_xdist(pytester):
    pytester.makepyfile(
        ASK
        + """
import asyncio, pytest
@pytest.fixture
def anyio_backend():
    return "asyncio"
@pytest.mark.anyio
@pytest.mark.parametrize("n", range(8))
async def test_it(scripted_model, n):
    scripted_model([{"text": str(n), "times": 3 + (n == 0)}])
    assert await asyncio.gather(*(asyncio.to_thread(ask) for _ in range(3))) == [str(n)] * 3
"""
    )
    pytester.runpytest_subprocess("-n", "2").assert_outcomes(passed=7, failed=1)
