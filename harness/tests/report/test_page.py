"""The report's page, in Chromium and in Firefox."""

import shutil
from contextlib import chdir

import pytest
from gate_support import tracemark_test
from playwright.sync_api import expect, sync_playwright
from support import suite_text

from tracemark import load_suite, parse_case, run_case
from tracemark._support.masking import Masker
from tracemark.lab.browser import find_chromium
from tracemark.report.merge import read_results
from tracemark.report.results import CaseRecord
from tracemark.report.write import write_report

HOSTILE = "</script><img src=x onerror=document.title=1> & #a=b `<i>` \x1b $data"
BACKENDS = ["reference", *(f"cmd:node backend-{number}.mjs" for number in range(7))]
# Firefox is to reach no other machine.
OFFLINE = {
    "network.dns.disabled": True,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}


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
    (folder / "coverage.html").write_text("<title>Tracemark coverage</title>")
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
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=find_chromium())
        else:
            program = shutil.which("firefox-esr") or shutil.which("firefox")
            assert program, "these tests need Firefox"
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=OFFLINE
            )


@pytest.fixture(scope="module")
def tab(browser):
    # Firefox cannot be told to emulate these.
    media = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")
    return browser.new_page(**media)


@pytest.fixture
def page(tab, url):
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto("about:blank")
    tab.goto(url)
    yield tab
    assert errors == []


def test_it_leads_with_the_new_failure_and_shows_where_its_trace_parts(page):
    assert page.locator("h2").all_inner_texts() == ["New failures (1)", "Safety", "Other cases"]
    assert "the rest are known failures" in page.inner_text("#legend")
    assert page.locator("nav a").all_inner_texts() == ["coverage"]
    failure = page.locator("#new .case button")
    assert failure.text_content() == HOSTILE
    assert failure.bounding_box()["y"] < 500
    failure.press("Enter")
    theirs, ours = page.locator(".trace .fail td").all_inner_texts()
    assert (theirs[:5], theirs[-7:], ours[-5:]) == ("1201 ", 'theirs"', 'ours"')
    page.reload()
    assert page.locator(".evidence").count() == 1
    assert (page.locator("img").count(), page.title()) == (0, "Tracemark report")


def test_filters_live_in_the_url_and_back_restores_them(page):
    page.select_option("#backend", BACKENDS[1])
    assert page.locator("h2").all_inner_texts() == ["Known failures (30)", "Safety"]
    assert page.locator(".cause button").all_inner_texts() == ["It is old."]
    assert page.locator(".clause td + td").all_inner_texts() == ["known 0/30", "✓ 1/1"]
    page.select_option("#show", "new")
    assert page.inner_text("#shown") == "No case matches"
    page.evaluate("history.back()")
    expect(page.locator("#show")).to_have_value("")
    page.click(".clause")
    page.click(".more")
    assert page.locator(".case").count() == 30
    page.reload()
    assert (page.input_value("#backend"), page.locator(".case").count()) == (BACKENDS[1], 30)


def test_a_search_takes_words_in_any_order_and_shows_the_cases(page):
    page.locator("#search").press_sequentially("Cancel reply")
    assert page.locator(".case button").all_inner_texts() == ["the reply is dropped once cancelled"]
    page.evaluate("history.back()")
    expect(page.locator("#search")).to_have_value("")
    assert page.locator(".clause").count() == 3


def test_a_link_opens_a_case_whose_source_and_command_can_be_copied(page, url, tmp_path):
    page.goto("about:blank")
    page.goto(f"{url}#case=x.suite.yaml::case 29&backend=reference")
    source, command = page.locator(".copyable pre").all_text_contents()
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
    assert page.locator(".clause td").first.bounding_box()["width"] > 400
    assert page.evaluate("document.documentElement.scrollWidth") <= width
