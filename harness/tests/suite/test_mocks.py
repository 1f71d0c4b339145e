"""Mocks that answer by stage or by arguments, and calls that are expected in any order."""

import pytest

from tracemark import InputError, parse_case, run_case

WORKFLOW = """workflow W {
  stage A { exec: os.shell(command: "a") output: { n: number } }
  stage B { exec: os.shell(command: "b") output: { n: number } }
  stage C { exec: os.shell(command: "a") output: { n: number } }
}"""


def run(mock, expect=None):
    tools = {"sh": {"capability": "os.shell", **mock}}
    expect = expect or {"path": ["A", "B", "C"]}
    return run_case(
        parse_case({"name": "x", "workflow": WORKFLOW, "tools": tools, "expect": expect})
    )


def n(value, **condition):
    return {"value": {"n": value}, **condition}


@pytest.mark.parametrize(
    ("mock", "answers"),
    [
        ({"results": [n(3, stage="C"), n(2, stage="B"), n(1, stage="A")]}, [1, 2, 3]),
        ({"results": [n(2), n(1, args={"command": "a"}), n(3, args={"command": "a"})]}, [1, 2, 3]),
        ({"results": [n(2, stage="B")], "always": {"n": 0}}, [0, 2, 0]),
        ({"results": [n(2), {"args": {"command": "a"}, "always": {"n": 1}}]}, [1, 2, 1]),
        ({"results": [n(3, stage="C", args={"command": "a"})], "always": {"n": 0}}, [0, 0, 3]),
    ],
)
def test_a_call_takes_the_result_that_is_for_it(mock, answers):
    result = run(mock)
    assert result.verdict == "pass", result.explain()
    assert [call.result["n"] for call in result.script.calls] == answers


def test_a_result_that_no_call_fits_fails_the_case():
    result = run({"results": [n(1, args={"command": "c"})], "always": {"n": 0}})
    assert result.fails == [
        'the script is not used up: 1 of the results of sh with {"command": "c"} left'
    ]


@pytest.mark.parametrize(
    ("mock", "cause"),
    [
        ({"results": [n(1, stage="Bb")]}, "unknown stage 'Bb'"),
        ({"results": [{"always": 1}]}, "always goes with stage or args"),
        ({"results": [n(1)], "always": 1}, "either always or results"),
    ],
)
def test_a_mock_that_cannot_be_meant_is_refused(mock, cause):
    with pytest.raises(InputError, match=cause):
        run(mock)


def test_a_loose_pattern_leaves_a_call_to_the_strict_one_that_needs_it():
    strict = {"tool": "sh", "args": {"command": "a"}}
    group = {"any_order": [{"tool": "sh"}, strict, strict]}
    assert run({"always": {"n": 0}}, {"calls": [group]}).verdict == "pass"
    result = run({"always": {"n": 0}}, {"calls": [{"any_order": [strict] * 3}]})
    assert result.fails == ['calls[0].any_order[2].args.command: expected "a", got "b"']


def test_a_mistyped_key_in_a_group_is_named():
    with pytest.raises(InputError, match=r"unknown key 'arg'\n  hint: did you mean 'args'"):
        run({}, {"calls": [{"any_order": [{"tool": "sh", "arg": {}}]}]})
