"""`tracemark simulate` and its report, as users meet them."""

import json
import re
from html.parser import HTMLParser
from itertools import combinations

import pytest
from support import ROOT, command

from tracemark.dsl import compile_source
from tracemark.explore.simulate import simulate
from tracemark.explore.simulate.page import simulation_page

PLANTED = ROOT / "fixtures" / "planted"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def page_of(source):
    return Page(simulation_page(simulate(compile_source(source)), ROOT / "w.nemo"))


def test_a_finding_exits_1_and_the_suite_covers_the_same(tmp_path):
    done = command("simulate", PLANTED / "gap-between-guards.nemo", "--out", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert "FINDING no-transition: no transition of Lodging matches" in done.stdout
    again = command("test", "--coverage", "out", "--report", "report", cwd=tmp_path)
    assert again.returncode == 0
    assert re.search(r"transitions +3 of 3", again.stdout)
    (found,) = json.loads((tmp_path / "report" / "coverage.json").read_text())["workflows"]
    assert found["coverage"]["stages"]["reached"] == 4
    assert "Lodging" in Page((tmp_path / "report" / "coverage.html").read_text()).text


FAULTY = """workflow W {
  input { n: number }
  policy {
    deny os.shell(command) if command.eq("x")
    deny os.shell(command) if 4 / n > 9
    before fs.write(path) requires fs.read(path)
    deny fs.read(path) if n > 0 or n <= 0
  }
  stage A {
    prompt: "a" requires: os.shell, fs.write output: { x: number }
    transition if x > 5 => B
    transition if 1 / x > 0 => B
  }
  stage B { exec: os.shell(command: "x") }
}"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_finding_names_the_line_of_the_part_at_fault(line_end, tmp_path):
    (tmp_path / "w.nemo").write_text(FAULTY, newline=line_end)
    done = command("simulate", "w.nemo", "--report", ".", cwd=tmp_path)
    assert set(re.findall(r"FINDING (\S+): .*\n  at w.nemo:(\d+)", done.stdout)) == {
        ("always-denied", "4"),
        ("division-by-zero", "5"),
        ("before-never-met", "6"),
        ("no-transition", "9"),
        ("division-by-zero", "12"),
    }
    assert "w.nemo:12" in Page((tmp_path / "simulation.html").read_text()).text


def test_a_finding_in_ir_names_its_line(tmp_path):
    text = json.dumps(compile_source(FAULTY).to_json(), indent=1)
    (tmp_path / "w.json").write_text(text)
    found = json.loads(command("simulate", tmp_path / "w.json", "--json").stdout)["findings"]
    lines = {finding["kind"]: text.splitlines()[finding["line"] - 1] for finding in found}
    assert '"id": "A"' in lines["no-transition"]
    assert '"capability": "fs.write"' in lines["before-never-met"]


def test_a_seed_repeats_in_another_process(tmp_path, monkeypatch):
    rules = PLANTED / "unreviewed-retry.invariants.yaml"
    outputs = []
    for hashing in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", hashing)
        arguments = ("--invariants", rules, "--seed", 7, "--json", "--report", tmp_path)
        outputs.append(command("simulate", "unreviewed-retry.nemo", *arguments, cwd=PLANTED).stdout)
    assert outputs[0] == outputs[1] == (tmp_path / "simulation.json").read_text() + "\n"
    assert [rule["status"] for rule in json.loads(outputs[0])["invariants"]] == [
        "proved",
        "breached",
    ]


def test_an_unknown_invariant_exits_1_unless_it_is_allowed(tmp_path):
    (tmp_path / "w.nemo").write_text(
        """workflow W {
          stage A { prompt: "a" output: { x: number }
            transition if x > 1 and x < 1.0000000000000002 => B transition else => C }
          stage B { prompt: "b" } stage C { prompt: "c" }
        }"""
    )
    (tmp_path / "rules.yaml").write_text("invariants: [never: B]")
    arguments = ("simulate", "w.nemo", "--invariants", "rules.yaml")
    done = command(*arguments, "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["findings"], result["tracemark_simulation"]) == (1, [], 2)
    assert [(rule["status"], rule["reason"]) for rule in result["invariants"]] == [
        ("unknown", "the solver could not decide a condition at A")
    ]
    assert command(*arguments, "--allow-unknown", cwd=tmp_path).returncode == 0


def test_a_users_suite_is_not_replaced(tmp_path):
    (suite := tmp_path / "mine.suite.yaml").write_text("cases: mine\n")
    done = command("simulate", PLANTED / "absent-score.fixed.nemo", "--out", suite)
    assert (done.returncode, suite.read_text()) == (2, "cases: mine\n")
    assert "mine.suite.yaml: the file is not as Tracemark wrote it" in done.stderr


def test_only_our_own_report_is_replaced(tmp_path):
    arguments = ("simulate", PLANTED / "absent-score.fixed.nemo", "--report", tmp_path)
    assert [command(*arguments).returncode for _ in range(2)] == [0, 0]
    (page := tmp_path / "simulation.html").write_text("mine")
    assert (command(*arguments).returncode, page.read_text()) == (2, "mine")


def test_users_text_stays_text_on_the_page():
    markup = "</style><script>alert(1)</script><img src=x>"
    page = page_of(
        f'workflow W {{ policy {{ deny os.shell(command) if command.eq("{markup}") }}'
        f'stage A {{ exec: os.shell(command: "{markup}") }} }}'
    )
    assert markup in page.text
    # The one script is the graph's viewer.
    assert [tag for tag, _ in page.tags if tag in ("script", "img", "link")] == ["script"]


def test_the_graph_marks_what_was_not_reached_and_no_two_boxes_overlap():
    stages = "".join(
        f'stage S{i} {{ prompt: "p" output: {{ n: number }} transition if n > 5 => S{i * 7 % 15}'
        f" transition if n > 6 => S15 transition else => S{i + 1} }}"
        for i in range(15)
    )
    page = page_of(f'workflow W {{ {stages} stage S15 {{ prompt: "p" }} }}')
    classes = [given.get("class", "").removesuffix(" bad") for _, given in page.tags]
    assert [classes.count(name) for name in ("stage good", "edge good", "edge open dashed")] == [
        16,
        30,
        15,
    ]
    boxes = [
        [float(given[key]) for key in ("x", "y", "width", "height")]
        for tag, given in page.tags
        if tag == "rect"
    ]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width <= x2 or x2 + width2 <= x or y + height <= y2 or y2 + height2 <= y
