"""`tracemark test`: exit status, known failures, shards and settings."""

import json

import pytest
from support import command, suite_text

from tracemark._support.settings import load_settings
from tracemark.errors import InputError
from tracemark.report.known import Observed, update_known


@pytest.fixture
def project(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    return tmp_path


def gate(project, *arguments, **answers):
    if answers:
        (project / "x.suite.yaml").write_text(suite_text(**answers))
    done = command("test", "x.suite.yaml", "--report", "out", *arguments, cwd=project)
    cases = json.loads((project / "out" / "results.json").read_text())["cases"]
    return done, {case["name"]: case["verdict"] for case in cases}


@pytest.fixture
def known(project):
    """`bad` fails, and the file knows it."""
    done, _ = gate(project, "--known", "known/k.yaml", "--update-known", good=1, bad=2)
    assert done.returncode == 0
    file = project / "known" / "k.yaml"
    file.write_text(file.read_text().replace("Not looked into yet.", "Off by one."))
    return file


def test_a_failure_exits_1_and_names_its_place(project):
    done, verdicts = gate(project, good=1, bad=2)
    assert (done.returncode, verdicts) == (1, {"good": "pass", "bad": "fail"})
    assert "x.suite.yaml:7: bad" in done.stdout
    assert "output.n: expected 2, got 1" in done.stdout


def test_a_known_failure_is_green_from_any_folder(project, known):
    done, verdicts = gate(project, "--known", known)
    assert (done.returncode, verdicts["bad"]) == (0, "known")
    assert command("test", "..", "--known", "k.yaml", cwd=known.parent).returncode == 0


@pytest.mark.parametrize(
    ("answers", "verdicts", "message"),
    [
        ({"good": 2, "bad": 2}, {"good": "fail", "bad": "known"}, "expected 2"),
        ({"good": 1, "bad": 1}, {"good": "pass", "bad": "unexpected-pass"}, "it passes"),
        ({"good": 1, "bad": 3}, {"good": "pass", "bad": "fail"}, "knows another failure"),
        ({"good": 1}, {"good": "pass"}, "k.yaml:5: the known failure 'bad' matches no case"),
    ],
    ids=["a new failure", "now passes", "fails in another way", "matches no case"],
)
def test_the_gate_turns_red_on(project, known, answers, verdicts, message):
    done, found = gate(project, "--known", known, **answers)
    assert (done.returncode, found) == (1, verdicts)
    assert message in done.stdout


def test_a_known_failure_that_became_unsupported_is_red(project, known):
    suite = project / "x.suite.yaml"
    suite.write_text(suite.read_text() + "    needs: [x-gone]\n")
    done, verdicts = gate(project, "--known", known)
    assert (done.returncode, verdicts["bad"]) == (1, "fail")


def test_a_partial_run_neither_misses_nor_drops_the_other_entries(project, known):
    before = known.read_text()
    assert gate(project, "--known", known, "-k", "good")[0].returncode == 0
    gate(project, "--known", known, "-k", "good", "--update-known")
    assert known.read_text() == before


def test_updating_keeps_reasons_and_drops_what_passes(project, known):
    gate(project, "--known", known, "--update-known", good=1, bad=3)
    assert "Off by one." in known.read_text()
    assert "expected 3" in known.read_text()
    gate(project, "--known", known, "--update-known", good=1, bad=1)
    assert "bad" not in known.read_text()


def test_shards_part_the_cases(project):
    answers = dict.fromkeys("abcde", 1)
    shards = [gate(project, "--shard", f"{k}/2", **answers)[1] for k in (1, 2)]
    assert sorted([*shards[0], *shards[1]]) == list("abcde")


def test_a_run_of_unsupported_cases_alone_exits_2(project):
    (project / "x.suite.yaml").write_text("needs: [x-gone]\n" + suite_text(a=1))
    assert gate(project)[0].returncode == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: no such file or folder"),
        (["empty"], "empty: no cases here"),
        ([".", "--backend", "nemoir-wbe"], "did you mean 'nemoir-web'"),
        ([".", "--shard", "3/2"], "K from 1 to N"),
        ([".", "--known", "missing.yaml"], "missing.yaml: cannot read"),
        ([".", "--update-known"], "needs --known"),
        (["a" * 300], "File name too long"),
        ([".", "-k", "zebra"], "no case matches"),
    ],
)
def test_bad_usage_exits_2(project, arguments, message):
    (project / "x.suite.yaml").write_text(suite_text(a=1))
    (project / "empty").mkdir()
    done = command("test", *arguments, cwd=project)
    assert done.returncode == 2
    assert message in done.stderr


