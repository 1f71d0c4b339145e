"""The pages of simulate, coverage and diff, in Chromium."""

from contextlib import chdir, suppress

import pytest
from gate_support import tracemark_test
from playwright.sync_api import sync_playwright
from support import suite_text
from typer import Exit

from tracemark.cli.diff import diff
from tracemark.cli.simulate import simulate
from tracemark.errors import InputError
from tracemark.lab.browser import find_chromium

# The 38th of 40 stages has no transition for most values.
LONG = "workflow Long {\n"
LONG += "".join(
    f'stage S{n} {{ prompt: "p" output: {{ v: number }} transition if v > {n} => S{n + 1} '
    + (f"transition else => S{max(n - 2, 0)}" if n != 37 else "")
    + "}\n"
    for n in range(39)
)
LONG += 'stage S39 { prompt: "p" } }'
WIDE = 'workflow Wide { stage Sort { prompt: "p" output: { urgency: number refund: number }\n'
WIDE += "".join(
    f"transition if urgency > {20 - n} and refund < 500 => Desk{n}\n" for n in range(11)
)
WIDE += "transition else => Desk11 }\n"
WIDE += "".join(f'stage @exit Desk{n} {{ prompt: "p" }}\n' for n in range(12)) + "}"
IS_IN_VIEW = """part => {
  const [a, b] = [part, part.closest(".graph")].map(e => e.getBoundingClientRect());
  return a.top >= b.top && a.bottom <= b.bottom && a.left >= b.left && a.right <= b.right;
}"""
STRUCK_LABELS = """() => [...document.querySelectorAll(".edge text")].filter(text => {
  const box = text.getBBox();
  return [...document.querySelectorAll(".edge path:not(.head)")].some(path =>
    Array.from({length: 100}, (_, i) => path.getPointAtLength(path.getTotalLength() * i / 99))
      .some(({x, y}) => x > box.x && x < box.x + box.width
        && y > box.y + 2 && y < box.y + box.height - 2));
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture
def page(browser, tmp_path):
    page, errors = browser.new_page(offline=True, viewport={"width": 1360, "height": 900}), []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    with chdir(tmp_path):
        yield page
    page.close()
    assert errors == []


def write(folder, command, *sources):
    files = [folder / f"w{index}.nemo" for index in range(len(sources))]
    for file, source in zip(files, sources, strict=True):
        file.write_text(source)
    with pytest.raises(Exit):
        command(*files, report=folder)


def text_height(page):
    return page.locator(".edge text").first.bounding_box()["height"]


def test_a_long_workflow_opens_at_its_finding_and_zooms(page, tmp_path):
    write(tmp_path, simulate, LONG)
    page.goto((tmp_path / "simulation.html").as_uri())
    assert page.locator(".stage.bad").evaluate(IS_IN_VIEW)
    assert text_height(page) >= 9
    assert page.locator(".stage.on .name").all_text_contents() == [f"S{n}" for n in range(38)]
    assert page.locator(".edge.on").count() == 37
    story = page.locator(".finding pre").first.text_content()
    assert all(f"S{n} gives" in story for n in range(38))
    page.click("text=Fit")
    assert page.locator("svg").evaluate(IS_IN_VIEW)
    small = text_height(page)
    page.click("[aria-label='Zoom in']")
    assert text_height(page) > small
    page.click(".finding button")
    assert page.locator(".on").count() == 0


def test_twelve_branches_are_readable(page, tmp_path):
    write(tmp_path, simulate, WIDE)
    page.goto((tmp_path / "simulation.html").as_uri())
    assert page.locator("svg").evaluate(IS_IN_VIEW)
    assert text_height(page) >= 9
    assert page.evaluate(STRUCK_LABELS) == []


def test_a_diff_is_drawn_on_the_graph(page, tmp_path):
    hostile = "</pre><script>alert(1)</script><nav>"
    edited = WIDE.replace("urgency > 20", "urgency >= 20").replace('"p"', f'"{hostile}"', 1)
    write(tmp_path, diff, WIDE, edited)
    page.goto((tmp_path / "diff.html").as_uri())
    assert hostile in page.locator(".finding").first.text_content()
    assert "urgency >= 20" in page.locator(".edge.added").text_content()
    assert "urgency > 20" in page.locator(".edge.dashed").text_content()
    page.locator(".finding button").last.click()
    assert page.locator(".edge.on").count() == 2
    assert page.locator(".edge.on.added").count() == 1


def test_pages_link_to_each_other_and_coverage_has_an_overview(page, tmp_path):
    (tmp_path / "a.suite.yaml").write_text(suite_text(one=1))
    (tmp_path / "b.suite.yaml").write_text(suite_text(one=1).replace("workflow W", "workflow V"))
    write(tmp_path, simulate, WIDE)
    tracemark_test("--coverage --report .")
    write(tmp_path, diff, WIDE, WIDE)
    names = {"index.html", "coverage.html", "simulation.html", "diff.html"}
    for name in sorted(names, reverse=True):
        page.goto((tmp_path / name).as_uri())
        links = page.locator("nav a").evaluate_all("links => links.map(a => a.href)")
        assert {link.rpartition("/")[2] for link in links} == names - {name}
    assert page.locator("table a").all_text_contents() == ["W", "V"]
    assert page.locator("[role=alert]").count() == 0


@pytest.mark.parametrize(
    ("answer", "options", "words"),
    [(1, "--shard 1/2", "shard 1 of 2 only"), (2, "", "Failed: 1 of 2"), ("[", "", "Incomplete")],
)
def test_coverage_says_when_its_run_was_partial(tmp_path, answer, options, words):
    with chdir(tmp_path):
        (tmp_path / "a.suite.yaml").write_text(suite_text(one=1, two=1))
        tracemark_test("--coverage --report .")
        (tmp_path / "a.suite.yaml").write_text(suite_text(one=1, two=answer))
        with suppress(InputError):
            tracemark_test(f"--coverage --report . {options}")
        assert words in (tmp_path / "coverage.html").read_text()
        (tmp_path / "a.suite.yaml").write_text(suite_text(one=1))
        tracemark_test("--report .")
    assert list(tmp_path.glob("coverage.*")) == []


def test_a_simulation_that_fails_leaves_no_old_result(tmp_path):
    write(tmp_path, simulate, WIDE)
    with pytest.raises(InputError):
        write(tmp_path, simulate, "workflow {")
    text = (tmp_path / "simulation.html").read_text()
    assert ("Failed: " in text, "No findings" in text) == (True, False)
    assert not (tmp_path / "simulation.json").exists()
