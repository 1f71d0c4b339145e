"""The `webllm` backend: replies come from the real engine, or the case does not pass."""

from contextlib import closing

import pytest
from support import gated_case

import tracemark
from tracemark.backends.browser import steering
from tracemark.backends.browser.steering import Tally
from tracemark.backends.registry import open_backend
from tracemark.errors import SetupError
from tracemark.judge.diff import diff_traces
from tracemark.lab import browser
from tracemark.lab.builder import steering_tokens, toolchain

COUNT = 'workflow W { stage A { prompt: "a" output: { n: number } } }'
AGENT = {
    "name": "agent",
    "agent": {"agentic": {"go": {}}},
    "model": {"go": ["let a = 1", "return_result(a + 1)"]},
    "expect": {"output": 2},
}


def counting(*replies, **changes):
    raw = {"name": "count", "workflow": COUNT, "model": {"A": list(replies)}}
    return tracemark.parse_case(raw | {"expect": {"output": {"n": 1}}} | changes)


@pytest.fixture(scope="module")
def opened():
    with closing(open_backend("webllm")) as backend:
        yield backend


@pytest.fixture
def backend(opened):
    """Each test must leave the same engine able to answer."""
    opened.start()
    page, opened.tally = opened.link.page, Tally()
    yield opened
    assert tracemark.run_case(counting({"output": {"n": 1}}), opened).verdict == "pass"
    assert opened.link.page is page


def test_the_version_names_webllm_and_the_adapter(backend):
    version = backend.start().version
    assert "WebLLM 0." in version
    assert version.endswith(("(software)", "(hardware)"))


def test_a_workflow_has_the_references_trace(backend):
    result = tracemark.run_case(gated_case(), backend)
    assert result.verdict == "pass"
    assert diff_traces(tracemark.run_case(gated_case()).events, result.events) is None
    # Three replies of a stage with tools, one that does not fit its schema, and one that does.
    assert backend.tally == Tally(cases=1, replies=5, constrained=1)


def test_an_agents_cells_go_through_the_engine(backend):
    assert tracemark.run_case(tracemark.parse_case(AGENT), backend).verdict == "pass"
    assert backend.tally == Tally(cases=1, replies=2, constrained=0)


def test_a_stream_arrives_in_its_pieces_though_a_character_takes_four_tokens(backend):
    pieces = ["<think>", "😀", "é</think>{", '"n":1}']
    result = tracemark.run_case(counting({"stream": pieces}), backend)
    assert result.verdict == "pass"
    assert [event["text"] for event in result.events if event["kind"] == "model_delta"] == pieces


def test_a_cut_reply_ends_at_its_last_token_whatever_the_cases_limit(backend):
    cut = {"text": "a reply of over six tokens, cut off", "finish": "length"}
    case = counting(cut, {"output": {"n": 1}}, options={"max_tokens": 6})
    assert tracemark.run_case(case, backend).verdict == "pass"


def test_a_cancellation_interrupts_the_engine(backend):
    stream = {"stream": ['{"n":1', "2", "3}"]}
    case = counting(stream, cancel={"after": "stage_started"}, expect={"cancelled": True})
    events = tracemark.run_case(case, backend).events
    assert [event["text"] for event in events if event["kind"] == "model_delta"] == ['{"n":1']


def test_the_repetition_guard_stops_a_stream_long_before_its_token_limit(backend):
    loop = {"stream": [{"text": "again ", "times": 5000}]}
    assert tracemark.run_case(counting(loop, {"output": {"n": 1}}), backend).verdict == "pass"


@pytest.mark.parametrize(
    "case",
    [
        counting({"output": {"n": 1}}),
        counting({"output": {"n": 1}}, expect={"error": "ModelProviderError"}),
        tracemark.parse_case(AGENT),
        tracemark.parse_case(
            AGENT | {"model": {"go": ["1"]}, "expect": {"error": "DriverError"}},
        ),
    ],
    ids=["workflow", "workflow that expects a failure", "agent", "agent that expects a failure"],
)
def test_a_planted_token_fails_the_case(backend, case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steering, "steering_tokens", lambda s: steering_tokens(s.replace("1", "7")))
        result = tracemark.run_case(case, backend)
    assert (result.verdict, result.outcome.error) == ("fail", "SteeringError")
    said, scripted = result.outcome.message.removeprefix("WebLLM said ").split(" in place of ")
    assert said.endswith('7"')
    assert "1" in scripted
    assert diff_traces(tracemark.run_case(case).events, result.events)


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (counting({"output": {"n": 1}}, options={"protocol": "native"}), "needs native"),
        (counting({"output": {"n": 1}}, options={"max_tokens": 2}), "over 2 tokens"),
        (counting({"output": {"n": 1}}, options={"presence_penalty": 3}), "presence_penalty"),
        (counting({"output": {"n": 1}}, options={"max_tokens": 0}), "max_tokens"),
        (counting({"output": {"n": 1}}, options={"temperature": -1}), "temperature"),
        (counting({"text": "\ud800"}), "lone surrogate"),
        (counting({"error": "down"}, expect={"error": "ModelProviderError"}), "scripted failure"),
        (counting({"stream": [{"text": "hm", "channel": "reasoning"}, '{"n":1}']}), "reasoning"),
        (counting({"text": "1"}, workflow=COUNT.replace('"a"', f'"{"Q" * 40_000}"')), "context"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_webllm_cannot_express_is_unsupported_and_not_counted(backend, case, reason):
    result = tracemark.run_case(case, backend)
    assert result.verdict == "unsupported"
    assert reason in result.reason
    assert backend.tally == Tally()


def test_a_script_that_runs_out_fails(backend):
    result = tracemark.run_case(counting({"text": "no JSON"}), backend)
    assert result.verdict == "fail"
    assert "the script ran out" in result.explain()


def test_without_webgpu_the_run_fails(monkeypatch):
    monkeypatch.setattr(browser, "WEBGPU_FLAGS", ("--disable-gpu",))
    monkeypatch.setattr(browser, "_without_hardware", {browser.find_chromium()})
    with pytest.raises(SetupError, match="offers no WebGPU adapter"):
        tracemark.run_case(counting({"output": {"n": 1}}), "webllm")


def test_a_range_error_inside_the_engine_is_a_crash_and_not_unsupported(opened):
    opened.start()
    page = opened.link.page
    (worker,) = (w for w in page.browser.page.workers if w.url.endswith("steered-worker.js"))
    page.wait(worker.evaluate("() => { Float32Array.prototype.fill = () => new Array(-1) }"))
    result = tracemark.run_case(counting({"output": {"n": 1}}), opened)
    assert result.verdict == "crash"
    assert "RangeError: Invalid array length" in result.reason


@pytest.mark.parametrize("name", ["webllm", "reference-session"])
def test_a_node_that_cannot_be_had_is_told_before_a_model_is_built(monkeypatch, tmp_path, name):
    def offline(name, specs):
        raise SetupError(f"cannot install {specs[0]}")

    monkeypatch.setattr("tracemark._support.conda.ensure_conda", offline)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TRACEMARK_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain, "compile_model", lambda *_: pytest.fail("a model was built"))
    with closing(open_backend(name)) as backend, pytest.raises(SetupError, match="install nodejs"):
        backend.start()
