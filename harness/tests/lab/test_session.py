"""`WebLLMSession` on the real engine, beyond the cases in browser-lab/conformance."""

import asyncio
import shutil
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from tracemark.dsl import load_workflow
from tracemark.errors import InputError, ModelProviderError
from tracemark.lab.builder import STEERING_MODEL_ID, ensure_steering_model
from tracemark.lab.devices import HARDWARE_DEFAULTS, SOFTWARE_DEFAULT
from tracemark.lab.load_failures import ModelLoadError
from tracemark.lab.page import BrowserGoneError, LabPage, PageFunction
from tracemark.lab.session import WebLLMSession
from tracemark.protocol.exchange import Generation, Reply
from tracemark.runtime.workflow_agent import WorkflowAgent

NOTES = """
workflow Notes {
  stage Save { prompt: "Save a note." requires: browser.storage.write output: { key: string } }
  stage Recall { input: Save.key exec: browser.storage.read(key: Save.key) output: { value: json } }
}
"""
WRITE = '{"kind":"tool_call","tool":"storage_write","args":{"key":"k","value":[1]}}'


@pytest.fixture(scope="module")
def lab():
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        session = runner.run(stack.enter_async_context(WebLLMSession(STEERING_MODEL_ID)))
        yield SimpleNamespace(run=runner.run, session=session)
        runner.run(stack.aclose())


@pytest.fixture
def session(lab):
    lab.run(lab.session.load(STEERING_MODEL_ID))
    return lab.session


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ensure_steering_model(), tmp_path / "a model")


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.nemo").write_text(NOTES)
    return load_workflow(tmp_path / "notes.nemo")


def request(*messages, **generation):
    return SimpleNamespace(
        stage="A",
        messages=[{"role": role, "content": text} for role, text in messages or [("user", "Hi")]],
        tools=[],
        output_schema=None,
        generation=Generation(**generation),
        protocol="native",
    )


def test_a_workflow_runs_on_the_model_and_the_tools(lab, session, notes):
    session.steer(WRITE, '{"kind":"final","output":{"key":"k"}}')
    agent = WorkflowAgent(notes, model=session, tools=session.tools(), protocol="envelope")
    assert lab.run(agent.run()) == {"value": [1]}


def test_native_calls_are_refused_with_the_remedy(lab, session, notes):
    with pytest.raises(ModelProviderError, match="set the option protocol to 'envelope'"):
        lab.run(WorkflowAgent(notes, model=session, tools=session.tools()).run())


def test_each_way_to_finish_is_told(lab, session):
    session.steer("123456", "123456", " the workflow response" * 200)
    assert lab.run(session.complete(request())) == Reply("123456", finish="stop")
    assert lab.run(session.complete(request(max_tokens=4))) == Reply("1234", finish="length")
    assert lab.run(session.complete(request())).finish == "interrupt"


def test_a_reply_keeps_an_end_that_the_stream_holds_back(lab, session):
    session.steer("bad \ufffd")
    assert lab.run(session.complete(request())).text == "bad \ufffd"


def test_concurrent_requests_take_turns(lab, session):
    async def both():
        return await asyncio.gather(session.complete(request()), session.complete(request()))

    session.steer("the first answer", "another one")
    assert [reply.text for reply in lab.run(both())] == ["the first answer", "another one"]


def prompt_tokens(lab, session, *messages):
    session.steer("1")
    lab.run(session.complete(request(*messages)))
    return session.last_usage.prompt_tokens


def test_a_follow_up_is_read_whole_and_not_from_the_last_request(lab, session):
    first = prompt_tokens(lab, session, ("user", "#" * 100))
    second = prompt_tokens(lab, session, ("user", "#" * 100), ("assistant", "1"), ("user", "#"))
    assert second > first > 100


@pytest.mark.parametrize("role", ["system", "user"])
def test_dollar_signs_reach_the_model_as_written(lab, session, role):
    def count(text):
        return prompt_tokens(lab, session, (role, text), *[("user", "#")] * (role == "system"))

    assert count("$$$$ $& $'") == count("#### ## ##")


def test_a_refused_request_is_a_provider_error_and_the_next_works(lab, session):
    with pytest.raises(ModelProviderError, match="ContextWindowSizeExceededError"):
        lab.run(session.complete(request(("user", "#" * 40_000))))
    with pytest.raises(ModelProviderError, match="frequency_penalty"):
        lab.run(session.complete(request(frequency_penalty=9)))
    session.steer("fine")
    assert lab.run(session.complete(request())).text == "fine"


def test_an_unknown_id_gets_a_suggestion(lab, session):
    with pytest.raises(InputError, match=r"did you mean 'Qwen2\.5-0\.5B-Instruct-q4f16_1-MLC'"):
        lab.run(session.load("Qwen2.5-0.5B-Instruct-q4f16_1-ML"))
    assert session.model == STEERING_MODEL_ID


def test_a_published_model_is_not_fetched_offline(lab, session):
    with pytest.raises(InputError, match="needs a download, and the browser is offline"):
        lab.run(session.load(HARDWARE_DEFAULTS[1]))


def test_on_a_software_adapter_only_our_own_model_is_recommended(lab, session):
    fits = lab.run(session.fits())
    assert [fit.model for fit in fits if fit.category == "recommended"] == [SOFTWARE_DEFAULT]
    assert not [fit for fit in fits if fit.model.endswith("-MLC") and fit.category == "likely_ok"]


