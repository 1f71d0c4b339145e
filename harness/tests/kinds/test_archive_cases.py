"""The notation of archive cases, and that their checks can fail."""

from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tracemark import open_backend, parse_case, run_case
from tracemark.errors import InputError
from tracemark.kinds.archive.changes import Change
from tracemark.kinds.archive.reports import report_faults
from tracemark.kinds.archive.tables import mismatch

PASSED = {"ok": True, "errors": [], "warnings": [], "content_identity": "a"}
PASSED |= {"semantic": "not-evaluated", "replayability": "playback-only"}
REPLAYED = PASSED | {"matched": True, "divergences": [], "steps": 0, "outputs": []}


@pytest.fixture(scope="module")
def web():
    with closing(open_backend("nemoir-web-native")) as backend:
        yield backend


def case(**expect):
    run = {"workflow": 'workflow W { stage A { prompt: "a" } }', "model": {"A": [{"output": {}}]}}
    return parse_case({"name": "x", "archive": {}, "every_mode": False, "expect": expect, **run})


def test_each_makes_a_row_of_every_combination():
    each = {"$F": ["a", "b"], "$V": [None, {"$repeat": ["x", 2]}]}
    change = Change(set={"in/$F": "$V"}, each=each, report={"ok": False})
    wanted = [{"in/a": None}, {"in/a": "xx"}, {"in/b": None}, {"in/b": "xx"}]
    assert [row.set for _, row in change.rows()] == wanted


@pytest.mark.parametrize(
    ("parts", "fits", "differs"),
    [
        ({"a": "$absent"}, {"b": 1}, {"a": None}),
        ([{"$contains": "b"}], ["abc"], ["ac"]),
        ([{"a": 1}], [{"a": 1, "b": 2}], [{"a": 1}, {"a": 1}]),
    ],
)
def test_a_loose_match_can_fail(parts, fits, differs):
    assert mismatch(parts, fits) is None
    assert mismatch(parts, differs)


@pytest.mark.parametrize(
    ("report", "fault"),
    [
        (PASSED | {"ok": False}, "fails with none"),
        (PASSED | {"content_identity": "b"}, "content identity"),
        (PASSED | {"warnings": ["public/events.ndjson:3 is odd"]}, "another line"),
        (PASSED | {"semantic": "passed"}, "did not open"),
        (REPLAYED | {"divergences": ["one"]}, "divergences though it matches"),
        (REPLAYED | {"steps": 1}, "its steps"),
    ],
)
def test_an_unsound_report_is_told(report, fault):
    assert [*report_faults(PASSED, "a", 2), *report_faults(REPLAYED, "a", 2)] == []
    (found,) = report_faults(report, "a", 2)
    assert fault in found


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ({"call": ["begin"]}, "unknown function 'begin'"),
        ({"call": "$V", "each": {"$V": [["begin"]]}}, "unknown function 'begin'"),
        ({"call": "begin_run"}, "`call` is a list"),
        ({"call": ["begin_run"], "raises": True, "returns": 1}, "returns nothing"),
        ({"call": ["recorder", {"$repeat": ["a", -1]}]}, "`\\$repeat` takes"),
        ({"call": ["recorder", {"$repeat": [{"$repeat": ["a", 999]}, 999]}]}, "makes over 100,000"),
        ({"call": ""}, "`call` is a list"),
        ({"call": "", "each": {"$V": [1]}}, "`call` is a list"),
    ],
)
def test_a_call_that_cannot_be_judged_is_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        case(library=[call])


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ({"unrecorded": True, "library": [{"call": ["begin_run"]}]}, "no archive for `library`"),
        ({"changed": [{"text": "", "set": {"a": 1}, "report": {"ok": False}}]}, "only one of"),
    ],
)
def test_a_key_that_would_be_ignored_is_bad_input(expect, cause):
    with pytest.raises(InputError, match=cause):
        case(**expect)


def test_the_library_is_called_where_the_first_mode_cannot_run_the_case(web):
    info = web.start()
    first, *others = info.modes
    lacking = replace(info, modes=(replace(first, lacks=frozenset({"archives"})), *others))
    backend = SimpleNamespace(start=lambda: lacking, run=web.run)
    wrong = case(library=[{"call": ["parse_json_strict", "1"], "returns": 2}])
    assert run_case(wrong, backend).fails == ["library[0]: expected 2, got 1"]


def test_a_wrong_result_names_its_row(web):
    calls = [
        {"call": ["to_canonical_bytes", "$V"], "each": {"$V": [1, 2]}, "returns": "1"},
        {"call": ["parse_json_strict", "1"], "raises": True},
        {"call": ["recorder", {"profile": "other"}]},
    ]
    changed = [{"set": {"sequence": "$V"}, "each": {"$V": [1, 0]}, "report": {"errors": 0}}]
    assert sorted(run_case(case(library=calls, changed=changed), web).fails) == [
        "changed[0].report.errors with [0]: expected 0, got 1",
        'library[0] with [2]: expected "1", got "2"',
        "library[1].raises: expected true, got false",
        'library[2].raises: expected false, got "TraceError"',
    ]
