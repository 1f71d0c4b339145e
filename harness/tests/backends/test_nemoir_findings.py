"""docs/findings.md against the shipped known failures, which CI holds against the runtimes."""

import re

import pytest
from support import ROOT

from tracemark import load_suite
from tracemark.report.known import CaseKey, KnownFailures
from tracemark.suite.clauses import packaged_clauses

ROW = re.compile(r"^\| (.+) \| (\w+) \| `(\w+)` \| \[(.+)\]\(\.\./(.+)\) \|$", re.MULTILINE)
ROWS = ROW.findall((ROOT / "docs/findings.md").read_text())
LABELS = {"nemoir-python": "Python", "nemoir-web": "web", "nemoir-web-native": "web"}


@pytest.mark.parametrize("backend", LABELS)
def test_the_findings_are_the_reasons_of_the_known_failures(backend):
    known = KnownFailures(ROOT / f"conformance/known/{backend}.yaml").entries
    found = {
        reason: CaseKey((ROOT / suite).resolve(), case)
        for reason, where, _, case, suite in ROWS
        if where in ("both", LABELS[backend])
    }
    assert found.keys() == {entry.reason for entry in known.values()}
    assert all(known[key].reason == reason for reason, key in found.items())


def test_each_finding_names_a_real_case_and_its_basis():
    suites = {suite for *_, suite in ROWS}
    cases = {(suite, case.name): case for suite in suites for case in load_suite(ROOT / suite)}
    assert ROWS
    for _, _, basis, name, suite in ROWS:
        assert packaged_clauses()[cases[suite, name].covers[0]].basis == basis, name


@pytest.mark.parametrize("backend", LABELS)
def test_no_published_runtime_fails_a_clause_on_which_they_are_said_to_agree(backend):
    known = KnownFailures(ROOT / f"conformance/known/{backend}.yaml").entries
    for suite in {key.suite for key in known}:
        for case in load_suite(suite):
            bases = {packaged_clauses()[clause].basis for clause in case.covers}
            assert bases != {"agreed"} or CaseKey(suite, case.name) not in known, case.name
