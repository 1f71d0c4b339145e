"""`tracemark diff` on two workflows."""

import json
import re
from pathlib import Path

import pytest
from support import ROOT, command

from tracemark import parse_case, run_case
from tracemark.dsl import compile_source
from tracemark.explore.compare import compare
from tracemark.explore.compare.report import comparison_markdown, suite_cases
from tracemark.explore.compare.wording import Comparison
from tracemark.ir.loading import workflow_from_json

SOURCE = (ROOT / "fixtures" / "workflows" / "tuning.nemo").read_text()
TO_TRAIN = "Survey Base Ideas Pick Patch Save Lint Train"
# The edit, its kind, whether it lets more through, and the stages of the shortest run.
EDITS = [
    ("Base.score > gain", "Base.score >= gain", "route", True, f"{TO_TRAIN} Try"),
    ("not (loss < 100)", "loss >= 100", "route", True, TO_TRAIN),
    (
        "transition else => Patch",
        "transition if risk < 0.5 => Patch",
        "route",
        False,
        TO_TRAIN[:22],
    ),
    ("data.contains(path))", 'data.contains(path) or path.eq("/k"))', "policy", True, "Survey"),
    ('"eval.py", ', '"eval.py", "setup.py", ', "policy", False, TO_TRAIN[:33]),
    ("fs.read(path), user.confirm", "fs.read(path)", "policy", True, TO_TRAIN[:33]),
    ("cause?\n    requires: fs.read", "cause?\n    requires: fs.read, os.shell", "tools", True, ""),
    ("Never edit the evaluation", "Always edit the evaluation", "prompt", False, ""),
    ("Survey.summary, Reject.lesson?", "Survey.summary", "reads", False, ""),
    ("content: Patch.content", "content: Pick.idea", "exec", False, ""),
    ("log: string?", "log: json?", "outputs", True, ""),
    ("goal: string", "goal: json", "inputs", False, ""),
]


def changes_of(old, new):
    return compare(compile_source(old), compile_source(new))


@pytest.mark.parametrize(("old", "new", "kind", "widens", "stages"), EDITS)
def test_an_edit_of_the_realistic_workflow_shows(old, new, kind, widens, stages):
    assert SOURCE.count(old) == 1
    changes = changes_of(SOURCE, edited := SOURCE.replace(old, new))
    assert {(c.kind, bool(c.widens), c.unknown) for c in changes} == {(kind, widens, "")}
    for change in changes if stages else ():
        started = [e["stage"] for e in change.witness.new.events if e["kind"] == "stage_started"]
        assert started[: change.witness.visit + 1] == stages.split()
    for source, verdict in ((edited, "pass"), (SOURCE, "fail")):
        for case in suite_cases(changes, {"source": source}):
            assert run_case(parse_case(case)).verdict == verdict


@pytest.mark.parametrize(
    ("old", "new", "widens"),
    [
        ('exec: os.shell(command: "ls")', 'prompt: "p" requires: os.shell', True),
        ('exec: os.shell(command: "ls")', "exec: os.shell(command: given)", True),
        ("exec: os.shell(command: given)", "exec: os.shell(command: A.said)", True),
        ("exec: os.shell(command: A.said)", 'exec: os.shell(command: "ls")', False),
        ('prompt: "p" requires: os.shell', "exec: os.shell(command: A.said)", False),
    ],
)
def test_a_call_that_is_no_longer_fixed_lets_more_through(old, new, widens):
    source = """workflow W { input { given: string }
      stage A { prompt: "p" output: { said: string } } stage B { WORK } }"""
    changes = changes_of(source.replace("WORK", old), source.replace("WORK", new))
    assert [bool(change.widens) for change in changes if change.kind == "exec"] == [widens]


def guarded(condition, a="number"):
    return f"""workflow W {{ stage A {{ prompt: "p" output: {{ a: {a} b: number c: number }}
      transition if {condition} => B transition else => C }}
      stage @exit B {{ prompt: "b" }} stage @exit C {{ prompt: "c" }} }}"""


def test_conditions_that_differ_only_by_rounding_come_with_a_run():
    changes = changes_of(guarded("a - b > c"), guarded("a > b + c"))
    assert [(c.unknown, c.witness.now) for c in changes] == [("", f"A goes to {s}") for s in "BC"]


def policed(policies, inputs=""):
    return f"""workflow W {{ {inputs} policy {{ {policies} }}
      stage A {{ prompt: "p" requires: os.shell, fs.read, user.confirm }} }}"""