def test_text_of_a_suite_cannot_drive_the_terminal(project):
    (project / "x.suite.yaml").write_text(suite_text(**{'"\\e[2J[bold]x"': 2}))
    output = gate(project)[0].stdout
    assert "\x1b" not in output
    assert "\\x1b[2J[bold]x" in output


def test_settings_come_from_the_project_and_options_win(project):
    (project / "pyproject.toml").write_text(
        '[tool.tracemark]\ntimeout = 3\ncell-vm = "vm.wasm"\npackages = {a = "1.0", b = "../b"}'
    )
    (project / "deep").mkdir()
    settings = load_settings(project / "deep", packages=["a=2.0"])
    assert (settings.timeout, settings.cell_vm) == (3, project / "vm.wasm")
    assert settings.packages == {"a": "2.0", "b": str(project.parent / "b")}
    (project / "pyproject.toml").write_text("[tool.tracemark]\ntimout = 3")
    with pytest.raises(InputError, match="did you mean 'timeout'"):
        load_settings(project)


def test_a_run_that_is_refused_leaves_no_older_green_report(project):
    gate(project, good=1)
    assert gate(project, "--known", "missing.yaml")[0].returncode == 2
    assert command("report", "out", cwd=project).returncode == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_updating_keeps_comments_with_their_entries(project, known, encoding):
    text = known.read_text().replace("  - suite", "  # Ticket é.\n  - suite")
    text = text.replace("reason: Off by one.", "reason: | # soon\n      Off #1 é.")
    text = text.replace("case: bad", "case: bad  # since May")
    known.write_bytes(f"# Ours.\n{text}".replace("\n", "\r\n").encode(encoding))
    gate(project, "--known", known, "--update-known", also=3, bad=2)
    lines = [line.strip() for line in known.read_text().splitlines()]
    at = lines.index("case: bad")
    assert lines[0] == "# Ours."
    assert lines[at - 4 : at - 1] == ["# Ticket é.", "# since May", "# soon"]
    assert sum("#" in line for line in lines) == 5
    assert gate(project, "--known", known)[0].returncode == 0


def test_updating_keeps_what_was_written_while_the_run_went_on(known):
    known.write_text(known.read_text().replace("Off by one.", "Found it."))
    update_known(known, Observed("reference", "1", [], {}, []))
    assert "Found it." in known.read_text()


def test_updating_refuses_the_file_of_another_backend(project, known):
    known.write_text(text := known.read_text().replace("backend: reference", "backend: nemoir-web"))
    done, _ = gate(project, "--known", known, "--update-known", good=1, bad=1)
    assert (done.returncode, known.read_text()) == (2, text)
    assert "the file is for nemoir-web" in done.stderr


def test_updating_makes_a_new_folder_and_writes_through_a_link(project, known):
    gate(project, "--known", "new/", "--update-known")
    assert "case: bad" in (project / "new" / "reference.yaml").read_text()
    (project / "known" / "link.yaml").symlink_to(known)
    gate(project, "--known", "known/link.yaml", "--update-known", bad=3)
    assert "expected 3" in known.read_text()


def test_a_feature_that_is_no_longer_declared_is_red(project, known):
    known.write_text(known.read_text().replace("features:\n", "features:\n  - x-once\n"))
    done, _ = gate(project, "--known", known)
    assert done.returncode == 1
    assert "reference no longer declares x-once" in done.stdout


def test_a_console_that_is_not_utf_8_still_gets_the_summary(project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (project / "x.suite.yaml").write_text(suite_text(café=2), "utf-8")
    assert "caf\\xe9" in gate(project)[0].stdout


def test_the_cases_of_a_backend_that_never_starts_are_not_known(project):
    done, verdicts = gate(project, "--backend", "cmd:true", "--known", "k", "--update-known", a=1)
    assert (done.returncode, verdicts, (project / "k").exists()) == (1, {"a": "crash"}, False)
