"""The keys of a loop case: each check can fail, and a case that makes no sense is refused."""

import re

import pytest

from tracemark import parse_case, run_case
from tracemark.errors import InputError

CALL = {"tool": "remove", "args": {"path": "/a"}}
TOOL = {"params": {"path": "string"}, "always": "removed"}


def case(**keys):
    model = [{"calls": [CALL]}, {"text": "Done."}]
    raw = {"name": "c", "prompt": "Go.", "tools": {"remove": TOOL}, "model": model}
    return parse_case(raw | {"expect": {"output": "Done."}} | keys)


@pytest.mark.parametrize(
    ("expect", "summary"),
    [
        ({"fails": True}, "fails: expected an error, got a completed run"),
        ({"may_fail": True, "output": "No."}, 'output: expected "No.", got "Done."'),
        ({"output_is_not": ["Done.\n"]}, "output_is_not[0]: expected another answer"),
        ({"calls_one_of": [[], [CALL, CALL]]}, 'got remove {"path": "/a"}'),
        ({"output_one_of": ["No.", None]}, 'expected "No." or null, got "Done."'),
        ({"max_calls": 0}, "max_calls: expected at most 0, got 1"),
        ({"max_model_calls": 1}, "max_model_calls: expected at most 1, got 2"),
        ({"last_request": {"omits": ["removed"]}}, "last_request.omits"),
    ],
)
def test_an_unmet_key_fails(expect, summary):
    (found,) = run_case(case(expect=expect)).fails
    assert summary in found


def test_an_error_passes_only_where_it_is_allowed():
    model = [{"status": 500}]
    assert run_case(case(model=model)).verdict == "fail"
    assert run_case(case(model=model, expect={"may_fail": True, "output": "x"})).verdict == "pass"


def test_may_fail_does_not_excuse_a_reply_that_was_never_asked_for():
    result = run_case(case(model=[{"status": 500}, {"text": "x"}], expect={"may_fail": True}))
    assert result.fails == ["the script is not used up: 1 of the replies left"]


def test_a_cancellation_that_never_comes_fails():
    result = run_case(case(cancel={"call": 2}, expect={"cancelled": True}))
    assert "call 2, which cancels, never came" in result.fails


def test_the_reference_asks_for_exactly_max_steps_replies():
    model = [{"calls": [CALL], "times": 40}]
    assert run_case(case(model=model, max_steps=40, expect={"fails": True})).verdict == "pass"


def test_the_account_says_what_happened():
    assert run_case(case()).accounts == {
        "": '2 requests; called remove {"path": "/a"}; answered "Done."'
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"expect": {"may_fail": False}}, "the case expects nothing"),
        ({"expect": {"error": "ValueError"}}, "write `fails: true`"),
        ({"expect": {"fails": True, "output": "x"}}, "'fails' and 'output' cannot both hold"),
        ({"expect": {"fails": True, "results_paired": True}}, "cannot both hold"),
        ({"expect": {"calls": [], "calls_one_of": [[], [CALL]]}}, "cannot both hold"),
        ({"expect": {"path": ["A"]}}, "unknown key 'path'"),
        ({"cancel": {"call": 1}}, "go together"),
        ({"tools": {"remove": {"params": {"path": "str"}}}}, "unknown type 'str'"),
        ({"tools": {"remove": TOOL | {"approval": {"only": {"pth": 1}}}}}, "did you mean 'path'"),
        ({"tools": {"remove": TOOL | {"approval": None}}}, "'approval' has no value"),
    ],
)
def test_a_senseless_case_is_refused(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        case(**keys)


@pytest.mark.parametrize(
    ("answer", "wrong", "verdict"),
    [
        ("One moment.One moment.", "One moment.", "fail"),
        ("One  moment.\n\nOne moment. ", "One moment.", "fail"),
        ("One moment.It is 12.", "One moment.", "pass"),
        ("It is 1250", "It is 12", "pass"),
        ("1212", "12", "pass"),
    ],
)
def test_a_wrong_answer_is_no_better_for_being_repeated(answer, wrong, verdict):
    played = run_case(case(model=[{"text": answer}], expect={"output_is_not": [wrong]}))
    assert played.verdict == verdict
