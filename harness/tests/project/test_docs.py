"""The manual's examples run, its links lead somewhere, and its map of features is whole."""

import re
from fnmatch import filter as matching

import pytest
from manual import PAGES, fenced, run_example
from support import ROOT, command

from tracemark import load_suite, run_case
from tracemark.suite.clauses import packaged_clauses


def blocks(language, holding=""):
    return [
        pytest.param(source, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, source in enumerate(fenced(page, language), 1)
        if holding in source
    ]


@pytest.mark.parametrize("source", blocks("python"))
def test_the_python_runs(source):
    run_example(source)


@pytest.mark.parametrize("source", blocks("yaml", holding="expect:"))
def test_the_suites_pass(source, tmp_path):
    (file := tmp_path / "page.suite.yaml").write_text(source)
    for case in load_suite(file):
        backend = "reference-session" if "session" in case.origin.raw else "reference"
        result = run_case(case, backend)
        assert result.verdict == "pass", result.explain()


def test_the_readme_shows_a_real_failure(tmp_path):
    (suite,), (shown,) = (fenced(ROOT / "README.md", language) for language in ("yaml", "text"))
    (tmp_path / "gate.suite.yaml").write_text(suite)
    done = command("test", "gate.suite.yaml", "--backend", "nemoir-web", cwd=tmp_path)
    assert shown in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_map_of_features_names_real_code_and_every_clause():
    text = (ROOT / "docs" / "architecture.md").read_text()
    table = text[text.index("## Where each feature lives") : text.index("## Working on it")]
    mapped = set()
    for code, clauses in re.findall(r"^\|[^|]+\| (`.*) \| (`.*) \|$", table, re.M):
        for path in re.findall(r"`(.*?)`", code):
            assert (ROOT / "harness" / "tracemark" / path).exists() or (ROOT / path).exists(), path
        for pattern in re.findall(r"`(.*?)`", clauses):
            found = matching(packaged_clauses(), pattern)
            assert found, pattern
            mapped.update(found)
    assert mapped == set(packaged_clauses())
