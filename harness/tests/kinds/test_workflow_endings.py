"""`rejected_or` and `fails` allow several endings, and still not every one."""

import pytest

from tracemark import parse_case, run_case
from tracemark.errors import InputError
from tracemark.judge.verdict import judge
from tracemark.protocol.jobs import Outcome
from tracemark.suite.expect import Observed
from tracemark.suite.script import Script

VALID = 'workflow W { stage A { prompt: "a" } }'
INVALID = 'workflow W { stage A { prompt: "a" input: Nowhere.x } }'
EITHER = {"rejected_or": "DataUnavailableError"}


def case(workflow, expect, **keys):
    return parse_case({"name": "x", "workflow": workflow, "expect": expect, **keys})


@pytest.mark.parametrize(
    ("outcome", "passes"),
    [
        (Outcome("rejected", phase="compile"), True),
        (Outcome("failed", error="DataUnavailableError"), True),
        (Outcome("failed", error="DataUnavailableError", phase="import"), False),
        (Outcome("failed", error="AttributeError"), False),
        (Outcome("completed", {}), False),
    ],
)
def test_an_invalid_workflow_is_refused_or_fails_with_its_class(outcome, passes):
    assert (not judge(case(INVALID, EITHER), Observed(outcome, Script().player()))) is passes


@pytest.mark.parametrize(
    ("workflow", "expect", "keys", "cause"),
    [
        (VALID, EITHER, {}, "the workflow is valid"),
        (INVALID, {"rejected_or": "DataError"}, {}, "unknown error class"),
        (INVALID, EITHER, {"model": {"A": [{"output": {}}]}}, "script unused"),
    ],
)
def test_a_case_that_could_not_allow_both_is_bad_input(workflow, expect, keys, cause):
    with pytest.raises(InputError, match=cause):
        case(workflow, expect, **keys)


@pytest.mark.parametrize(
    ("workflow", "reply", "verdict"),
    [
        (VALID, {"error": "down"}, "pass"),
        (VALID, {"output": {}}, "fail"),
        (INVALID, {"error": "down"}, "fail"),
    ],
)
def test_fails_takes_any_error_but_no_success_and_no_refusal(workflow, reply, verdict):
    assert run_case(case(workflow, {"fails": True}, model={"A": [reply]})).verdict == verdict
