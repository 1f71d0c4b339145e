"""Each expectation passes when it is right, and fails for each way in which it can be wrong."""

import pytest
from support import gated_case

from tracemark import run_case

FETCH = {"url": "mock:a", "method": "GET"}
ASK = {"tool": "ask"}
RETRIES = [{"category": "tool_call"}, {"category": "stage_output"}]


def requests(index, **expected):
    return {"requests": [expected if i == index else {} for i in range(5)]}


RIGHT = [
    {"output": {"note": None, "ok": True}},
    {"path": ["A", "B"]},
    {"calls": [ASK, {"tool": "fetch", "args": FETCH}]},
    {"calls": [ASK | {"args_contain": {"message": "http.fetch"}}, {"tool": "fetch"}]},
    {"calls": [ASK | {"args_omit": {"message": "mock:a"}}, {"tool": "fetch"}]},
    {"calls": [{"any_order": [{"tool": "fetch"}, ASK]}]},
    {"calls": [ASK, {"tool": "fetch", "args_include": {"url": "mock:a"}}]},
    requests(4, max_size=2000),
    {"model_calls": 5},
    {"events": ["policy_denied", {"kind": "stage_completed", "output": {"n": 1.0}}]},
    {"events": [{"kind": "policy_denied", "policy_id_contains": "deny http"}]},
    {"each": {"model_retry": RETRIES, "tool_call_failed": []}},
    {"absent": ["run_failed", {"kind": "policy_denied", "stage": "B"}]},
    {"absent": [{"args_contains": "other:a"}, {"args": FETCH | {"url": "other:a"}}]},
    {"ir": {"nodes": {"B": {"prompt": "b"}}}},
    requests(0, stage="A", tools=["fetch"], constrained=False, mentions=["sheep"]),
    requests(3, tools=[], admits=[{"ok": True}], forbids=[{"ok": 1}], omits=["sheep"]),
    requests(3, generation={"max_tokens": 1024}),
]
WRONG = [
    {"output": {"ok": 1, "note": None}},
    {"output": {"ok": True}},
    {"output": {"ok": True, "note": ""}},
    {"output": {"ok": True, "note": None, "more": None}},
    {"output": {}},
    {"output": None},
    {"error": "ModelProviderError"},
    {"rejected": True},
    {"path": []},
    {"path": ["A"]},
    {"path": ["B", "A"]},
    {"path": ["A", "B", "B"]},
    {"calls": []},
    {"calls": [ASK]},
    {"calls": [{"tool": "fetch"}, ASK]},
    {"calls": [ASK, {"tool": "fetch"}, ASK]},
    {"calls": [ASK, {"tool": "fetch", "args": {}}]},
    {"calls": [ASK, {"tool": "fetch", "args": {"url": "mock:a"}}]},
    {"calls": [ASK, {"tool": "fetch", "args": FETCH | {"method": "PUT"}}]},
    {"calls": [ASK | {"args_contain": {"message": "mock:a"}}, {"tool": "fetch"}]},
    {"calls": [ASK | {"args_omit": {"message": "http.fetch"}}, {"tool": "fetch"}]},
    {"calls": [ASK | {"args_omit": {"mesage": "x"}}, {"tool": "fetch"}]},
    {"calls": [{"any_order": [ASK, ASK]}]},
    {"calls": [{"any_order": [ASK]}]},
    {"calls": [{"any_order": [ASK, {"tool": "fetch"}, ASK]}]},
    {"calls": [ASK, {"tool": "fetch", "args_include": {"url": "mock:b"}}]},
    {"calls": [ASK, {"tool": "fetch", "args_include": {"body": None}}]},
    requests(4, max_size=50),
    requests(0, tool_schemas={"ask": {}}),
    {"model_calls": 0},
    {"model_calls": 4},
    {"events": ["tool_call_failed"]},
    {"events": ["run_completed", "policy_denied"]},
    {"events": ["policy_denied", "policy_denied"]},
    {"events": [{"kind": "model_retry", "attempt": True}]},
    {"events": [{"kind": "policy_checked", "denied": 1}]},
    {"events": [{"kind": "policy_checked", "policy_kind": "before", "denied": None}]},
    {"events": [{"kind": "stage_completed", "output": {}}]},
    {"events": [{"kind": "policy_denied", "policy_id_contains": "before"}]},
    {"trace": []},
    {"trace": ["run_started", "stage_started"]},
    {"each": {"model_retry": []}},
    {"each": {"model_retry": RETRIES[::-1]}},
    {"each": {"model_retry": [*RETRIES, {}]}},
    {"absent": ["policy_denied"]},
    {"absent": [{"kind": "tool_call_started", "args_contains": "mock:a"}]},
    {"absent": [{"kind": "tool_call_started", "args": FETCH}]},
    {"absent": [{"kind": "stage_completed", "output": {"n": 1}}]},
    {"ir": {"nodes": {"B": {"prompt": "a"}}}},
    {"ir": {"nodes": {"C": {}}}},
    {"ir": {"capabilities": []}},
    {"requests": []},
    requests(0, stage="B"),
    requests(0, adapter="strong"),
    requests(0, tools=[]),
    requests(0, constrained=True),
    requests(0, admits=[{"n": 1}]),
    requests(0, mentions=["goats"]),
    requests(0, omits=["sheep"]),
    requests(1, omits=["other:a"]),
    requests(3, constrained=False),
    requests(3, admits=[{"ok": 1}]),
    requests(3, forbids=[{"ok": True}]),
    requests(3, generation={"temperature": 0}),
]


