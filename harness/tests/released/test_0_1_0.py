"""What users stored with 0.1.0, and the programs they wrote from its manual, still work.

The folder `0.1.0` holds files as that release wrote or shipped them. They never change.
"""

import json
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
from manual import PAGES, fenced, run_example
from support import ROOT, command

import tracemark
from tracemark.protocol.trace import load_trace
from tracemark.report.merge import read_results

STORED = Path(__file__).with_name("0.1.0")
MINIMAL = ["--backend", "cmd:python3 minimal.py", "--known", "known.yaml"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    return Path(shutil.copytree(STORED, tmp_path / "project"))


@pytest.mark.parametrize(("suite", "count"), [("greet", 3), ("simulated", 5)])
def test_a_suite_passes(suite, count):
    cases = tracemark.load_suite(STORED / f"{suite}.suite.yaml")
    assert [tracemark.run_case(case).verdict for case in cases] == ["pass"] * count


def test_a_trace_is_that_of_its_case():
    case = tracemark.load_suite(STORED / "greet.suite.yaml")[1]
    stored, now = load_trace(STORED / "trace.jsonl"), tracemark.run_case(case).events
    assert [e | {"message": ""} for e in stored] == [e | {"message": ""} for e in now]


def test_the_minimal_backend_passes_its_gate_before_and_after_an_update(project):
    for update in ([], ["--update-known"], []):
        done = command("test", "greet.suite.yaml", *MINIMAL, *update, cwd=project)
        assert done.returncode == 0, done.stdout
        assert "1 pass, 1 known, 1 unsupported" in done.stdout
    assert "It never checks a reply." in (project / "known.yaml").read_text()


def test_results_open_whole_and_compare_with_new_ones(project):
    stored = json.loads((STORED / "results.json").read_text())["cases"]
    for written, read in zip(stored, read_results([STORED]).cases, strict=True):
        kept = {key: value for key, value in written.items() if key != "file"}
        assert kept.items() <= read.model_dump().items()
    command("test", "greet.suite.yaml", *MINIMAL, "--report", "new", cwd=project)
    assert command("report", "--compare", "results.json", "new", cwd=project).returncode == 0
    assert command("report", "results.json", "--out", "again", cwd=project).returncode == 0


def test_every_packaged_case_keeps_its_suite_and_name():
    for suite, names in json.loads((STORED / "case-names.json").read_text()).items():
        assert set(names) - {case.name for case in tracemark.load_suite(ROOT / suite)} == set()


def test_the_documented_names_are_there():
    names = """Agent AgentContext AgentError CellOutcome CellVM CellVMError CompletionDriver Delta
        InputError ModelAdapter ModelDriver ModelRequest ModelRouter NemoIRRuntimeError Reply Result
        Runtime ScriptedDriver StreamingAdapter Tool ToolCall TracemarkError UiHost WebLLMSession
        WorkflowAgent WorkflowRejected agentic capability compile_source load_suite load_workflow
        open_backend parse_case render_context run_case"""
    modules = """errors agents cells dsl ir.diagnostics reference.replies explore.strategies
        backends.registry backends.serve lab.sources lab.server lab.browser lab.builder"""
    assert [name for name in names.split() if not hasattr(tracemark, name)] == []
    assert all(import_module(f"tracemark.{name}") for name in modules.split())


def test_the_examples_of_the_manual_run():
    examples = fenced(STORED / "manual.md", "python")
    assert len(examples) == 10
    # Those that today's manual still shows are run with it.
    current = {source for page in PAGES for source in fenced(page, "python")}
    for source in sorted(set(examples) - current):
        run_example(source)
