"""A run is green only if it tested what its user takes it to have tested."""

from pathlib import Path

import pytest
from gate_support import add_backend, stored_cases, tracemark_test
from support import suite_text

from tracemark.backends.base import Unsupported
from tracemark.backends.packages import settings_for
from tracemark.backends.reference import ReferenceBackend
from tracemark.errors import InputError
from tracemark.kinds.foreign import load_found_suite
from tracemark.protocol.jobs import BackendInfo, Outcome

SUITE = Path("x.suite.yaml")


@pytest.fixture
def packaged(monkeypatch, tmp_path_factory):
    """One case stands in for the packaged suites, which take long to load."""
    folder = tmp_path_factory.mktemp("packaged")
    (folder / "ours.suite.yaml").write_text(suite_text(packaged=1))
    monkeypatch.setattr("tracemark.selection.asset", lambda _: folder)


@pytest.mark.parametrize(
    ("backend", "has_suite", "names", "said"),
    [
        (
            "reference",
            True,
            ["mine"],
            "ran the suites below the working folder (deep/x.suite.yaml)\n",
        ),
        ("other", True, ["mine", "packaged"], "(deep/x.suite.yaml), and the packaged suites"),
        ("reference", False, ["packaged"], "ran the packaged suites"),
    ],
)
def test_with_no_path_the_users_suites_run(packaged, monkeypatch, backend, has_suite, names, said):
    add_backend(monkeypatch, "other")
    if has_suite:
        Path("deep").mkdir()
        Path("deep", SUITE).write_text(suite_text(mine=2))
    done = tracemark_test(f"--backend {backend} --report out")
    assert (done.exit_code, list(stored_cases())) == (int(has_suite), names)
    assert said in done.stdout


def test_with_no_path_an_app_runs_the_users_suites_alone(packaged):
    Path("mine.py").write_text("def run(app): return 'no'")
    SUITE.write_text("cases: [{name: mine, prompt: a, model: [{text: b}], expect: {output: b}}]")
    assert tracemark_test("--backend app:mine:run --report out").exit_code == 1
    assert list(stored_cases()) == ["mine"]


def test_packaged_suites_can_be_named_beside_ones_own():
    SUITE.write_text(suite_text(mine=2))
    done = tracemark_test("tracemark:conformance/retries.suite.yaml --report out")
    assert done.exit_code == 0
    assert all(case["file"] == "conformance/retries.suite.yaml" for case in stored_cases().values())


def test_a_declined_case_is_red_unless_the_known_failures_list_it(monkeypatch):
    def decline_the_second(job, script, run):
        jobs.append(job)
        if len(jobs) % 2 == 0:
            raise Unsupported("too hard")
        return run(job, script)

    jobs = []
    add_backend(monkeypatch, "shy", decline_the_second)
    SUITE.write_text(suite_text(a=1, b=1))
    Path("k.yaml").write_text("version: 1\nbackend: shy\nfailures: []")
    Path("empty").mkdir()
    for known in ("", "--known k.yaml", "--known empty", "--known shipped"):
        done = tracemark_test(f"x.suite.yaml --backend shy {known}")
        assert done.exit_code == 1
        assert "the backend declined it (too hard)" in done.stdout
    for update in ("--update-known", ""):
        assert tracemark_test(f"x.suite.yaml --backend shy --known k.yaml {update}").exit_code == 0


@pytest.mark.parametrize(
    ("backends", "options", "message"),
    [
        ([], {"packages": ["nemoir-runtime=1"]}, "yours would go untested"),
        (["nemoir-web", "browser"], {"packages": ["nemoir-runtime=1"]}, "used by nemoir-python"),
        (["nemoir-python"], {"packages": ["@nemoir/web-runtime=1"]}, "untested"),
        (["nemoir-web"], {"packages": ["@mlc-ai/web-llm=1"]}, "untested"),
        (["cmd:mine", "app:a:b"], {"packages": ["@nemoir/compiler-wasm=1"]}, "untested"),
        (["nemoir-python"], {"packages": ["nemoir-runtim=1"]}, "did you mean 'nemoir-runtime'"),
        (["nemoir-web"], {"cell_vm": Path("vm.wasm")}, "untested"),
    ],
)
def test_an_option_that_no_chosen_backend_uses_is_refused(project, backends, options, message):
    with pytest.raises(InputError, match=message):
        settings_for(backends, project, **options)


