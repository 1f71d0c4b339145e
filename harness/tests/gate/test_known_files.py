"""Known-failure files: causes, files that extend others, and updates."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gate_support import add_backend, stored_cases, tracemark_test
from support import ROOT, suite_text

from tracemark._support.documents import load_document
from tracemark.errors import InputError
from tracemark.protocol.jobs import Outcome
from tracemark.report.known import (
    NO_REASON,
    CaseKey,
    KnownFailures,
    Observed,
    load_known,
    update_known,
)

SUITE = Path("x.suite.yaml")
FAILS = "fails: ['output.n: expected 2, got 1']"
BASE = f"""\
backend: reference
causes: {{off-by-one: It counts from 0.}}
failures:
  - {{suite: x.suite.yaml, case: a, cause: off-by-one, {FAILS}}}
  - {{suite: x.suite.yaml, case: b, cause: off-by-one, {FAILS}}}
features: [workflows, x-old]
"""


def stored(name):
    return load_document(Path(name)).value


def test_a_missing_file_says_how_to_get_one():
    with pytest.raises(InputError, match=r"(?s)known\.yaml: cannot read.*--update-known writes it"):
        load_known("known.yaml", ["reference"])


def reasons(name):
    return {key.case: entry.reason for key, entry in KnownFailures(Path(name)).entries.items()}


def test_a_version_1_file_opens_and_its_update_states_a_shared_reason_once():
    SUITE.write_text(suite_text(a=2, b=2, c=2))
    entries = [("a", "Off by one."), ("b", "Off by one."), ("c", "Its own.")]
    Path("k.yaml").write_text(
        "version: 1\nbackend: reference\nfailures:\n"
        + "".join(
            f"  - {{suite: x.suite.yaml, case: {case}, reason: {why}, seen: v{case}, {FAILS}}}\n"
            for case, why in entries
        )
    )
    assert tracemark_test("--known k.yaml").exit_code == 0
    tracemark_test("--known k.yaml --update-known")
    assert Path("k.yaml").read_text().count("Off by one.") == 1
    assert reasons("k.yaml") == dict(entries)
    assert [e.seen for e in KnownFailures(Path("k.yaml")).entries.values()] == ["va", "vb", "vc"]


def test_a_file_that_extends_another_holds_only_the_differences_and_keeps_its_comments():
    SUITE.write_text(suite_text(a=2, b=1, c=2))
    Path("base.yaml").write_text(BASE)
    Path("own").mkdir()
    Path("own/k.yaml").write_text("# Ours.\nextends: ../base.yaml\ncauses:\n  # Soon.\n  x: Why.\n")
    assert tracemark_test("--known own/k.yaml").exit_code == 1
    tracemark_test("--known own/k.yaml --update-known --cause off-by-one")
    file = stored("own/k.yaml")
    assert [(entry["case"], entry["cause"]) for entry in file["failures"]] == [("c", "off-by-one")]
    assert file["without"] == {
        "failures": [{"suite": "../x.suite.yaml", "case": "b"}],
        "features": ["x-old"],
    }
    assert "workflows" not in file["features"]
    assert Path("base.yaml").read_text() == BASE
    assert tracemark_test("--known own/k.yaml --report out").exit_code == 0
    assert stored_cases()["a"]["reason"] == "It counts from 0."

    text = Path("own/k.yaml").read_text().replace("    - suite", "    # Fixed here.\n    - suite")
    assert re.findall("#.*", text) == ["# Ours.", "# Soon.", "# Fixed here."]
    Path("own/k.yaml").write_text(text)
    for selection in ("", "-k ::a"):
        tracemark_test(f"--known own/k.yaml --update-known {selection}")
        assert Path("own/k.yaml").read_text() == text

    SUITE.write_text(suite_text(a=3, b=2, c=1))
    tracemark_test("--known own/k.yaml --update-known")
    assert [entry["case"] for entry in stored("own/k.yaml")["failures"]] == ["a"]
    assert reasons("own/k.yaml") == dict.fromkeys("ab", "It counts from 0.")


def test_a_base_is_updated_before_the_file_that_extends_it(monkeypatch):
    add_backend(monkeypatch, "other")
    SUITE.write_text(suite_text(a=2))
    Path("k").mkdir()
    Path("k/reference.yaml").write_text("backend: reference")
    Path("k/other.yaml").write_text("extends: reference.yaml")
    tracemark_test("x.suite.yaml --backend other --backend reference --known k --update-known")
    assert (stored("k/other.yaml")["failures"], reasons("k/other.yaml")) == ([], {"a": NO_REASON})


def test_a_cause_goes_to_the_failures_that_have_none():
    SUITE.write_text(suite_text(a=2, b=2))
    tracemark_test("--known k.yaml --update-known -k ::a --cause 'first: One: of two.'")
    tracemark_test("--known k.yaml --update-known --cause 'second: Another.' --report out")
    assert reasons("k.yaml") == {"a": "One: of two.", "b": "Another."}
    assert stored_cases()["b"]["reason"] == "Another."
    for option, message in [("frist", "did you mean 'first'"), ("'first: No.'", "something else")]:
        with pytest.raises(InputError, match=message):
            tracemark_test(f"--known k.yaml --update-known --cause {option}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("backend: reference\nextends: k.yaml", "k.yaml:2: extends: k.yaml leads back"),
        ("extends: none.yaml", "k.yaml:1: extends: there is no file none.yaml"),
        ("backend: reference\nextends: shipped", "no file is shipped"),
        (BASE.replace("cause: off-by-one", "cause: off-by-on"), "k.yaml:4: unknown cause"),
        (BASE.replace("case: a,", "case: a, reason: b,"), "not both"),
        ("version: 3", "k.yaml:1: version"),
    ],
)
def test_an_ill_formed_file_is_refused_with_its_line(text, message):
    Path("k.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        KnownFailures(Path("k.yaml"))


def test_the_shipped_files_are_not_rewritten_and_a_new_file_starts_from_them():
    with pytest.raises(InputError, match="does not rewrite the shipped"):
        tracemark_test("--backend nemoir-web --known shipped --update-known")
    shipped = KnownFailures(ROOT / "conformance/known/nemoir-web.yaml")
    (fixed, _), (changed, entry), *_ = shipped.entries.items()
    run = Observed("nemoir-web", "2", shipped.features, {fixed: [], changed: ["otherwise"]}, [])
    entries = update_known(Path("k.yaml"), run).entries
    assert entries.keys() == shipped.entries.keys() - {fixed}
    assert (entries[changed].fails, entries[changed].reason) == (["otherwise"], entry.reason)
    assert (stored("k.yaml")["extends"], len(stored("k.yaml")["failures"])) == ("shipped", 1)


def test_updates_at_once_lose_no_entry_keep_the_mode_and_leave_no_other_file(project):
    names = [f"case{number}" for number in range(8)]
    SUITE.write_text(suite_text(**dict.fromkeys(names, 2)))
    Path("k.yaml").write_text("backend: reference")
    Path("k.yaml").chmod(0o640)
    runs = [Observed("reference", "", [], {CaseKey(project / SUITE, n): ["x"]}, []) for n in names]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda run: update_known(Path("k.yaml"), run), runs))
    assert sorted(reasons("k.yaml")) == names
    assert Path("k.yaml").stat().st_mode & 0o777 == 0o640
    assert len(list(project.iterdir())) == 3


def test_each_shipped_cause_is_used_and_stated_once():
    files = [KnownFailures(file) for file in ROOT.glob("conformance/known/*")]
    entries = [entry for known in files for entry in known.own_entries.values()]
    texts = [text for known in files for text in known.stored.causes.values()]
    assert set(texts) <= {entry.reason for entry in entries}
    texts += [entry.reason for entry in entries if not entry.cause]
    assert [text for text in texts if texts.count(text) > 1] == []


def test_a_failure_that_only_the_base_lost_keeps_its_reason(monkeypatch):
    add_backend(monkeypatch, "other", lambda *_: Outcome("completed", {"n": 5}))
    SUITE.write_text(suite_text(a=1))
    Path("k").mkdir()
    entry = "{suite: ../x.suite.yaml, case: a, reason: Why., fails: [b]}"
    Path("k/reference.yaml").write_text(f"failures: [{entry}]")
    Path("k/other.yaml").write_text("extends: reference.yaml")
    tracemark_test("x.suite.yaml --backend other --backend reference --known k --update-known")
    assert (reasons("k/reference.yaml"), reasons("k/other.yaml")) == ({}, {"a": "Why."})
