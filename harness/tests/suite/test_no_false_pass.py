"""Cases that look met and are not."""

import json
from pathlib import Path

import pytest
from pydantic import Field

from tracemark import InputError, load_suite, parse_case, run_case
from tracemark._support.documents import parse_document
from tracemark._support.values import equal
from tracemark.judge.expectations import RunExpectations

PUT = 'workflow W { input { v: json } stage A { exec: browser.storage.write(key: "k", value: v) } }'
QUIET = 'workflow W { stage A { prompt: "p" } }'
STORING = {
    "workflow": PUT,
    "inputs": {"v": 1},
    "tools": {"put": {"capability": "browser.storage.write", "always": {}}},
}


def verdicts(tmp_path, absent, *cases):
    named = [{"name": str(number)} | case for number, case in enumerate(cases)]
    suite = {"expect": {"absent": absent}, "cases": named}
    (file := tmp_path / "x.suite.yaml").write_text(json.dumps(suite, indent=1))
    return [run_case(case).verdict for case in load_suite(file)]


def test_the_absent_of_a_file_holds_unless_a_case_writes_its_own(tmp_path):
    assert verdicts(
        tmp_path,
        [{"kind": "tool_call_started", "tool": "put"}],
        STORING,
        STORING | {"expect": {"output": {}}},
        STORING | {"expect": {"output": {}, "absent": []}},
        STORING | {"expect": {"absent": ["run_failed"]}},
        {
            "cells": ["self.put(1)"],
            "tools": {"put": {"always": 1}},
            "expect": {"calls": [{"tool": "put"}]},
        },
        # Neither of these can have the event, and that is no error.
        {"workflow": QUIET, "model": {"A": [{"output": {}}]}, "expect": {"output": {}}},
        {"workflow": QUIET, "expect": {"compiles": True}},
    ) == ["fail", "fail", "pass", "pass", "fail", "pass", "pass"]


def test_an_absent_of_a_file_that_no_case_can_meet_is_refused(tmp_path):
    with pytest.raises(InputError, match=r':4: no event can have tool "putt"'):
        verdicts(tmp_path, [{"tool": "putt"}], STORING | {"expect": {"output": {}}}, STORING)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"pin": 1234}, "1234"),
        ([[912345]], "1234"),
        (12.5, "12.5"),
        (1e21, "1000000000000000000000"),
        (1e-7, "0.0000001"),
        ({"admin": True}, "true"),
    ],
)
def test_text_is_found_in_every_kind_of_value(value, text):
    raw = STORING | {"name": "x", "inputs": {"v": value}}
    for sought, verdict in ((text, "fail"), ("777", "pass")):
        case = parse_case(raw | {"expect": {"absent": [{"args_contains": sought}]}})
        assert run_case(case).verdict == verdict


SHELL = 'workflow W { stage A { exec: os.shell(command: "ls") } }'
TYPO = SHELL.replace("stage", "stag")


@pytest.mark.parametrize(
    ("workflow", "rejected", "covers", "verdict"),
    [
        (SHELL, True, [], "pass"),
        (SHELL, "web.no-host-capabilities", [], "pass"),
        (SHELL, "web.no-paths", [], "fail"),
        (SHELL, "web.no-host-capabilitys", [], "fail"),
        (TYPO, True, [], "fail"),
        (TYPO, True, ["web.no-host-capabilities"], "fail"),
        (TYPO, "web.no-host-capabilities", [], "fail"),
        (TYPO, True, ["syntax.grammar"], "pass"),
        (TYPO, "syntax.grammar", [], "pass"),
        ({"ir": {"nodez": []}}, True, [], "fail"),
        (QUIET, "web.no-paths", [], "fail"),
    ],
)
def test_a_refusal_counts_only_for_the_rule_that_is_meant(workflow, rejected, covers, verdict):
    raw = {"name": "x", "workflow": workflow, "target": "web", "covers": covers}
    assert run_case(parse_case(raw | {"expect": {"rejected": rejected}})).verdict == verdict


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        (2**53 + 1, 2**53, False),
        (2**53 + 1, float(2**53), False),
        (10**30 + 1, 10**30, False),
        (10**23, 1e23, True),
        (2**70, float(2**70), True),
        (1, True, False),
    ],
)
def test_integers_compare_exactly(left, right, same):
    read = parse_document(json.dumps([{"id": left}, {"id": right}]), Path("x")).value
    assert equal(*read) == equal(*reversed(read)) == same


def test_a_key_that_nothing_checks_cannot_be_declared():
    with pytest.raises(TypeError, match=r"nothing checks Careless\.cost"):

        class Careless(RunExpectations):
            cost: int = Field(0)