def test_one_user_of_a_package_is_enough_and_a_project_may_name_more(project):
    Path("pyproject.toml").write_text('[tool.tracemark.packages]\n"@mlc-ai/web-llm" = "1"')
    settings = settings_for(["reference", "nemoir-python"], project, packages=["nemoir-runtime=2"])
    assert settings.packages["nemoir-runtime"] == "2"
    Path("pyproject.toml").write_text('[tool.tracemark.packages]\n"web-llm" = "1"')
    with pytest.raises(InputError, match="unknown package 'web-llm'"):
        settings_for(["webllm"], project)


@pytest.mark.parametrize(
    "text",
    [
        "actor: AcceptanceTester\nmodules:\n  enabled: [WebDriver]",
        "suite: chart\ntemplates: [a.yaml]\ntests:\n  - it: works\n    asserts: [{isKind: a}]",
        "name: api\ncases:\n  - name: a\n    request: {url: /}\n    expect: {status: 200}",
        "cases:\n  - prompt: Say hello.\n    expected: hello",
        "- name: a\n  run: make\n---\n- !include b.yaml",
        "{{ range .Items }}\nimage: {{ . }}\n{{ end }}",
    ],
)
def test_another_tools_suite_is_left_out_and_named(text):
    SUITE.write_text(suite_text(a=1))
    Path("other.suite.yaml").write_text(text)
    for path in ("", "."):
        done = tracemark_test(path)
        assert done.exit_code == 0
        assert "left out other.suite.yaml" in done.stdout
    with pytest.raises(InputError, match=r"other\.suite\.yaml"):
        tracemark_test("other.suite.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# To do.",
        "cases:",
        "version: 2\ncases: [{name: a}]",
        suite_text(a=1).replace("cases", "tests"),
        suite_text(a=1).replace("  - name", "\t- name"),
        "workflow: {file: a.nemo}",
        "worklow: {file: a.json}\ncsaes: [{name: a, expect: {path: [A]}}]",
        "cases:\n  - name: a\n    expect: {path: [A]}",
        "cases:\n  - name: a\n    promt: b\n    model: [{text: c}]\n    expect: {output: c}",
        "- name: a\n  prompt: b\n  model: [{text: c}]\n  expect: {output: c}",
        "cases:\n  - name: a\n    prompt: b",
        "cases:\n  - name: a\n    cells: [{code: 1, value: [}]",
        "<<<<<<< HEAD\nagent: {name: A}\ncases:\n  - expect: {output: 1}",
        '{"cases": [{"name": "a", "session": [], }',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_broken_suite_of_ours_is_never_taken_for_another_tools(text, encoding):
    SUITE.write_text(text, encoding)
    with pytest.raises(InputError):
        load_found_suite(SUITE)


@pytest.mark.parametrize(
    ("features", "held"),
    [([], "spec –"), (["ir-validation"], "spec 0 of 1")],
    ids=["unasked", "asked"],
)
def test_a_backend_that_accepts_everything_holds_no_rule_of_validation(monkeypatch, features, held):
    info = BackendInfo("lax", "", frozenset({"workflows", "raw-ir", "native", *features}))
    monkeypatch.setattr(ReferenceBackend, "start", lambda _: info)
    monkeypatch.setattr(ReferenceBackend, "run", lambda *_: Outcome("accepted", phase="import"))
    done = tracemark_test("tracemark:conformance/ir-validation.suite.yaml -k ir.unique-priorities")
    assert "1 pass" in done.stdout
    assert f"clauses held: {held}\n" in done.stdout
