"""`tracemark lab live` and its files. Unsteered, the steering model answers with noise."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest
from support import GATED, ROOT, command, gated_case

from tracemark.errors import InputError
from tracemark.explore.live.cases import load_cases, packaged_folder
from tracemark.kinds.loading import load_suite
from tracemark.lab.builder import STEERING_MODEL_ID
from tracemark.protocol.exchange import Generation

YES = 'workflow Yes { input { topic: string } stage A { prompt: "Yes?" output: { yes: bool } } }'
AGENT = "agent: {agentic: {act: {}}}"


def load(tmp_path, text, name="x.live.yaml"):
    (tmp_path / name).write_text(text)
    return load_cases([tmp_path / name])


def test_every_kind_of_path_runs_and_is_reported_and_saved(tmp_path):
    (tmp_path / "yes.nemo").write_text(YES)
    (tmp_path / "x.live.yaml").write_text(f"cases: [{{name: acts, {AGENT}}}]")
    suite = [gated_case().origin.raw, {"name": "sums", "cells": [{"code": "1", "value": 1}]}]
    (tmp_path / "x.suite.yaml").write_text(json.dumps({"cases": suite}))
    options = ["max_tokens=1", "temperature=0", "max_model_retries=0"]
    done = command(
        *("lab", "live", ".", "yes.nemo", "-i", "topic=\x1b[2J", "--model", STEERING_MODEL_ID),
        *(word for option in options for word in ("-o", option)),
        *("--save", "out/run.suite.yaml", "--report", "report"),
        cwd=tmp_path,
    )
    results = json.loads((tmp_path / "report" / "results.json").read_text())
    # No reply of one token is valid, on either side.
    assert {case["name"]: case["verdict"] for case in results["cases"]} == {
        "acts": "pass",
        "gated": "pass",
        "sums": "unsupported",
        "yes": "pass",
    }
    assert (done.returncode, results["complete"]) == (0, True)
    assert results["backends"][0]["version"].startswith(f"{STEERING_MODEL_ID} on ")
    assert "model says" in done.stdout

    assert "file: ../yes.nemo" in (tmp_path / "out" / "run.suite.yaml").read_text()
    replayed = command("test", "out", "--report", "replay", cwd=tmp_path)
    assert (replayed.returncode, "3 pass" in replayed.stdout) == (0, True)
    assert command("report", "report", "replay", "--out", "all", cwd=tmp_path).returncode == 0
    merged = json.loads((tmp_path / "all" / "results.json").read_text())
    assert [backend["backend"] for backend in merged["backends"]] == ["live", "reference"]


def test_a_true_difference_exits_1_with_both_traces(tmp_path):
    """The web runtime ignores the limits in `defaults`, as docs/findings.md says."""
    case = {"name": "a", "workflow": YES, "inputs": {"topic": "a"}, "generation": {"max_tokens": 1}}
    case["defaults"] = {"max_model_retries": 0}
    (tmp_path / "x.live.yaml").write_text(json.dumps({"cases": [case]}))
    done = command("lab", "live", ".", "--model", STEERING_MODEL_ID, "--report", "r", cwd=tmp_path)
    assert done.returncode == 1
    assert re.search(r"browser +reference\s.*≠ +4 +model_retry .* 4 +run_failed", done.stdout, re.S)
    (record,) = json.loads((tmp_path / "r" / "results.json").read_text())["cases"]
    assert record["fails"][0] == "the run passed max_model_retries, which is 0"
    assert record["reference_events"][3]["kind"] == "run_failed"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["yes.nemo"], "the input topic is missing"),
        (["none.live.yaml"], "none.live.yaml: no such file"),
        (["-i", "a=b"], "--input needs a workflow file"),
        (["-k", "no such case"], "no case matches"),
        (["-o", "protocol=native"], "no native calls"),
        (["cells.suite.yaml"], "none of the cases asks a model"),
        (["--save", "cells.suite.yaml"], "not as Tracemark wrote it"),
    ],
)
def test_bad_usage_exits_2_before_a_browser_starts(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.setenv("TRACEMARK_CHROMIUM", "no-such-program")
    (tmp_path / "yes.nemo").write_text(YES)
    (tmp_path / "cells.suite.yaml").write_text("cases: [{name: a, cells: [{code: '1', value: 1}]}]")
    done = command("lab", "live", *arguments, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("expect: {output: 1}", "a live case has no 'expect'"),
        ("model: {}", "a live case has no 'model'"),
        ("generation: {max_token: 1}", "unknown key 'max_token'"),
        ("generation: {max_tokens: 0}", "max_tokens"),
        ("cells: []", "a live case has no 'cells'"),
        ("arg: []", "unknown key 'arg'"),
    ],
)
def test_a_fault_in_a_live_file_names_its_line(tmp_path, line, cause):
    for text in (
        f"cases:\n  - name: a\n    {AGENT}\n    {line}\n",
        f"cases:\n  - name: a\n    {AGENT}\n{line}\n",
    ):
        with pytest.raises(InputError, match=cause) as error:
            load(tmp_path, text)
        assert error.value.line == 4


def test_a_live_file_needs_a_valid_workflow(tmp_path):
    with pytest.raises(InputError, match="the workflow is refused"):
        load(tmp_path, "cases: [{name: a, workflow: 'workflow {'}]")


def test_a_cases_generation_replaces_the_files_and_the_command_line_wins(tmp_path):
    text = f"""
        generation: {{max_tokens: 7, temperature: 1}}
        cases:
          - {{name: a, {AGENT}}}
          - {{name: b, generation: {{max_tokens: 9}}, workflow: {json.dumps(GATED)}}}
    """
    first, second = load(tmp_path, text)
    assert first.generation == Generation(temperature=1, max_tokens=7)
    assert second.generation == Generation(max_tokens=9)
    assert second.with_options({"max_tokens": 2}).base()["options"]["max_tokens"] == 2


def test_the_packaged_cases_are_greedy_and_short():
    cases = load_cases([packaged_folder()])
    assert len(cases) >= 5
    assert all(c.generation.temperature == 0 and c.generation.max_tokens <= 40 for c in cases)


def test_ctrl_c_keeps_the_cases_that_ended(tmp_path):
    (tmp_path / "x.live.yaml").write_text(f"""
        {AGENT}
        cases:
          - {{name: brief, generation: {{max_tokens: 1}}}}
          - {{name: lengthy, generation: {{max_tokens: 20000, temperature: 2}}}}
    """)
    arguments = ["--model", STEERING_MODEL_ID, "--save", "x.suite.yaml", "--report", "r"]
    with subprocess.Popen(
        [sys.executable, "-m", "tracemark", "lab", "live", "x.live.yaml", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        next(line for line in process.stdout if line.endswith("::lengthy\n"))
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        rest = process.stdout.read()
    assert (process.returncode, "Traceback" in rest) == (130, False), rest
    assert [case.name for case in load_suite(tmp_path / "x.suite.yaml")] == ["brief"]
    results = json.loads((tmp_path / "r" / "results.json").read_text())
    assert (results["complete"], len(results["cases"])) == (False, 1)


def test_the_live_file_of_the_manual_loads(tmp_path):
    (example,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "live.md").read_text(), re.S)
    assert [case.generation.max_tokens for case in load(tmp_path, example)] == [64, 64]
