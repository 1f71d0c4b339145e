"""What holds across the suites, the clause list and the known failures."""

import json
from collections import defaultdict
from contextlib import closing

import pytest
from jsonschema import Draft202012Validator
from support import ROOT, gated_case

from tracemark import load_suite, open_backend
from tracemark._support.documents import load_document, parse_document
from tracemark._support.values import equal
from tracemark.kinds.schema import suite_schema
from tracemark.protocol.features import FEATURES
from tracemark.protocol.messages import protocol_schema
from tracemark.report.known import NO_REASON, KnownFailures
from tracemark.suite.clauses import Clause, lint, packaged_clauses
from tracemark.suite.discovery import find_suites
from tracemark.suite.writer import suite_text

FILES = find_suites([ROOT / "conformance", ROOT / "browser-lab" / "conformance"])
CASES = [case for file in FILES for case in load_suite(file)]


def test_every_clause_has_a_case_and_every_case_a_clause():
    assert list(lint(CASES, packaged_clauses())) == []


def test_each_case_that_the_reference_lacks_runs_in_a_published_gate():
    """`pytest conformance/` deselects these, so nothing else would show one that runs nowhere."""
    left = [case for case in CASES if case.origin.file.parent == ROOT / "conformance"]
    for name in ("reference", "nemoir-python", "nemoir-web", "nemoir-web-native"):
        with closing(open_backend(name)) as backend:
            info = backend.start()
        left = [case for case in left if isinstance(case.plan_for(info), str)]
    assert [case.id for case in left] == []


def test_the_lint_finds_each_kind_of_gap():
    clauses = {"a.b": Clause(text="Never covered.", basis="safety")}
    no_clause, unknown, no_case = lint([gated_case(), gated_case(covers=["a.c"])], clauses)
    assert "covers no clause" in no_clause
    assert "unknown clause a.c" in unknown
    assert "a.b has no case" in no_case


def test_no_two_cases_are_the_same_but_for_their_labels():
    alike = defaultdict(list)
    for case in CASES:
        body = {k: v for k, v in case.origin.raw.items() if k not in ("name", "covers", "needs")}
        alike[json.dumps(body, sort_keys=True)].append(case.id)
    assert [ids for ids in alike.values() if len(ids) > 1] == []


@pytest.mark.parametrize("file", sorted(ROOT.glob("conformance/known/*")), ids=lambda f: f.name)
def test_every_known_failure_has_a_case_and_a_reason(file):
    known = KnownFailures(file)
    assert known.stale(()) == {}
    assert [key.case for key, entry in known.entries.items() if entry.reason == NO_REASON] == []


@pytest.mark.parametrize(("name", "make"), [("suite", suite_schema), ("protocol", protocol_schema)])
def test_the_published_schema_is_current(name, make):
    published = json.loads((ROOT / "docs" / f"{name}.schema.json").read_text())
    assert published == make(), "run `make generated`"


def test_the_suite_schema_admits_our_suites_and_refuses_a_mistyped_key():
    validator = Draft202012Validator(suite_schema())
    for file in [*FILES, *find_suites([ROOT / "fixtures"])]:
        validator.validate(load_document(file).value)
    assert not validator.is_valid({"cases": [{"name": "a", "expect": {"paht": []}}]})


def test_the_manual_names_every_feature():
    manual = (ROOT / "docs" / "suites.md").read_text()
    assert [name for name in FEATURES if f"`{name}`" not in manual] == []


def test_the_source_that_a_report_shows_reads_back_as_its_case():
    for case in CASES:
        shown = parse_document(suite_text([case.origin.raw], quick=True), case.origin.file).value
        (own,) = shown.pop("cases")
        assert equal(shown | own, case.origin.raw), case.id
