"""`tracemark test --mutate`."""

import pytest
from support import ROOT, command

from tracemark import parse_case
from tracemark.dsl import load_workflow
from tracemark.explore.mutate.trial import mutate
from tracemark.explore.simulate import simulate, suite_cases

WORKFLOW = """workflow Fork {
  stage A {
    exec: os.shell(command: "count")
    output: { n: number }
    transition if n > 5 and n > 4 => B
    transition else => C
  }
  stage @exit B { exec: os.shell(command: "b") }
  stage @exit C { exec: os.shell(command: "c") }
}
"""


def suite(*counts):
    cases = "".join(
        f"  - name: case {n}\n"
        f"    tools: {{sh: {{capability: os.shell, always: {n}}}}}\n"
        f"    expect: {{path: [A, {'B' if n > 5 else 'C'}]}}\n"
        for n in counts
    )
    return f"workflow: {{file: fork.nemo}}\ncases:\n{cases}"


def test_a_missed_change_is_listed_with_its_line_until_a_case_notices_it(tmp_path):
    (tmp_path / "fork.nemo").write_text(WORKFLOW)
    (tmp_path / "fork.suite.yaml").write_text(suite(0, 9))
    done = command("test", "--mutate", cwd=tmp_path)
    assert done.returncode == 1
    assert "fork.nemo:5: missed: A goes to B if `n >= 5 and n > 4`" in done.stdout
    assert "fork.nemo:8: missed: B passes another command" in done.stdout
    # The first is equivalent, the second noticed, and the third does not compile.
    for unlisted in ("`n > 5 and n >= 4`", "`n < 5 and n > 4`", "n: json"):
        assert unlisted not in done.stdout
    (tmp_path / "fork.suite.yaml").write_text(suite(0, 5, 5.5, 9))
    assert "goes to B" not in command("test", "--mutate", cwd=tmp_path).stdout


def test_a_case_that_fails_notices_nothing():
    tools = {"sh": {"capability": "os.shell", "always": 9}}
    case = {"name": "wrong", "workflow": WORKFLOW, "tools": tools, "expect": {"path": ["A"]}}
    (found,) = mutate([parse_case(case)])
    assert (found.noticed, len(found.missed) > 10) == (0, True)


@pytest.mark.parametrize("name", ["tuning", "release"])
def test_a_generated_suite_misses_nothing(name):
    workflow = load_workflow(ROOT / "fixtures" / "workflows" / f"{name}.nemo")
    # As IR, a changed policy keeps its id, so only what it does can give it away.
    cases = suite_cases(simulate(workflow, boundaries=True), {"ir": workflow.to_json()})
    (found,) = mutate(map(parse_case, cases))
    assert found.missed == []
    assert found.noticed > 50
