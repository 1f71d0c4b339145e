import json
import shlex
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, command, gated_case, suite_text

from tracemark import load_suite, open_backend, parse_case, run_case
from tracemark._support.settings import Settings
from tracemark.backends.base import BackendFault
from tracemark.backends.wire import WireBackend
from tracemark.judge.diff import diff_traces
from tracemark.protocol.features import FEATURES, IR_ONLY

PYTHON = f"cmd:{shlex.quote(sys.executable)}"
MISBEHAVING = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('misbehaving.py')))}"


def named(workflow, **inputs):
    source = f'workflow {workflow} {{ stage A {{ prompt: "a" }} }}'
    model = {"A": [{"output": {}}]}
    return parse_case(
        {
            "name": "x",
            "workflow": source,
            "inputs": inputs,
            "model": model,
            "expect": {"output": {}},
        }
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def all_ended(pids_file):
    states = subprocess.run(
        ["ps", "-o", "stat=", "-p", pids_file.read_text().replace(" ", ",")],
        capture_output=True,
        text=True,
        check=False,
    )
    return all(state.startswith("Z") for state in states.stdout.split())


def test_the_reference_gives_the_same_verdicts_and_traces_over_the_protocol():
    files = sorted((ROOT / "conformance").glob("*.suite.yaml"))
    cases = [case for file in files for case in load_suite(file)]
    cases += [gated_case(expect={"calls": []}), gated_case(model={})]
    served = open_backend(f"{PYTHON} -m tracemark.backends.serve", Settings(timeout=120))
    with closing(served):
        for case in cases:
            here, there = run_case(case), run_case(case, served)
            assert (there.verdict, there.fails) == (here.verdict, here.fails), there.explain()
            assert diff_traces(here.events, there.events) is None, case.id


def test_the_documented_example_passes_its_suite():
    folder = ROOT / "fixtures" / "backends"
    backend = f"{PYTHON} {shlex.quote(str(folder / 'minimal.py'))}"
    assert command("test", folder, "--backend", backend).returncode == 0


@pytest.mark.parametrize(
    ("workflow", "verdict", "cause"),
    [
        ("Crash", "crash", "exited with status 3"),
        ("Orphan", "crash", "exited with status 4"),
        ("Hang", "timeout", "did not finish in time"),
        ("Chatter", "protocol-error", '"starting up": it is not JSON'),
        ("Huge", "protocol-error", "a line over 32 MiB"),
        ("Unknown", "protocol-error", "status"),
        ("Stale", "protocol-error", "not part of the run"),
        ("Deep", "protocol-error", "nested more than 256 levels"),
        ("Endless", "protocol-error", "asks without end"),
    ],
)
def test_misbehaviour_costs_one_case(tmp_path, monkeypatch, workflow, verdict, cause):
    monkeypatch.chdir(tmp_path)
    limit = Settings(timeout=4 if workflow == "Hang" else 60)
    with closing(open_backend(MISBEHAVING, limit)) as backend:
        result = run_case(named(workflow), backend)
        assert result.verdict == verdict
        assert cause in result.explain()
        assert f"log of {workflow}" in result.explain()
        if workflow in ("Hang", "Orphan"):
            wait_until(lambda: all_ended(tmp_path / "pids"))
        assert run_case(named("Fine"), backend).verdict == "pass"


def test_a_large_job_and_much_logging_block_nothing():
    with closing(open_backend(MISBEHAVING, Settings(timeout=60))) as backend:
        assert run_case(named("Noisy", text="\u2028" * 2**20), backend).verdict == "pass"


def test_a_call_after_the_last_case_turns_the_run_red(tmp_path):
    (tmp_path / "late").touch()
    (tmp_path / "x.suite.yaml").write_text(suite_text(a=1))
    done = command("test", ".", "--backend", MISBEHAVING, cwd=tmp_path)
    assert done.returncode == 1
    assert "after its last case" in done.stdout


@pytest.mark.parametrize(
    ("backend", "status"), [("cmd:true", 1), ("cmd:no-such-program", 2), ("cmd:", 2)]
)
def test_a_backend_that_never_starts_is_not_green(tmp_path, backend, status):
    (tmp_path / "x.suite.yaml").write_text(suite_text(a=1, b=1, c=1))
    assert command("test", tmp_path, "--backend", backend).returncode == status


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_ended_run_leaves_no_process_and_no_green_report(tmp_path, ending):
    (tmp_path / "x.suite.yaml").write_text(suite_text(a=1))
    assert command("test", ".", "--report", "out", cwd=tmp_path).returncode == 0
    (tmp_path / "x.suite.yaml").write_text(suite_text(a=1).replace("workflow W", "workflow Hang"))
    arguments = ["test", ".", "--backend", MISBEHAVING, "--timeout", "600", "--report", "out"]
    with subprocess.Popen(
        [sys.executable, "-m", "tracemark", *arguments],
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        # A shell starts background jobs with Ctrl-C ignored.
    ) as harness:
        try:
            wait_until((tmp_path / "pids").exists)
        finally:
            harness.send_signal(ending)
        assert harness.wait() != 0
    wait_until(lambda: all_ended(tmp_path / "pids"))
    assert json.loads((tmp_path / "out" / "results.json").read_text())["complete"] is False


class Recorded:
    """A channel that plays lines back."""

    def __init__(self, lines):
        hello = {"type": "hello", "protocol_version": 1, "name": "", "version": ""}
        self.lines = iter(
            [json.dumps(hello | {"features": sorted(set(FEATURES) - {IR_ONLY})}).encode(), *lines]
        )

    def receive(self, deadline):
        if (line := next(self.lines, None)) is None:
            raise BackendFault("crash", "no more lines")
        return line

    def send(self, line, deadline):
        pass

    def log(self):
        return ""

    def close(self, *, gently):
        return b""


WORDS = st.sampled_from(["A", "fetch", "ask", "http.fetch", "ModelProviderError", "\ud800"])
ANY = st.recursive(
    st.none() | st.booleans() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
KINDS = st.sampled_from(
    ["stage_started", "policy_denied", "policy_checked", "tool_call_started", "run_completed"]
)


def message(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), "run": st.just(1), **fields})


