"""The `browser` backend: what runs in the page, and what happens when the page or the run ends."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import count

import pytest
import wasmtime
from support import ROOT, gated_case, suite_text

import tracemark
from tracemark._support.settings import Settings
from tracemark.backends.registry import open_backend
from tracemark.judge.diff import diff_traces
from tracemark.suite.discovery import find_suites

# Answers `1`, traps on `t`, and never ends on `l`. After a trap it gives nothing but garbage.
FOREIGN_VM = r"""(module
  (memory (export "memory") 1)
  (global $outcome (mut i32) (i32.const 0))
  (data (i32.const 0) "\27\00\00\00{\"kind\":\"result\",\"value\":1,\"prints\":[]}")
  (func (export "ooa_alloc") (param i32) (result i32) (i32.const 1000))
  (func (export "ooa_reset"))
  (func (export "ooa_run_cell") (param $at i32) (param i32 i64) (result i32)
    (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 116))
      (then (global.set $outcome (i32.const 100)) unreachable))
    (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 108)) (then (loop (br 0))))
    (global.get $outcome)))"""

# Replaces a method of one of the page's classes by `wrap(original)`, until `restore()`.
PLANT = """() => {{
  const owner = {owner}.prototype, original = owner.{method};
  owner.{method} = ({wrap})(original);
  globalThis.restore = () => {{ owner.{method} = original; }};
}}"""


def cell_case(code="6 * 7", value=42):
    return tracemark.parse_case({"name": "cell", "cells": [{"code": code, "value": value}]})


@pytest.fixture(scope="module")
def opened():
    with closing(open_backend("browser")) as backend:
        yield backend


@pytest.fixture
def backend(opened):
    opened.start()
    return opened


def run_planted(backend, case, **planted):
    """The case's result with the plant, and where its trace parts from the reference's."""
    reference = tracemark.run_case(case).events
    assert diff_traces(reference, tracemark.run_case(case, backend).events) is None
    backend.link.page.evaluate(PLANT.format(**planted))
    try:
        result = tracemark.run_case(case, backend)
    finally:
        backend.link.page.evaluate("restore()")
    difference = diff_traces(reference, result.events)
    return result, reference[difference.first], result.events[difference.first]


def test_every_cell_and_agent_case_has_wasmtimes_outcomes_and_fuel(backend):
    suites = find_suites([ROOT / "conformance"])
    cases = [case for suite in suites for case in tracemark.load_suite(suite)]
    cells = []
    for case in (case for case in cases if case.kind.feature in ("cells", "agents")):
        here, there = tracemark.run_case(case), tracemark.run_case(case, backend)
        assert (there.verdict, there.outcome) == ("pass", here.outcome), case.id
        assert there.events == here.events, case.id
        cells += [event for event in there.events if event["kind"] == "cell_completed"]
    assert len(cells) > 200
    assert all(type(cell["fuel"]) is int for cell in cells)


def test_a_planted_gap_in_a_policy_is_caught(backend):
    wrap = "starts => function (...args) { return args[0] === 'mock:' || starts.apply(this, args) }"
    result, ours, theirs = run_planted(
        backend, gated_case(), owner="String", method="startsWith", wrap=wrap
    )
    assert (ours["kind"], ours["denied"], theirs["denied"]) == ("policy_checked", True, False)
    assert result.script.calls[1][1]["url"] == "other:a"


def test_planted_fuel_is_caught_though_the_case_passes(backend):
    wrap = "read => function (...args) { return read.apply(this, args) + 1n }"
    result, ours, theirs = run_planted(
        backend, cell_case(), owner="DataView", method="getBigUint64", wrap=wrap
    )
    assert result.verdict == "pass"
    assert theirs == ours | {"fuel": ours["fuel"] + 1}


def test_a_planted_operator_changes_the_outcome_and_fails_the_case(backend):
    wrap = """set => function (bytes, at) {
      return set.call(this, bytes.length === 5 ? bytes.with(2, "+".charCodeAt()) : bytes, at)
    }"""
    result, ours, theirs = run_planted(
        backend, cell_case(), owner="Uint8Array", method="set", wrap=wrap
    )
    assert (result.verdict, ours["value"], theirs["value"]) == ("fail", 42, 13)


def test_one_browser_serves_every_case_and_never_loads_webllm(backend):
    page = backend.link.page
    verdicts = [tracemark.run_case(case, backend).verdict for case in (gated_case(), cell_case())]
    assert (verdicts, backend.link.page) == (["pass", "pass"], page)
    assert backend.start().version.endswith(f" on {page.browser.adapter}")
    scripts = [request.path for request in page.server.requests if request.path.endswith(".js")]
    assert "/lab/backend/main.js" in scripts
    holds_webllm = "async path => (await (await fetch(path)).text()).includes('GrammarMatcher')"
    assert [path for path in scripts if page.evaluate(holds_webllm, path)] == []


def test_only_the_labs_page_may_use_the_socket(backend):
    knock = """url => new Promise(resolve => {
      const socket = new WebSocket(new URL("/", url));
      socket.onopen = () => socket.send("not a message");
      socket.onclose = () => resolve();
    })"""
    backend.link.page.evaluate(knock, backend.link.page.socket_url)
    assert tracemark.run_case(gated_case(), backend).verdict == "pass"


def test_a_crashed_page_costs_one_case(backend):
    page = backend.link.page
    with pytest.raises(Exception, match=r"ERR_ABORTED|crash"):
        page.wait(page.browser.page.goto("chrome://crash"))
    assert tracemark.run_case(cell_case(), backend).verdict == "crash"
    assert tracemark.run_case(gated_case(), backend).verdict == "pass"


def test_an_uncaught_error_is_a_crash_that_names_it(backend):
    backend.link.page.evaluate("setTimeout(() => { throw new Error('nobody catches me') })")
    result = tracemark.run_case(gated_case(), backend)
    assert result.verdict == "crash"
    assert "nobody catches me" in result.reason


def test_another_wasm_runs_in_the_page_and_may_trap_or_hang(tmp_path):
    wasm = tmp_path / "other.wasm"
    wasm.write_bytes(wasmtime.wat2wasm(FOREIGN_VM))
    with closing(open_backend("browser", Settings(cell_vm=wasm, timeout=3))) as backend:
        info = backend.start()
        assert "other.wasm" in info.version
        assert {"cells", "cell-limits"} & info.features == {"cells"}
        results = [tracemark.run_case(cell_case(code, 1), backend) for code in "1t1l1"]
    assert [result.verdict for result in results] == ["pass", "fail", "pass", "timeout", "pass"]
    assert results[1].outcome.error == "CellVMError"
    assert results[1].outcome.message == "the wasm trapped: RuntimeError: unreachable"


def living():
    """Each process with its parent."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


