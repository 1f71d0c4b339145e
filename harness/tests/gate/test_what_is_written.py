"""What a run prints and stores: each cause once, its modes, and nothing private."""

import json
import shlex
from pathlib import Path

import pytest
from gate_support import add_backend, stored_cases, tracemark_test
from support import ROOT, command, suite_text

from tracemark import load_suite, run_case
from tracemark._support import npm
from tracemark.errors import SetupError
from tracemark.explore.saving import save_cases
from tracemark.protocol.jobs import Mode, Outcome

SUITE = Path("x.suite.yaml")
SECRETS = "sk-live-4242", "hunterTWO", "sk-other-777"


def fetching(expect, policy="", protocol="native"):
    args = {
        "url": "https://ann:hunterTWO@example.test/a",
        "method": "GET",
        "headers": {"Authorization": "Bearer sk-live-4242"},
    }
    return {
        "name": "fetches",
        "workflow": f'workflow W {{ input {{ token: string }} {policy} stage A {{ prompt: "a" '
        "requires: http.fetch output: { ok: bool } } }",
        "options": {"protocol": protocol},
        "inputs": {"token": "sk-live-4242"},
        "tools": {"get": {"capability": "http.fetch", "always": {}}},
        "model": {"A": [{"calls": [{"tool": "get", "args": args}]}, {"output": {"ok": True}}]},
        "expect": expect(args),
    }


def calls_with(args, **changes):
    return {"calls": [{"tool": "get", "args": args | changes}]}


@pytest.mark.parametrize("protocol", ["native", "envelope"])
def test_no_credential_is_written_and_the_judge_sees_the_true_ones(project, protocol):
    other = {"Authorization": "Bearer sk-other-777"}
    case = fetching(lambda a: calls_with(a, headers=other) | {"snapshot": True}, "", protocol)
    SUITE.write_text(json.dumps({"cases": [case]}))
    done = tracemark_test("--report out --snapshot-update")
    assert done.exit_code == 1
    tracemark_test("--known k.yaml --update-known")
    assert tracemark_test("--known k.yaml").exit_code == 0
    files = [file for file in project.rglob("*") if file.is_file() and file.name != SUITE.name]
    texts = [done.stdout, *(file.read_text() for file in files)]
    assert len(files) == 7
    assert [secret for secret in SECRETS for text in texts if secret in text] == []
    assert "ann:***@example.test" in Path("out/results.json").read_text()

    SUITE.write_text(json.dumps({"cases": [fetching(calls_with, "", protocol)]}))
    assert tracemark_test().exit_code == 0


def test_a_trace_holds_no_credential():
    SUITE.write_text(json.dumps({"cases": [fetching(calls_with)]}))
    trace = command("run", SUITE, "--json").stdout
    assert "Bearer ***" in trace
    assert not any(secret in trace for secret in SECRETS)


def test_an_entry_from_before_masking_still_matches():
    other = {"Authorization": "Bearer sk-other-777"}
    SUITE.write_text(json.dumps({"cases": [fetching(lambda a: calls_with(a, headers=other))]}))
    (mismatch,) = run_case(*load_suite(SUITE)).mismatches
    assert "sk-live-4242" in mismatch.summary
    entry = {"suite": SUITE.name, "case": "fetches", "fails": [mismatch.summary]}
    Path("k.yaml").write_text(
        json.dumps({"version": 1, "backend": "reference", "failures": [entry]})
    )
    assert tracemark_test("--known k.yaml").exit_code == 0


def test_a_generated_case_is_masked_although_its_run_depends_on_the_secret(tmp_path):
    policy = 'policy { deny http.fetch(url) if not url.contains("erTW") }'
    plain, dependent = fetching(calls_with), fetching(calls_with, policy)
    (warning,) = save_cases(tmp_path / SUITE, [plain, dependent | {"name": "dependent"}], "")
    assert not any(secret in (tmp_path / SUITE).read_text() for secret in SECRETS)
    assert "'dependent' depends on a credential" in warning


def test_reports_hold_no_absolute_path(project, tmp_path_factory, monkeypatch):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    message = f'File "{ROOT}/harness/a.py"\nat file://{Path.home()}/b.js, in {project}/c'
    add_backend(monkeypatch, "broken", lambda *_: Outcome("failed", error="E", message=message))
    (elsewhere / SUITE).write_text(suite_text(a=1))
    (elsewhere / "k.yaml").write_text("failures: [{suite: y.suite.yaml, case: a, fails: [b]}]")
    SUITE.write_text(suite_text(b=f"'{Path.home()}/data'"))
    paths = f"{elsewhere} {project / SUITE}"
    tracemark_test(f"{paths} --backend broken --known {elsewhere}/k.yaml --report out")
    for file in Path("out").iterdir():
        assert not any(str(path) in file.read_text() for path in (ROOT, project, elsewhere)), file
    assert "at ~/b.js, in c" in stored_cases()["a"]["detail"]
    # What a case itself says stays.
    assert f"{Path.home()}/data" in stored_cases()["b"]["source"]