SHELL, READ = "deny os.shell(command) if", "deny fs.read(path) if"
ASK = "before os.shell(command) requires user.confirm"
LOOP = "before fs.read(path) requires"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SOURCE, re.sub(r"\n +", "  // a comment\n\t", SOURCE)),
        (guarded("not (a > b)"), guarded("a <= b")),
        (guarded("a * b + c > 1"), guarded("1 < c + b * a")),
        (guarded("a * 2 > b"), guarded("a + a > b")),
        (guarded("2.0 * (a / b) + 1 > c", "number?"), guarded("a / b + a / b + 1 > c", "number?")),
        (guarded("a > 1 and a > 2"), guarded("a > 2")),
        (guarded("not (a > 1 or b > 1)", "number?"), guarded("b <= 1 and not (a > 1)", "number?")),
        (
            policed(f'{SHELL} command in ["a", "b"]'),
            policed(f'{SHELL} command.eq("b") {SHELL} command.eq("a")'),
        ),
        (policed(f"{ASK}, user.confirm"), policed(f"{ASK} {ASK}")),
        (
            policed(f'{READ} not cwd.contains(path) and not path.eq("a")', "input { cwd: path }"),
            policed(f'{READ} not (cwd.contains(path) or path.eq("a"))', "input { cwd: path }"),
        ),
    ],
    ids=range(10),
)
def test_another_spelling_is_no_change(old, new):
    assert changes_of(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (guarded("not (a > b)", "number?"), guarded("a <= b", "number?"), '"a": null'),
        (guarded("a + 1 > a"), guarded("a >= a"), "goes to B"),
        (guarded("b > 0 and 1 / b > 2"), guarded("1 / b > 2 and b > 0"), "PolicyEvaluationError"),
        (
            guarded("a > 1"),
            guarded("a > 1").replace("@exit C", "@exit D").replace("> C", "> D"),
            "D",
        ),
        (policed(f'{READ} path.eq("a")'), policed(f'{READ} path.eq("b")'), "is denied fs.read"),
        (
            policed(f"{LOOP} fs.read(path), user.confirm"),
            policed(f"{LOOP} fs.read(path) {LOOP} user.confirm"),
            "user.confirm",
        ),
    ],
    ids=["missing", "rounding", "division", "renamed", "base_dir", "circle"],
)
def test_a_near_miss_is_shown_by_a_run(old, new, words):
    runs = [change.witness for change in changes_of(old, new) if change.witness]
    assert any(words in " ".join([*run.story, run.was, run.now]) for run in runs)


def test_a_change_behind_another_is_listed():
    old = """workflow W { stage A { prompt: "a" output: { n: number }
        transition if n > n => B transition else => C }
      stage B { prompt: "b" output: { m: number } transition if m > 1 => C transition else => D }
      stage @exit C { prompt: "c" } stage @exit D { prompt: "d" } }"""
    assert changes_of(old, old.replace("m > 1", "m > 2").replace('"b"', '"x"')) == []
    changes = changes_of(old, old.replace("m > 1", "m > 2").replace("n > n", "n > 0"))
    assert [(c.stage, c.witness.is_earlier) for c in changes] == [("A", False), ("B", True)]


def test_another_entry_and_another_exit_show():
    old = 'workflow W { stage A { prompt: "a" } stage B { prompt: "b" } }'
    (route,) = (c for c in changes_of(old, old[:-1] + 'stage C { prompt: "c" } }') if c.witness)
    assert (route.witness.was, route.witness.now) == ("B ends the run", "B goes to C")
    (route,) = (c for c in changes_of(old, old.replace("stage A", "stage Z")) if c.witness)
    assert (route.witness.was, route.witness.now) == ("starts at A", "starts at Z")


def test_true_is_not_one():
    def with_literal(value):
        data = compile_source(guarded("b > 0", "json")).to_json()
        left = {"kind": "ref", "ref": {"kind": "node_output", "node": "A", "field": "a"}}
        right = {"kind": "literal", "type": "json", "value": value}
        data["nodes"][0]["transitions"][0]["guard"] = {"kind": "eq", "left": left, "right": right}
        return workflow_from_json(data)

    assert compare(with_literal(True), with_literal(1))


def test_users_text_stays_text_in_markdown():
    hostile = "```\\n</details><img src=x> @all"
    sides = [compile_source(guarded("a > 1").replace('"p"', f'"{p}"')) for p in ("p", hostile)]
    file = Path("<b>_x_.nemo")
    text = comparison_markdown(Comparison(*sides, file, file, compare(*sides), lambda *route: 1))
    outside = re.sub(r"(?ms)^````diff\n.*?^````$", "", text)
    assert "<img" in text
    assert not re.search(r"(?<!\\)[<_@`]", outside)


def test_the_command(tmp_path):
    (tmp_path / "old.nemo").write_text(guarded("a > 1"))
    (tmp_path / "new.nemo").write_text(guarded("a >= 1"))
    (tmp_path / "ir.json").write_text(json.dumps(compile_source(guarded("1 < a")).to_json()))
    assert command("diff", "old.nemo", "ir.json", cwd=tmp_path).returncode == 0
    done = command("diff", "ir.json", "new.nemo", "--out", "runs", cwd=tmp_path)
    assert done.returncode == 1
    assert "WIDENED route: A goes to B where it did not\n  at new.nemo:2\n" in done.stdout
    assert command("test", "runs", cwd=tmp_path).returncode == 0
    done = command("diff", "old.nemo", "run.jsonl", cwd=tmp_path)
    assert (done.returncode, "cannot be compared with a trace" in done.stderr) == (2, True)


def test_what_cannot_be_told_is_not_called_the_same():
    changes = changes_of(guarded("a * 1 > b"), guarded("a > b"))
    assert changes
    assert all(change.unknown and not change.witness for change in changes)