@pytest.mark.parametrize(
    ("kernel", "right", "wrong", "message"),
    [
        # Only a prompt past one chunk meets this kernel, so short replies would stay right.
        ("merge_attention", "theirs[0i] = exp2(", "theirs[0i] = exp (", "read in two parts"),
        ("attend_decode", "exp2(", "exp (", "with its last token decoded"),
    ],
)
def test_a_model_with_a_wrong_kernel_is_refused(
    lab, session, folder, kernel, right, wrong, message
):
    library = (folder / "lib.wasm").read_bytes()
    start = library.index(f"fn {kernel}_kernel(".encode())
    end = library.index(b"\n}\n\n", start)
    shader = library[start:end].replace(right.encode(), wrong.encode())
    assert shader != library[start:end]
    (folder / "lib.wasm").write_bytes(library[:start] + shader + library[end:])
    with pytest.raises(ModelLoadError, match=message):
        lab.run(session.load(folder))
    assert (session.model, session.last_failure.phase) == (None, "self_check")
    with pytest.raises(ModelProviderError, match="no model is loaded"):
        lab.run(session.complete(request()))


def test_a_shared_library_goes_only_with_the_last_model_that_uses_it(lab, session):
    server, built = session.page.server, ensure_steering_model()
    urls = {name: server.mount(f"/{name}/resolve/main/", built) for name in "ab"}
    library = f"{urls['a']}lib.wasm"
    records = [{"model_id": name, "model": url, "model_lib": library} for name, url in urls.items()]
    lab.run(session.delete(STEERING_MODEL_ID))
    shared = WebLLMSession(load=False, page=session.page, records=records)

    def left():
        return {
            url for url in lab.run(session.page.get(PageFunction("cachedUrls"))) if "/a/" in url
        }

    for name in urls:
        lab.run(shared.load(name))
    lab.run(shared.delete("a"))
    assert (left(), lab.run(shared.cached())) == ({library}, ["b"])
    lab.run(shared.delete("b"))
    assert left() == set()


def test_a_folder_of_artifacts_loads_and_answers_by_itself(lab, session, folder):
    (folder / "lib.wasm").rename(folder / "my model-webgpu.wasm")
    lab.run(session.load(folder))
    reply = lab.run(session.complete(request(max_tokens=3, temperature=0)))
    assert (session.model, reply.finish) == (str(folder), "length")
    with pytest.raises(InputError, match="can be steered"):
        session.steer("x")


def test_a_folder_without_a_library_is_refused(lab, session, folder):
    (folder / "lib.wasm").unlink()
    with pytest.raises(InputError, match=r"needs one \.wasm library, and this has 0"):
        lab.run(session.load(folder))


@pytest.mark.parametrize("name", ["params_shard_0.bin", "tokenizer.json", "tensor-cache.json"])
def test_a_corrupt_file_is_named_and_a_mended_folder_loads(lab, session, folder, name):
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(whole[:100])
    with pytest.raises(ModelLoadError) as raised:
        lab.run(session.load(folder))
    assert raised.value.failure.corrupt_cache
    assert raised.value.failure.url.endswith(f"/{name}")
    (folder / name).write_bytes(whole)
    lab.run(session.load())
    assert (session.model, session.last_failure) == (str(folder), None)


def test_shaders_that_the_device_cannot_compile_are_the_devices_failure(lab, session, folder):
    library, rule = folder / "lib.wasm", b"//" + b"-" * 40
    library.write_bytes(library.read_bytes().replace(rule, b"enable f12;".ljust(len(rule))))
    with pytest.raises(ModelLoadError, match="lab doctor") as raised:
        lab.run(session.load(folder))
    assert raised.value.failure.phase == "webgpu_init"


def test_a_module_that_cannot_be_imported_is_named(lab, session):
    page = LabPage(session.page.server, session.page.browser, "absent")
    with pytest.raises(BrowserGoneError, match=r"the lab's page failed: .*absent\.js"):
        lab.run(page.start())


def test_a_dropped_connection_names_its_url(lab, session):
    url = lab.run(session.catalog())[STEERING_MODEL_ID]["model_lib"]
    session.page.server.fail(url.removeprefix(session.page.server.origin), "drop", times=1)
    with pytest.raises(ModelLoadError):
        lab.run(session.load(clean_cache=True))
    assert (session.last_failure.phase, session.last_failure.url) == ("network", url)


def test_a_worker_that_cannot_start_fails_the_load_and_is_replaced(lab, session):
    session.page.server.fail("/lab/session/worker.js", "not-found", times=1)
    with pytest.raises(ModelLoadError, match="the worker failed"):
        lab.run(session.load(fresh_worker=True))
    lab.run(session.load())
    assert session.model == STEERING_MODEL_ID


def test_a_cancelled_load_leaves_nothing_loaded(lab, session):
    async def cancel_at_first_progress():
        other = WebLLMSession(page=session.page, on_progress=lambda _: loading.cancel())
        loading = asyncio.create_task(other.load(STEERING_MODEL_ID))
        await asyncio.wait([loading])
        return loading.cancelled(), other.model

    lab.run(session.delete(STEERING_MODEL_ID))
    assert lab.run(cancel_at_first_progress()) == (True, None)


def test_a_closed_browser_is_an_error_and_no_hang():
    async def ask_after_closing():
        async with WebLLMSession(STEERING_MODEL_ID) as session:
            await session.page.browser.page.close()
            await session.complete(request())

    with pytest.raises(BrowserGoneError):
        asyncio.run(ask_after_closing())
