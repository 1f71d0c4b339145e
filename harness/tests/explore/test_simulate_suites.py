"""The suite that a simulation writes must notice a small edit of its workflow."""

import pytest
from support import ROOT

from tracemark.dsl import compile_source
from tracemark.explore.simulate import simulate, suite_cases
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case

SOURCE = (ROOT / "fixtures" / "workflows" / "tuning.nemo").read_text()
# These change what a run does, so a case must fail without the help of any pinned text.
BEHAVIOUR = [
    ("Base.score > gain", "Base.score >= gain"),
    ("score - Base.score", "score + Base.score"),
    ("risk >= 0.8", "risk > 0.8"),
    ("risk >= 0.8", "risk >= 0.79"),
    ("confidence < 0.6", "confidence < 0.61"),
    ("0.8 or touches_data", "0.8 and touches_data"),
    (" and seconds > budget", ""),
    ("2 * Base.seconds", "3 * Base.seconds"),
    ("not (loss < 100)", "loss >= 100"),
    ("seconds > budget => TooSlow", "seconds > gain => TooSlow"),
    ("true => Accept false => Revert", "true => Revert false => Accept"),
    (
        "if leaked => Revert\n    transition if confidence < 0.6 => Second",
        "if confidence < 0.6 => Second\n    transition if leaked => Revert",
    ),
    (
        "deny fs.write(path) if not cwd.contains(path)",
        "deny fs.write(path) if not (cwd.contains(path) or data.contains(path))",
    ),
    ("or data.contains(path))", "or data.eq(path))"),
    ('"eval.py", ', '"evaluate.py", '),
    ('starts_with("python ")', 'starts_with("python")'),
    ('command.starts_with("python ")', 'command.contains("python ")'),
    ('    deny os.shell(command) if command.contains(";")\n', ""),
    ("fs.read(path), user.confirm", "user.confirm"),
    ("content: Patch.content", "content: Pick.idea"),
    ("Keep the change?", "Drop the change?"),
    ("errors: number log: string?", "errors: number log: string"),
    ("loss: number? seconds: number", "loss: number? seconds: number?"),
]
WORDING = [
    ("Never edit the evaluation", "Always edit the evaluation"),
    ('for the change."', 'for the change. Then push it."'),
    ("Diagnose.cause?\n    requires: fs.read", "Diagnose.cause?\n    requires: fs.read, os.shell"),
    ("input: Survey.summary, Reject.lesson?", "input: Survey.summary"),
    ("input: Ideas.ideas", "input: Ideas.ideas, Survey.summary"),
    ("input: Pick.idea, Try.score", "input: Pick.idea, Try.score?"),
    ("output: { lesson: string }", "output: { lesson: string? }"),
    ("or data.contains(path))", 'or data.contains(path) or path.eq("/etc/shadow"))'),
]


@pytest.fixture(scope="module")
def cases():
    simulation = simulate(compile_source(SOURCE), boundaries=True)
    assert simulation.findings == []
    return suite_cases(simulation, {"source": SOURCE})


def passes(cases, source, without=()):
    compile_source(source)
    for case in cases:
        expect = {key: value for key, value in case["expect"].items() if key not in without}
        edited = case | {"workflow": {"source": source}, "expect": expect}
        if run_case(parse_case(edited)).verdict != "pass":
            return False
    return True


def test_the_suite_passes_and_minds_no_change_of_layout_or_form(cases):
    same = SOURCE.replace("risk >= 0.8 or touches_data", "touches_data or 0.8 <= risk // alike\n")
    assert passes(cases, SOURCE)
    assert passes(cases, same)


@pytest.mark.parametrize(("old", "new"), BEHAVIOUR + WORDING)
def test_an_edit_turns_the_suite_red(cases, old, new):
    assert SOURCE.count(old) == 1
    without = ("requests", "events") if (old, new) in BEHAVIOUR else ()
    assert not passes(cases, SOURCE.replace(old, new), without)
