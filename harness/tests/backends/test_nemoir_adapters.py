"""The adapters of the published runtimes: they pass on what happens, and add nothing."""

import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import GATED, gated_case

from tracemark import open_backend, parse_case, run_case
from tracemark.judge.diff import diff_traces

PYTHON, WEB, NATIVE = "nemoir-python", "nemoir-web", "nemoir-web-native"
everywhere = pytest.mark.parametrize("name", [PYTHON, WEB, NATIVE])
on_both_runtimes = pytest.mark.parametrize("name", [PYTHON, WEB])

ONE_STAGE = 'workflow W { stage A { prompt: "a" output: { n: number } } }'
TWO_STAGES = """workflow W {
  stage A { prompt: "a" output: { n: number } }
  stage B { prompt: "b" output: { n: number } }
}"""
ONE = [{"output": {"n": 1}}]
STREAMED = [{"stream": ['{"n"', ":", "1}"]}]


@pytest.fixture(scope="module")
def backends():
    with ExitStack() as stack:
        names = (PYTHON, WEB, NATIVE)
        yield {name: stack.enter_context(closing(open_backend(name))) for name in names}


@pytest.fixture
def run(backends, name):
    def run(workflow=ONE_STAGE, **keys):
        return run_case(parse_case({"name": "x", "workflow": workflow, **keys}), backends[name])

    return run


def assert_passes(result):
    assert result.verdict == "pass", result.explain()


@everywhere
def test_a_run_has_the_trace_and_the_ir_of_the_reference(backends, name):
    result, reference = run_case(gated_case(), backends[name]), run_case(gated_case())
    assert_passes(result)
    assert not diff_traces(reference.events, result.events)
    assert result.outcome.ir["nodes"] == reference.outcome.ir["nodes"]
    # Each request and call came after just as many events.
    for records in ("requests", "calls"):
        places = [[r[-1] for r in getattr(each.script, records)] for each in (result, reference)]
        assert places[0] == places[1]


@everywhere
def test_a_wrong_expectation_fails(backends, name):
    result = run_case(gated_case(expect={"output": {"ok": False, "note": None}}), backends[name])
    assert result.fails == ["output.ok: expected false, got true"]


@pytest.mark.parametrize(
    ("name", "protocol", "version"),
    [
        (PYTHON, "native", "compiler 0.1.10, nemoir-runtime 0.11.1"),
        (WEB, "envelope", "compiler 0.1.10, web-runtime 0.6.1"),
        (NATIVE, "native", "compiler 0.1.10, web-runtime 0.6.1"),
    ],
)
def test_the_hello_names_the_pinned_versions(backends, name, protocol, version):
    info = backends[name].start()
    assert (info.name, info.protocol, info.version) == (name, protocol, version)


@pytest.mark.parametrize("where", ["options", "defaults"])
@pytest.mark.parametrize(("name", "protocol"), [(WEB, "native"), (NATIVE, "envelope")])
def test_a_case_may_ask_for_the_other_protocol(backends, name, protocol, where):
    assert_passes(run_case(gated_case(**{where: {"protocol": protocol}}), backends[name]))


@on_both_runtimes
def test_a_result_names_its_phase(run):
    refused = run("workflow W {}", expect={"compiles": True})
    assert (refused.outcome.status, refused.phase) == ("rejected", "compile")
    toolless = run(GATED, expect={"error": "MissingCapabilityError"})
    assert (toolless.verdict, toolless.phase) == ("pass", "construct")
    down = run(model={"A": [{"error": "down"}]}, expect={"error": "ModelProviderError"})
    assert (down.verdict, down.phase) == ("pass", "run")


@pytest.mark.parametrize("name", [PYTHON])
def test_a_package_that_does_not_import_is_not_accepted(run):
    source = 'workflow W { stage A { prompt: "a" output: { a: string? b: string } } }'
    result = run(source, expect={"compiles": True})
    assert (result.verdict, result.phase, result.outcome.error) == ("fail", "import", "TypeError")


@on_both_runtimes
def test_a_compiler_that_throws_is_no_refusal_and_harms_no_later_case(run):
    for depth in range(5000, 5020):
        guard = "(" * depth + "ok" + ")" * depth
        source = f'workflow W {{ stage A {{ prompt: "a" transition if {guard} => A }} }}'
        result = run(source, expect={"rejected": True})
        assert (result.verdict, result.outcome.error) == ("fail", "RangeError")
    assert_passes(run(ONE_STAGE + " // unseen", expect={"compiles": True}))


@on_both_runtimes
@pytest.mark.parametrize("workflow", ["W", "TwoWords", "Json", "Adapter"])
def test_workflows_of_one_name_stay_apart(run, workflow):
    for field in ("first", "second"):
        source = f'workflow {workflow} {{ stage A {{ prompt: "a" output: {{ {field}: bool }} }} }}'
        output = {field: True}
        assert_passes(run(source, model={"A": [{"output": output}]}, expect={"output": output}))


