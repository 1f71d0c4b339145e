"""`snapshot: true`, through `run_case`, `tracemark test` and pytest."""

import json
from pathlib import Path

import pytest
from gate_support import add_backend, tracemark_test
from support import ROOT, gated_case

from tracemark import load_suite, parse_case, run_case
from tracemark.judge.verdict import judge
from tracemark.protocol.jobs import Mode
from tracemark.suite.expect import Observed
from tracemark.suite.snapshot_files import SnapshotFile

SUITE = Path("x.suite.yaml")
SNAPSHOT = {"snapshot": True}


def write_suite(*names, file=SUITE, prompt="Count the sheep.", n=1):
    workflow = f'workflow W {{ stage A {{ prompt: "{prompt}" output: {{ n: number }} }} }}'
    shared = {"workflow": workflow, "model": {"A": [{"output": {"n": n}}]}, "expect": SNAPSHOT}
    Path(file).write_text(json.dumps(shared | {"cases": [{"name": name} for name in names]}))


def snapshots():
    return {file.name: file for file in sorted(Path().glob("__snapshots__/*.yaml/*"))}


@pytest.mark.parametrize(
    "suite", ["retries", "agents", "cells-host", "loops-parallel", "lowering", "syntax"]
)
def test_a_missing_snapshot_fails_a_case_of_any_kind_until_it_is_written(suite):
    raw = load_suite(ROOT / f"conformance/{suite}.suite.yaml")[0].origin.raw
    case = parse_case(raw | {"expect": raw.get("expect", {}) | SNAPSHOT})
    assert run_case(case).fails == ["snapshot: there is none"]
    assert snapshots() == {}
    assert run_case(case, snapshots="all").verdict == run_case(case).verdict == "pass"


def test_a_session_case_takes_a_snapshot():
    case = parse_case({"name": "a", "session": [{"look": True}], "expect": SNAPSHOT})
    assert list(case.expectations.stated) == ["snapshot"]


def test_a_snapshot_holds_the_trace_and_all_that_the_model_was_shown():
    result = run_case(gated_case(expect=SNAPSHOT), snapshots="all")
    text = snapshots()["gated.tracemark"].read_text()
    assert text.count("  - {kind: ") == len(result.events)
    assert text.count("Count the sheep.") == 1
    assert all(word in text for word in ("name: fetch", "role: tool", "output_schema"))


def test_a_mismatch_shows_the_first_difference():
    write_suite("a", prompt="x" * 900 + " never delete")
    tracemark_test("--snapshot-update")
    write_suite("a", prompt="x" * 900 + " always delete")
    done = tracemark_test()
    assert done.exit_code == 1
    assert 'never delete" against …xx' in done.stdout
    assert "snapshot: request 1 differs, in messages[1].content" in done.stdout

    write_suite("a", prompt="x" * 900 + " never delete", n=2)
    output = tracemark_test().stdout
    assert "the traces part at event 4, in output.n: 1 against 2" in output
    assert '-   4 stage_completed stage="A" output={"n": 1}' in output
    assert '+   4 stage_completed stage="A" output={"n": 2}' in output


@pytest.mark.parametrize(
    "value", ["a  \n\tb\r\n", "\x00\u2028\x85😀", "1e3", "null", 10**30, 1e17, {"<<": {"0o7": []}}]
)
def test_any_value_reads_back_as_it_was_written(value):
    case = parse_case({"name": "a", "variables": {}, "cells": ["1"], "expect": SNAPSHOT})
    result = run_case(case, snapshots="all")
    result.events[0]["value"] = [value, "\ud83d", float("nan")]
    file = SnapshotFile(Path("a.tracemark"), "a", "all")
    assert judge(case, Observed(result.outcome, result.script, file)) == []
    file.update = "none"
    assert judge(case, Observed(result.outcome, result.script, file)) == []


def test_a_caller_that_gives_no_snapshot_file_gets_no_pass():
    result = run_case(case := gated_case(expect=SNAPSHOT), snapshots="all")
    assert judge(case, Observed(result.outcome, result.script)) != []


def test_line_ends_do_not_matter_and_a_spoilt_file_fails_until_it_is_rewritten():
    write_suite("a")
    tracemark_test("--snapshot-update")
    file = snapshots()["a.tracemark"]
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert "snapshots: 0 written" in tracemark_test("--snapshot-update").stdout
    for text in ("", "<<<<<<< HEAD\n: ["):
        file.write_text(text)
        assert "the file cannot be read" in tracemark_test().stdout
    assert tracemark_test("--snapshot-update").exit_code == tracemark_test().exit_code == 0


def test_each_name_backend_and_mode_has_a_file_of_its_own(monkeypatch):
    add_backend(monkeypatch, "two", modes=(Mode("plain"), Mode("streamed")))
    names = ["a b", "a_b", "A b", "../a b", "a b.two.plain", "é" * 300, "é" * 301]
    write_suite(*names)
    tracemark_test("x.suite.yaml --backend reference --backend two --snapshot-update")
    assert len({name.lower() for name in snapshots()}) == 3 * len(names)
    tracemark_test("--snapshot-update")
    assert len(snapshots()) == 3 * len(names)


@pytest.mark.parametrize("selection", ["-k ::a", "--shard 1/2"])
def test_a_partial_update_removes_only_what_no_case_asks_for(selection):
    write_suite("a", "b", "c")
    tracemark_test("--snapshot-update")
    before = snapshots()["b.tracemark"].read_text()
    write_suite("a", "b", n=2)
    done = tracemark_test(f"--snapshot-update {selection}")
    assert "snapshots: 1 written, 1 unused removed" in done.stdout
    assert list(snapshots()) == ["a.tracemark", "b.tracemark"]
    assert snapshots()["b.tracemark"].read_text() == before


@pytest.mark.parametrize(
    ("selection", "written"), [(["-k", "first"], 1), (["--ignore=y.suite.yaml"], 1), (["-n2"], 2)]
)
def test_pytest_updates_ours_beside_syrupys_own(pytester, selection, written):
    pytester.makepyfile(test_first="def test_own(snapshot): assert snapshot == 1")
    write_suite("first")
    write_suite("second", file="y.suite.yaml")
    pytester.runpytest().assert_outcomes(failed=3)
    assert pytester.runpytest("--snapshot-update").ret == pytester.runpytest().ret == 0
    write_suite("first", n=2)
    write_suite("second", file="y.suite.yaml", n=2)
    run = (pytester.runpytest_subprocess if "-n2" in selection else pytester.runpytest)(
        "--snapshot-update", *selection
    )
    assert (run.ret, len(snapshots())) == (0, 2)
    run.stdout.fnmatch_lines([f"tracemark: snapshots: {written} written"])
    pytester.runpytest().assert_outcomes(passed=1 + written, failed=2 - written)


def test_pytest_can_write_only_the_new_ones(pytester):
    write_suite("a")
    pytester.runpytest("--snapshot-update")
    write_suite("a", "b", n=2)
    pytester.runpytest("--snapshot-update-new-only").assert_outcomes(passed=1, failed=1)


def test_a_snapshot_holds_in_every_mode_of_a_published_runtime():
    write_suite("a")
    backend = "x.suite.yaml --backend nemoir-web"
    assert tracemark_test(f"{backend} --snapshot-update").exit_code == 0
    assert tracemark_test(backend).exit_code == 0
    assert "a.nemoir-web.reused.tracemark" in snapshots()
