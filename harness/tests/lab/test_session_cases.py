"""The session case's format, and that its probes catch a runtime that is wrong."""

import shutil
from unittest.mock import AsyncMock

import pytest

import tracemark
from tracemark._support import npm
from tracemark._support.assets import asset
from tracemark._support.settings import Settings
from tracemark.backends.registry import open_backend
from tracemark.errors import InputError
from tracemark.kinds.session.stated_sizes import states_only
from tracemark.lab.page import PageError


def load(tmp_path, steps):
    file = tmp_path / "s.suite.yaml"
    file.write_text("models: [{id: a}]\ncases:\n  - name: c\n    session:\n" + steps)
    return tracemark.load_suite(file)[0]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{load: a}", ":4: the case expects nothing"),
        ("{load: b, expect: {ok: true}}", ":5: `models` has no 'b'"),
        ("{load: a, expect: {phas: network}}", ":5: load has no field 'phas'; did you mean"),
        ("{load: a, look: true}", ":5: .*give exactly one of"),
        ("{sandbox: {code: 'return {}', code_bytes: 4}}", ":5: .*too long to be padded"),
        ("{load: {model: a, during: b}, expect: {ok: true}}", ":5: `models` has no 'b'"),
        ("{load: {model: a, clean_cache: true}}", ":5: .*need `by: retry`"),
        ("{run: {code: '', cancel: true, outlast: true}}", ":5: .*at most one of cancel"),
    ],
)
def test_a_faulty_step_is_refused_with_its_line(tmp_path, step, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, f"      - {step}\n")


def test_the_backend_is_not_told_what_is_expected(tmp_path):
    case = load(tmp_path, "      - {load: a, expect: {phase: network}}\n")
    assert case.plan("envelope").job.body["steps"] == [{"load": "a"}]


@pytest.mark.parametrize(
    ("step", "features"),
    [
        ("fit: {model: a}", {"session"}),
        ("fit: {model: a, device: {unknown: [f16]}}", {"session", "in-app"}),
        ("download: run", {"session", "in-app"}),
    ],
)
def test_a_step_for_an_apps_page_needs_that_feature(tmp_path, step, features):
    case = load(tmp_path, f"      - {{{step}, expect: {{ok: true}}}}\n")
    assert case.features("envelope") == features


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("It fits.", True),
        ("About 1.5 GB, or 1,536 MiB.", True),
        ("1.6GB in powers of ten, or 2 GB.", True),
        ("1.4 GB", False),
        ("1.5 GB and 1537 MB", False),
        ("~NaN GB", False),
        ("1.5e+21 GB", False),
    ],
)
def test_a_stated_size_must_be_a_true_one_as_rounded(text, is_true):
    assert states_only(text, [1536 * 2**20]) is is_true


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """Our session, with a sandbox that has the page's origin and no policy, and no interrupt."""
    lab = tmp_path_factory.mktemp("lab") / "browser-lab"
    shutil.copytree(asset("browser-lab"), lab, ignore=shutil.ignore_patterns("node_modules"))
    for name, right, wrong in [
        ("sandbox/frame.ts", '"allow-scripts"', '"allow-scripts", "allow-same-origin"'),
        ("sandbox/frame.ts", "Content-Security-Policy", "X-Nothing"),
        ("session/engine.ts", "own.proxy.interruptGenerate();", ""),
    ]:
        source = (lab / "src" / name).read_text()
        assert right in source
        (lab / "src" / name).write_text(source.replace(right, wrong))
    backend = open_backend("reference-session", Settings(timeout=60))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(npm, "asset", lambda _: lab)
        backend.start()
    yield backend
    backend.close()


@pytest.mark.parametrize(
    ("suite", "clause", "step"),
    [
        ("sandbox", "browser.sandbox.no-network", "each.sandbox[0]"),
        ("sandbox", "browser.sandbox.no-page", "each.sandbox[0]"),
        ("replies", "session.guard.interrupts", "each.ask[0]"),
    ],
)
def test_every_case_of_a_broken_clause_fails(leaky, suite, clause, step):
    cases = tracemark.load_suite(asset("browser-lab") / f"conformance/{suite}.suite.yaml")
    results = [tracemark.run_case(case, leaky) for case in cases if clause in case.covers]
    assert {tuple(fail.partition(":")[0] for fail in r.fails) for r in results} == {(step,)}


def test_a_step_that_fails_unexpectedly_fails_the_case_at_its_line(leaky, tmp_path):
    steps = "      - {run: {code: 'return {}'}, expect: {result: {}}}\n      - run: {code: 'x'}\n"
    result = tracemark.run_case(load(tmp_path, steps), leaky)
    assert result.verdict == "fail"
    assert result.explain().startswith(f"{tmp_path}/s.suite.yaml:6: c")


def test_a_case_past_its_time_is_a_timeout(tmp_path):
    case = load(tmp_path, "      - {run: {code: 'for (;;);'}, expect: {ok: false}}\n")
    backend = open_backend("reference-session", Settings(timeout=1))
    try:
        assert tracemark.run_case(case, backend).verdict == "timeout"
    finally:
        backend.close()


@pytest.mark.parametrize(
    ("member", "error", "verdict"),
    [("catalog", KeyError("modelId"), "protocol-error"), ("open", PageError("no"), "crash")],
)
def test_a_broken_runtime_is_no_expected_failure(
    leaky, tmp_path, monkeypatch, member, error, verdict
):
    monkeypatch.setattr(leaky._driver, member, AsyncMock(side_effect=error))
    case = load(tmp_path, "      - {catalog: true, expect: {ok: false}}\n")
    assert tracemark.run_case(case, leaky).verdict == verdict