HANG = """
import time
from tracemark.backends.registry import open_backend
backend = open_backend("browser")
backend.start()
backend.link.page.evaluate("setTimeout(() => { for (;;); }, 50)")
try:
    time.sleep(0.2)
    print("hung", flush=True)
    time.sleep(600)
finally:
    backend.close()
"""


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL)],
    ids=["Ctrl-C", "the harness is killed", "its group is killed"],
)
def test_no_browser_outlives_the_run_even_with_a_hung_page(send, number):
    with subprocess.Popen(
        [sys.executable, "-c", HANG], stdout=subprocess.PIPE, process_group=0
    ) as harness:
        assert harness.stdout.readline() == b"hung\n"
        family, parents = {harness.pid}, living()
        while children := {pid for pid in parents if parents[pid] in family} - family:
            family |= children
        send(harness.pid, number)
    assert len(family) > 4
    for tries in count():
        if not (left := family & living().keys()):
            break
        assert tries < 600, left
        time.sleep(0.1)


def test_xdist_workers_each_have_a_browser_and_share_one_report(pytester):
    pytester.makefile(".suite.yaml", answers=suite_text(a=1, b=1, c=1, wrong=2))
    options = ["--tracemark-backend=browser", "--tracemark-report=out", "-n2"]
    pytester.runpytest_subprocess(*options).assert_outcomes(passed=3, failed=1)
    results = json.loads((pytester.path / "out/results.json").read_text())
    assert [(case["backend"], case["verdict"]) for case in results["cases"]] == [
        ("browser", verdict) for verdict in ("pass", "pass", "pass", "fail")
    ]
    assert "Chromium" in results["backends"][0]["version"]
