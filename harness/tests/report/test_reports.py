import json
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import command, suite_text

from tracemark.errors import InputError
from tracemark.report.markdown import markdown_summary
from tracemark.report.merge import read_results
from tracemark.report.write import write_report

HOSTILE = "</script><img src=x onerror=document.title=1> | [a](b) **c** `<i>` ``<b>` \x00\x1b $data"


def run(folder, out, *arguments, **answers):
    (folder / "x.suite.yaml").write_text(suite_text(**answers))
    return command("test", "x.suite.yaml", "--report", out, *arguments, cwd=folder)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The reference, and a backend whose trace differs in the failing case."""
    folder = tmp_path_factory.mktemp("report")
    run(folder, "out", **{"good": 1, json.dumps(HOSTILE): 2})
    found = read_results([folder / "out"])
    theirs = [case.model_copy(update={"backend": "theirs"}) for case in found.cases]
    theirs[1].reference_events = theirs[1].events
    theirs[1].events = [event for event in theirs[1].events if event["kind"] != "model_completed"]
    theirs[0].covers = found.cases[0].covers = ["a.clause"]
    found.backends.append(found.backends[0].model_copy(update={"backend": "theirs"}))
    stored = found.model_dump() | {
        "cases": [*found.cases, *theirs],
        "clauses": {"a.clause": {"text": "It `holds`.", "basis": "safety"}},
    }
    return type(found).model_validate(stored)


def test_junit_holds_each_case_and_keeps_text_as_text(results, tmp_path):
    write_report(results, tmp_path)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite[1].get("name") == HOSTILE.replace("\x00\x1b", "\\x00\\x1b")
    assert "expected 2, got 1" in suite[1].find("failure").text


def test_markdown_keeps_the_bases_apart_and_text_as_text(results):
    html = MarkdownIt().enable("table").render(markdown_summary(results))
    assert html.index("<h2>Safety") < html.index("a.clause") < html.index("<h2>Other cases")
    assert "<code>holds</code>" in html
    assert "&lt;/script&gt;&lt;img src=x onerror=document.title=1&gt; | [a](b) **c**" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<i>", "<b>", "<strong>"))


def test_an_incomplete_run_is_green_in_no_format(results, tmp_path):
    cut = results.model_copy(update={"complete": False, "cases": results.cases[::2]})
    write_report(cut, tmp_path)
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//error") is not None
    assert (tmp_path / "summary.md").read_text().startswith("# Tracemark: Incomplete")
    assert '"green":false' in (tmp_path / "index.html").read_text()
    assert command("report", tmp_path).returncode == 2


@pytest.fixture
def shards(tmp_path):
    for index in (1, 2, 3):
        run(tmp_path, f"parts/{index}", "--shard", f"{index}/3", **dict.fromkeys("abcde", 1))
    return tmp_path


def test_shards_merge_and_a_missing_or_foreign_one_is_noticed(shards):
    assert command("report", "parts", "--out", "all", cwd=shards).returncode == 0
    assert len(read_results([shards / "all"]).cases) == 5

    shutil.rmtree(shards / "parts" / "2")
    done = command("report", "parts", "--out", "all", cwd=shards)
    assert done.returncode == 1
    assert "shard 2/3 is missing" in done.stdout
    assert not read_results([shards / "all"]).complete

    run(shards, "parts/2", "--shard", "2/3", **dict.fromkeys("uvw", 1))
    assert "not parts of one run" in command("report", "parts", cwd=shards).stdout


def test_compare_lists_what_was_fixed_and_what_regressed(tmp_path):
    run(tmp_path, "old", same=1, mended=2, broken=1, shifted=2, dropped=1)
    run(tmp_path, "new", same=1, mended=1, broken=2, shifted=3, added=2)
    done = command("report", "--compare", "old", "new/results.json", cwd=tmp_path)
    lines = done.stdout.splitlines()
    names = [line.split("::")[1].split(":")[0] for line in lines[1::2]]
    assert dict(zip(names, lines[::2], strict=True)) == {
        "broken": "Regressed (1)",
        "mended": "Fixed (1)",
        "shifted": "Fails in another way (1)",
        "added": "New and failing (1)",
        "dropped": "Gone (1)",
    }
    assert done.returncode == 1
    assert command("report", "--compare", "old", "old", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("text", ['{"version": 1, "cases": [', "{}", "[" * 100_000], ids=range(3))
def test_results_that_are_cut_or_foreign_are_refused(tmp_path, text):
    (tmp_path / "results.json").write_text(text)
    done = command("report", tmp_path)
    assert done.returncode == 2
    assert "results.json" in done.stderr


@pytest.mark.parametrize("out", ["parts", "parts/all"])
def test_an_earlier_merge_does_not_hide_newer_shards(shards, out):
    assert command("report", "parts", "--out", out, cwd=shards).returncode == 0
    run(shards, "parts/2", "--shard", "2/3", **dict.fromkeys("abcde", 2))
    assert command("report", "parts", "--out", out, cwd=shards).returncode == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.html", "Mine."),
        ("summary.md", "Mine."),
        ("junit.xml", '<?xml version="1.0"?><testsuites name="pytest tests"/>'),
        ("results.json", '{"version": 1, "tool": "tracemark"}'),
    ],
)
def test_a_report_does_not_replace_a_users_file(results, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="no report of Tracemark's"):
        write_report(results, tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, text)]


def test_a_report_replaces_an_older_one_and_keeps_its_permissions(results, tmp_path):
    write_report(results, tmp_path)
    (tmp_path / "results.json").chmod(0o600)
    write_report(results.model_copy(update={"complete": False}), tmp_path)
    assert not read_results([tmp_path]).complete
    assert (tmp_path / "results.json").stat().st_mode & 0o777 == 0o600