@pytest.mark.parametrize("expect", RIGHT, ids=str)
def test_a_right_expectation_passes(expect):
    result = run_case(gated_case(expect=expect))
    assert result.verdict == "pass", result.explain()


@pytest.mark.parametrize("expect", WRONG, ids=str)
def test_a_wrong_expectation_fails_and_is_named(expect):
    result = run_case(gated_case(expect=expect))
    assert result.verdict == "fail"
    assert result.fails[0].startswith(next(iter(expect)))


FAILING = {"model": {"A": [{"error": "down"}]}}


@pytest.mark.parametrize(
    "expect", [{"path": ["A"]}, {"error": "PolicyDeniedError"}, {"output": None}, {"calls": []}]
)
def test_an_error_that_is_not_expected_fails(expect):
    assert "got ModelProviderError" in run_case(gated_case(**FAILING, expect=expect)).fails[0]


@pytest.mark.parametrize(
    "expect", [{"calls": []}, {"compiles": True}, {"error": "WorkflowValidationError"}]
)
def test_a_refusal_that_is_not_expected_fails(expect):
    result = run_case(gated_case(workflow="workflow W { }", model={}, expect=expect))
    assert (result.verdict, result.phase) == ("fail", "compile")


def test_a_script_that_runs_out_fails_although_the_error_is_the_expected_one():
    result = run_case(gated_case(model={}, expect={"error": "ModelProviderError"}))
    assert result.fails == ["the script ran out: stage A asked for another reply"]


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"model": {"A": [{"error": "down", "times": 2}]}}, "1 of the replies of A"),
        ({"model": {"A": [{"error": "down"}], "Typo": [{"text": "x"}]}}, "replies of Typo"),
        ({"validators": {"B": [{"accept": True}]}}, "1 of the verdicts of B"),
        (
            {
                "tools": {
                    "fetch": {"capability": "http.fetch", "results": [{"value": 1, "times": 3}]},
                    "ask": {"capability": "user.confirm"},
                }
            },
            "3 of the results of fetch",
        ),
    ],
)
def test_a_script_that_is_not_used_up_fails(changes, left):
    result = run_case(gated_case(**FAILING | changes, expect={"error": "ModelProviderError"}))
    assert result.verdict == "fail"
    assert "not used up" in result.fails[0]
    assert left in result.fails[0]


def test_a_tool_without_results_may_not_be_called():
    tools = {"fetch": {"capability": "http.fetch"}, "ask": {"capability": "user.confirm"}}
    result = run_case(gated_case(tools=tools))
    assert result.fails == ["the script ran out: tool ask was asked for another result"]


def test_a_cancellation_that_never_lands_fails():
    case = gated_case(cancel={"after": "tool_call_failed"}, expect={"cancelled": True})
    assert "no call followed the event that cancels" in run_case(case).fails


def test_a_case_that_needs_an_undeclared_feature_is_unsupported():
    result = run_case(gated_case(needs=["x-mine"]))
    assert (result.verdict, result.reason) == ("unsupported", "needs x-mine")


def test_two_calls_do_not_fit_an_envelope():
    model = {"A": [{"calls": [{"tool": "fetch"}] * 2}]}
    case = gated_case(model=model, options={"protocol": "envelope"})
    assert run_case(case).verdict == "unsupported"


def test_a_case_gives_the_same_result_each_time():
    case = gated_case()
    first, second = run_case(case), run_case(case)
    assert (second.verdict, second.events) == ("pass", first.events)


def test_a_text_is_not_omitted_just_because_the_prompt_escapes_it():
    secret = 'say "open"\nnow'
    case = gated_case(
        workflow='workflow W { input { x: string } stage A { prompt: "a" } }',
        inputs={"x": secret},
        model={"A": [{"output": {}}]},
        expect={"requests": [{"omits": [secret]}]},
    )
    (how,) = run_case(case).fails
    assert how.startswith("requests[0].omits")