@on_both_runtimes
@pytest.mark.parametrize("text", ['\\"+str(1)+\\"', '"+1+"x', "${1}`", "\\N{DASH}\\", "a\u2028\0b"])
def test_text_in_a_workflow_stays_text_in_generated_code(run, text):
    result = run(
        f'workflow W {{ stage A {{ exec: user.elicit(question: """<{text}>""") }} }}',
        tools={"ask": {"capability": "user.elicit", "always": "a"}},
        expect={"calls": [{"tool": "ask", "args": {"question": f"<{text}>"}}]},
    )
    assert_passes(result)


@on_both_runtimes
def test_the_output_is_the_exit_stages_with_null_for_absent_fields(run):
    source = """workflow W {
      stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
      stage @exit B { exec: user.elicit(question: "b") output: { b: string note: string? } }
      stage @exit C { prompt: "c" output: { c: number } }
    }"""
    output = {"b": "x", "note": None}
    result = run(
        source,
        model={"A": [{"output": {"ok": True}}]},
        tools={"elicit": {"capability": "user.elicit", "always": {"b": "x"}}},
        expect={"output": output, "events": [{"kind": "stage_completed", "output": output}]},
    )
    assert_passes(result)


@on_both_runtimes
def test_an_infinity_that_a_runtime_lets_through_is_not_written_as_null(run):
    result = run(model={"A": [{"text": '{"n": 1e999}'}]}, expect={"output": {"n": None}})
    assert result.fails == ['output.n: expected null, got "<inf>"']


@on_both_runtimes
def test_pieces_arrive_in_order_on_their_channels(run):
    pieces = [
        {"text": "so", "channel": "reasoning"},
        {"text": '{"n":', "channel": "assistant"},
        {"text": "one", "channel": "reasoning"},
        {"text": "1}", "channel": "assistant"},
        {"text": "done", "channel": "reasoning"},
    ]
    expect = {"output": {"n": 1}, "each": {"model_delta": pieces}}
    assert_passes(run(model={"A": [{"stream": pieces}]}, expect=expect))


@on_both_runtimes
def test_an_unreadable_reply_is_retried_under_our_category(run):
    expect = {"each": {"model_retry": [{"category": "tool_call_parse"}]}}
    assert_passes(run(model={"A": [{"malformed": "garbled"}, *ONE]}, expect=expect))


@on_both_runtimes
@pytest.mark.parametrize(
    ("by", "reply"), [("signal", ONE), ("signal", STREAMED), ("close", STREAMED)]
)
def test_a_cancelled_run_asks_for_nothing_more(run, by, reply):
    cancel = {"after": "stage_started", "by": by}
    result = run(TWO_STAGES, model={"A": reply}, cancel=cancel, expect={"cancelled": True})
    assert_passes(result)
    assert ("model_delta" in [event["kind"] for event in result.events]) == (reply is STREAMED)
    assert_passes(run(model={"A": ONE}, expect={"output": {"n": 1}}))


@pytest.mark.parametrize("name", [WEB])
def test_a_run_that_completes_despite_its_cancellation_is_not_called_cancelled(run):
    result = run(model={"A": ONE}, cancel={"after": "stage_started"}, expect={"cancelled": True})
    assert result.fails == ["cancelled: expected a cancelled run, got a completed run"]


@on_both_runtimes
def test_stages_are_routed_to_their_adapters(run):
    result = run(
        TWO_STAGES,
        adapters={"default": "small", "stages": {"B": "large"}},
        model={"A": ONE, "B": ONE},
        expect={"requests": [{"adapter": "small"}, {"adapter": "large"}]},
    )
    assert_passes(result)


@pytest.mark.parametrize("name", [WEB])
def test_requests_are_those_of_the_runtimes_webllm_adapter(run):
    generation = {"temperature": 0.9, "max_tokens": 1024}
    result = run(
        TWO_STAGES,
        options={"temperature": 0.9, "constrained_decoding": {"B": False}},
        validators={"B": [{"reject": "too few"}, {"accept": True}]},
        model={"A": ONE, "B": ONE * 2},
        expect={
            "requests": [
                {"generation": generation, "admits": [{"n": 1}], "forbids": [{}]},
                {"constrained": False},
                {"mentions": ["too few"]},
            ]
        },
    )
    assert_passes(result)


@everywhere
def test_raw_ir_runs(backends, name):
    case = gated_case(workflow={"ir": run_case(gated_case()).outcome.ir})
    assert_passes(run_case(case, backends[name]))


@pytest.fixture
def server():
    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.paths.append(self.path)
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@everywhere
def test_a_missing_mock_does_not_fall_to_real_http(run, name, server):
    url = f"http://127.0.0.1:{server.server_port}/"
    source = f'workflow W {{ stage A {{ exec: http.fetch(url: "{url}", method: "GET") }} }}'
    result = run(source, expect={"path": ["A"]})
    assert (result.verdict, server.paths) == ("fail", [])
    if name == PYTHON:
        assert result.outcome.error == "MissingCapabilityError"
    else:
        assert "the script ran out: tool http_fetch was asked for another result" in result.fails