EVENT = st.fixed_dictionaries(
    {"kind": KINDS}, optional=dict.fromkeys(["stage", "capability", "tool", "args", "output"], ANY)
)
MESSAGES = st.lists(
    message("event", event=EVENT)
    | message("model", stage=WORDS, output_schema=st.dictionaries(WORDS, ANY, max_size=1))
    | message("tool", tool=WORDS, args=ANY),
    max_size=8,
)
DONE = message(
    "done",
    status=st.sampled_from(["completed", "failed", "rejected", "cancelled", "accepted"]),
    output=ANY,
    ir=st.none() | st.fixed_dictionaries({"nodes": ANY}),
)
DEMANDING = gated_case(
    expect={
        "output": {"ok": True, "note": None},
        "ir": {"nodes": {"A": {"prompt": "Count the sheep."}}},
        "path": ["A", "B"],
        "calls": [{"tool": "ask", "args_contain": {"message": "http"}}, {"tool": "fetch"}],
        "requests": [{"admits": [{}], "mentions": ["sheep"]}],
        "events": [{"kind": "policy_denied", "stage_contains": "A"}],
    }
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(MESSAGES, DONE.map(lambda done: json.dumps(done).encode()) | st.binary(min_size=1))
def test_no_conversation_breaks_the_harness_or_passes_by_accident(messages, last):
    lines = [*(json.dumps(message).encode() for message in messages), last]
    result = run_case(DEMANDING, WireBackend(lambda: Recorded(lines)))
    assert result.verdict in ("fail", "protocol-error", "crash")
    assert result.explain().encode()


def test_a_call_after_an_only_case_is_that_cases_verdict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "late").touch()
    assert run_case(named("Fine"), MISBEHAVING).verdict == "protocol-error"


def test_a_backend_cannot_get_past_a_gate_by_declining_a_case(tmp_path):
    (tmp_path / "a.suite.yaml").write_text(suite_text(a=1))
    (tmp_path / "b.suite.yaml").write_text(suite_text(b=1).replace(" W ", " Declines "))

    def gate(*more):
        return command("test", ".", "--backend", MISBEHAVING, "--known", "k", *more, cwd=tmp_path)

    gate("--update-known")
    (tmp_path / "decline").touch()
    done = gate()
    assert done.returncode == 1
    assert "the backend declined it (not today)" in done.stdout
    gate("--update-known")
    assert gate().returncode == 0


def test_a_lone_surrogate_in_an_event_crosses_xdist(pytester):
    (pytester.path / "x.suite.yaml").write_text(suite_text(a=1).replace(" W ", " Surrogate "))
    options = f"--tracemark-backend={MISBEHAVING}", "--tracemark-timeout=60"
    pytester.runpytest_subprocess("-n1", "--tracemark-report=o", *options).assert_outcomes(passed=1)


def test_a_mistyped_feature_is_refused_since_it_would_leave_cases_out():
    hello = {"type": "hello", "protocol_version": 1, "name": "a", "version": "1"}
    channel = Recorded([])
    channel.lines = iter([json.dumps(hello | {"features": ["x-own", "streamin"]}).encode()])
    result = run_case(gated_case(), WireBackend(lambda: channel))
    assert result.verdict == "protocol-error"
    assert "did you mean 'streaming'" in result.reason