def test_the_terminal_tells_one_cause_once(monkeypatch):
    def fail_to_import(job, script, run):
        message = f"module pkg_{id(job)}: No module named 'gone'"
        return Outcome("failed", error="ImportError", message=message, phase="import")

    add_backend(monkeypatch, "broken", fail_to_import)
    SUITE.write_text(suite_text(**{f"case{number}": 1 for number in range(100)}))
    lines = tracemark_test("x.suite.yaml --backend broken").stdout.splitlines()
    assert lines[0].startswith("FAIL on broken, 100 cases: ImportError: module")
    assert "  and 94 more" in lines
    assert len(lines) < 20
    SUITE.write_text(suite_text(a=2, b=3))
    assert tracemark_test().stdout.count("FAIL on reference") == 2


def test_a_fixed_case_counts_toward_its_clause():
    head = "covers: [retry.default]\n"
    SUITE.write_text(head + suite_text(a=2))
    assert "agreed 0 of 1" in tracemark_test("--known k.yaml --update-known").stdout
    SUITE.write_text(head + suite_text(a=1))
    done = tracemark_test("--known k.yaml")
    assert (done.exit_code, "agreed 1 of 1" in done.stdout) == (1, True)


def test_every_report_names_the_failing_mode(monkeypatch):
    def wrong_when_streamed(job, script, run):
        outcome = run(job, script)
        return Outcome("completed", {"n": 5}) if job.mode == "streamed" else outcome

    add_backend(monkeypatch, "two", wrong_when_streamed, modes=(Mode("plain"), Mode("streamed")))
    SUITE.write_text(suite_text(a=1))
    assert "mode streamed" in tracemark_test("x.suite.yaml --backend two --report out").stdout
    case = stored_cases()["a"]
    assert (case["mode"], case["modes"]) == ("streamed", {"plain": "pass", "streamed": "fail"})
    assert "fail in streamed" in Path("out/junit.xml").read_text()
    assert "| fail | streamed |" in Path("out/summary.md").read_text()


def test_a_copied_case_runs_from_any_folder_and_so_does_its_command(project, tmp_path_factory):
    Path("w.nemo").write_text('workflow W {\n  stage A { prompt: "a" output: { n: number } }\n}\n')
    SUITE.write_text(
        "expect: {absent: [{kind: stage_started, stage: B}]}\ncases:\n"
        "  - name: -it's $HOME\n    workflow: {file: w.nemo}\n"
        "    model: {A: [{output: {n: 1}}]}\n    expect: {path: [A]}\n"
        "  - name: other\n    workflow: 'workflow W { stage B { prompt: \"b\" } }'\n"
        "    expect: {path: [B]}\n"
    )
    tracemark_test("--report out")
    case = stored_cases()["-it's $HOME"]
    copy = tmp_path_factory.mktemp("copy") / SUITE
    copy.write_text(case["source"])
    assert run_case(*load_suite(copy)).verdict == "pass"
    assert command(*shlex.split(case["command"])[1:]).returncode == 0


def test_a_checkout_that_is_not_installed_gets_a_one_line_hint(project, monkeypatch):
    def fail(title, *_, **__):
        raise SetupError(f'{title} failed:\n✘ [ERROR] Could not resolve "zod"\n' + "…\n" * 50)

    monkeypatch.setenv("TRACEMARK_CACHE", str(project / "cache"))
    monkeypatch.setattr(npm, "ensure_packages", lambda _: project / "cache" / "npm")
    monkeypatch.setattr(npm.cache, "run_step", fail)
    Path("runtime").mkdir()
    Path("runtime/package.json").write_text('{"dependencies": {"fflate": "1", "zod": "1"}}')
    with pytest.raises(SetupError, match=r"\A.*runtime: .*no node_modules: run `npm ci`.*\Z"):
        npm.bundle(["node-backend"], "node", {"@nemoir/web-runtime": "./runtime"})
    # One that is out of date, or that only lies in a folder above.
    Path("node_modules").mkdir()
    with pytest.raises(SetupError, match=r"\A.*runtime: .*lacks zod: run `npm ci`.*\Z"):
        npm.bundle(["node-backend"], "node", {"@nemoir/web-runtime": "./runtime"})


def test_simulation_and_coverage_hold_no_credential_and_no_absolute_path(project):
    Path("w.nemo").write_text(
        'workflow W { policy { deny http.fetch(url) if url.eq("https://ann:hunterTWO@a.test") } '
        'stage A { exec: http.fetch(url: "https://ann:hunterTWO@a.test", method: "GET") } }'
    )
    texts = [command("simulate", project / "w.nemo", "--report", "out", "--out", SUITE).stdout]
    texts.append(tracemark_test(f"{project / SUITE} --coverage --report out").stdout)
    reports = [file.read_text() for file in Path("out").iterdir()]
    assert len(reports) == 8
    assert not any("hunterTWO" in text for text in [*texts, *reports])
    assert not any(str(project) in text for text in reports)
    assert '"pages":["coverage.html","simulation.html"]' in Path("out/index.html").read_text()
