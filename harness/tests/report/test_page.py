"""The report's page, in Chromium and in Firefox."""

import json
from contextlib import chdir

import pytest
from firefox import open_firefox
from gate_support import tracemark_test
from playwright.sync_api import sync_playwright
from support import suite_text

from tracemark import load_suite, parse_case, run_case
from tracemark._support.masking import Masker
from tracemark.explore.coverage.page import new_page, page_text
from tracemark.lab.browser import find_chromium
from tracemark.report.merge import read_results
from tracemark.report.results import CaseRecord
from tracemark.report.write import write_report

HOSTILE = "</script><img src=x onerror=document.title=1> & #a=b `<i>` \x1b $data"
BACKENDS = ["reference", *(f"cmd:node backend-{number}.mjs" for number in range(7))]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Eight backends. The second has 30 known failures, and the last one new failure."""
    folder = tmp_path_factory.mktemp("page")
    names = ["the reply is dropped once cancelled", *(f"case {n}" for n in range(30))]
    (folder / "x.suite.yaml").write_text(suite_text(**dict.fromkeys(names, 1)))
    with chdir(folder):
        tracemark_test("--report .")
    results = read_results([folder])
    ran = [case.model_copy(update={"covers": ["a.clause"]}) for case in results.cases]
    ran[0].covers = ["b.clause"]
    results.backends = [results.backends[0].model_copy(update={"backend": b}) for b in BACKENDS]
    results.cases = [case.model_copy(update={"backend": b}) for b in BACKENDS for case in ran]
    for case in results.cases[32:62]:
        case.verdict, case.fails, case.reason = "known", ["a"], "It is `old`."
    results.cases.append(late_difference())
    clauses = {name: {"text": "It holds.", "basis": "safety"} for name in ("a.clause", "b.clause")}
    (folder / "coverage.html").write_text(page_text(new_page("Coverage")[0]))
    (folder / "mine.html").write_text("<title>Mine</title>")
    write_report(type(results).model_validate(results.model_dump() | {"clauses": clauses}), folder)
    return (folder / "index.html").as_uri()


def late_difference():
    """A failure whose trace parts from the reference's after 1,200 events, deep in a value."""
    case = parse_case({"name": HOSTILE, "cells": [{"code": "1", "value": 2}]})
    result = run_case(case)
    record = CaseRecord.of(case, result, BACKENDS[-1], "x.suite.yaml", 0)
    same = [{"kind": "stage_started", "stage": "A"}] * 1200
    result.events[:] = [*same, {"kind": "run_completed", "output": "x" * 900 + "theirs"}]
    record.keep_traces(
        result, [*same, {"kind": "run_completed", "output": "x" * 900 + "ours"}], Masker()
    )
    return record


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "firefox":
        with open_firefox(tmp_path_factory.mktemp("profile")) as tab:
            yield tab
    else:
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=find_chromium()).new_page(offline=True)


@pytest.fixture
def page(tab, url):
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto("about:blank")
    tab.goto(url)
    return tab


def each(page, selector, value="textContent"):
    return page.evaluate(
        f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{value})"
    )


def choose(page, name, value):
    page.evaluate(
        f"Object.assign(document.getElementById('{name}'), {{value: {json.dumps(value)}}})"
        ".dispatchEvent(new Event('input'))"
    )


def back(page):
    page.evaluate("new Promise(done => { onpopstate = () => done(); history.back() })")


def test_it_leads_with_the_new_failure_and_shows_where_its_trace_parts(page):
    assert each(page, "h2") == ["New failures (1)", "Safety", "Other cases"]
    assert "the rest are known failures" in each(page, "#legend", "innerText")[0]
    assert each(page, "nav a", "getAttribute('href')") == ["./coverage.html"]
    assert each(page, "#new .case button") == [HOSTILE]
    assert each(page, "#new .case", "getBoundingClientRect().y")[0] < 500
    page.type("#new .case button", "\n")
    theirs, ours = each(page, ".trace .fail td")
    assert (theirs[:5], theirs[-7:], ours[-5:]) == ("1201 ", 'theirs"', 'ours"')
    page.reload()
    assert len(each(page, ".evidence")) == 1
    assert (each(page, "img"), each(page, "title")) == ([], ["Tracemark report"])


def test_filters_live_in_the_url_and_back_restores_them(page):
    page.evaluate("void (window.moved = new Promise(done => { onpopstate = () => done() }))")
    page.click("#backends > :nth-child(2) a")
    page.evaluate("window.moved")
    assert each(page, "h2") == ["Known failures (30)", "Safety"]
    assert each(page, ".cause button") == ["It is old."]
    assert each(page, ".clause td + td") == ["known 0/30", "✓ 1/1"]
    choose(page, "show", "new")
    assert each(page, "#shown") == ["No case matches"]
    back(page)
    assert each(page, "select", "value") == [BACKENDS[1], "", ""]
    page.click(".clause")
    page.click(".more")
    assert len(each(page, ".case")) == 30
    page.reload()
    assert (each(page, "#backend", "value"), len(each(page, ".case"))) == ([BACKENDS[1]], 30)


def test_a_search_takes_words_in_any_order_and_shows_the_cases(page):
    page.type("#search", "Cancel reply")
    assert each(page, ".case button") == ["the reply is dropped once cancelled"]
    back(page)
    assert (each(page, "#search", "value"), len(each(page, ".clause"))) == ([""], 3)


def test_a_link_opens_a_case_whose_source_and_command_can_be_copied(page, url, tmp_path):
    page.goto("about:blank")
    page.goto(f"{url}#case=x.suite.yaml::case 29&backend=reference")
    source, command = each(page, ".copyable pre")
    assert command == "tracemark run x.suite.yaml '--case=case 29'"
    (tmp_path / "case.suite.yaml").write_text(source)
    assert run_case(*load_suite(tmp_path / "case.suite.yaml")).verdict == "pass"
    page.evaluate("void (navigator.clipboard.writeText = async (text) => { window.got = text })")
    page.click(".source .copy")
    assert page.evaluate("window.got") == source


@pytest.mark.parametrize("width", [500, 900, 1280])
def test_eight_backends_leave_room_for_the_clause(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    page.reload()
    page.click("#new .case")
    assert min(each(page, ".clause td:first-child", "offsetWidth")) > 400
    assert page.evaluate("document.documentElement.scrollWidth") <= width
