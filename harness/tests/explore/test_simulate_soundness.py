"""No run of the reference may do what a simulation has proved impossible.

`python test_simulate_soundness.py COUNT` tries a larger sample.
"""

import itertools
import random
import sys
from collections import Counter

from tracemark.dsl import compile_source
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.invariants import check_trace, load_invariants
from tracemark.explore.recording import Chooser, Recorder
from tracemark.explore.simulate import simulate
from tracemark.explore.symbolic.solver import Solver
from tracemark.explore.symbolic.terms import (
    Term,
    Variable,
    all_of,
    conjuncts,
    constant,
    equals,
    evaluate,
    negate,
    term,
)
from tracemark.ir.diagnostics import WorkflowRejected

NUMBERS = [0, 1, 2, 3, -1, 0.1, 0.5, 2.5, 5e-324, 1e-200, 1e16, 1e200, 1e308, -1e308, -1e16]
NUMBERS += [2**53, 2**53 + 1, -(2**53) - 1, 10**23, 1e23, 10**300]
PATHS = ["/", "/a", "/a/b", "/ab", "/a/../c", "b", "./b", "b/c", "..", ".", "", "~/b", "/a\0"]
VALUES = {
    "number": NUMBERS,
    "bool": [True, False],
    "path": PATHS,
    "string": ["", "a", "ab", "ba", "b", "a b", "/a", "\\u{61}"],
}
PARAMETERS = {"os.shell": {"command": "string"}, "fs.read": {"path": "path"}}


def value_of(pick, kind):
    if kind.endswith("?") and pick.random() < 0.3:
        return None
    return pick.choice(VALUES[kind.rstrip("?")])


def number(pick, names, depth):
    if depth and pick.random() < 0.5:
        left, right = (number(pick, names, depth - 1) for _ in range(2))
        return f"({left} {pick.choice('++--*/')} {right})"
    return pick.choice([*names, *names, "0", "1", "2", "0.5"])


def condition(pick, atom, depth=2):
    form = pick.choice(["atom", "not", "and", "and", "or"]) if depth else "atom"
    if form == "atom":
        return atom()
    left, right = (condition(pick, atom, depth - 1) for _ in range(2))
    return f"not ({left})" if form == "not" else f"({left}) {form} ({right})"


def generated(pick):
    """Source and invariants, with loops, missing values, arithmetic, calls and paths."""
    size = pick.randint(2, 4)
    roots = pick.choice([["cwd"], ["root"], ["cwd", "root"], ["root", "home"]])
    stages = [f"S{index}" for index in range(size)]

    def fact(stage):
        if pick.random() < 0.3:
            return f"{pick.choice([stage, *stages])}.ok"
        names = [f"{stage}.v", f"{pick.choice(stages)}.v", "n"]
        sign = pick.choice(["<", "<=", ">", ">="])
        return f"{number(pick, names, pick.choice([0, 0, 1]))} {sign} {number(pick, names, 0)}"

    def about(capability):
        if capability == "os.shell":
            method = pick.choice(["eq", "contains", "starts_with"])
            return f'command.{method}("{pick.choice(["a", "ab", "b", ""])}")'
        other = pick.choice(["/a", "/a/b", "b", "b/c", "..", "."])
        return pick.choice(
            [
                f"{pick.choice(roots)}.contains(path)",
                f'path.eq("{other}")',
                f'path.contains("{other}")',
            ]
        )

    def call(capability):
        return f"{capability}({', '.join(PARAMETERS[capability])})"

    lines = [
        f"workflow W {{ input {{ n: number {' '.join(f'{r}: path' for r in roots)} }} policy {{"
    ]
    for capability in pick.choices(list(PARAMETERS), k=pick.randint(0, 3)):
        lines.append(
            f"deny {call(capability)} if {condition(pick, lambda c=capability: about(c), 1)}"
        )
    lines += ["before os.shell(command) requires user.confirm"] * (pick.random() < 0.5) + ["}"]
    for index, stage in enumerate(stages):
        work = pick.choice(
            [
                'prompt: "p"',
                'prompt: "p" requires: os.shell, fs.read',
                f'exec: fs.read(path: "{pick.choice(PATHS[:-1])}")',
            ]
        )
        optional = "?" * (pick.random() < 0.4)
        lines.append(
            f"stage {stage} {{ {work} output: {{ v: number{optional} ok: bool{optional} }}"
        )
        targets = [f"S{index + 1}", *pick.choices([*stages, f"S{size}"], k=pick.randint(0, 2))]
        pick.shuffle(targets)
        lines += [
            f"transition if {condition(pick, lambda s=stage: fact(s))} => {to}"
            for to in targets[1:]
        ]
        lines.append(f"transition else => {targets[0]} }}")
    lines.append(f'stage S{size} {{ prompt: "p" }} }}')
    x, y, z = (pick.choice([*stages, *PARAMETERS]) for _ in range(3))
    capability = pick.choice(list(PARAMETERS))
    rules = [
        f"{{each: {x}, after: {y}, since: {z}}}",
        f"{{each: {y}, then: {z}}}",
        "confirmed: os.shell",
        f"never: {pick.choice(stages)} if {condition(pick, lambda: fact(pick.choice(stages)), 1)}",
        f"never: {call(capability)} unless {condition(pick, lambda: about(capability), 1)}",
    ]
    return "\n".join(lines), "invariants:\n" + "".join(f"  - {rule}\n" for rule in rules)


class Anything(Chooser):
    def __init__(self, pick, workflow):
        self.pick, self.nodes = pick, {node.id: node for node in workflow.nodes}

    def outputs(self, stage):
        writes = self.nodes[stage].writes
        return {w.name: value_of(self.pick, w.type + "?" * w.optional) for w in writes}

    def reply(self, request):
        if request.tools and self.pick.random() < 0.6:
            tool = self.pick.choice(request.tools)
            args = {name: value_of(self.pick, kind) for name, kind in tool.params.items()}
            return {"calls": [{"tool": tool.name, "args": args}]}
        return {"output": self.outputs(request.stage)}

    def result(self, stage, tool, args):
        if self.pick.random() < 0.1:
            return {"error": "broken"}
        return {
            "value": self.pick.random() < 0.7 if tool == "user_confirm" else self.outputs(stage)
        }


def try_to_refute(seed, folder, runs=60):
    """The statuses of a generated workflow's parts and invariants, once random runs agree."""
    pick = random.Random(seed)
    source, written = generated(pick)
    try:
        workflow = compile_source(source)
    except WorkflowRejected:
        return []
    (file := folder / "rules.yaml").write_text(written)
    simulation = simulate(workflow, load_invariants(file, workflow), max_steps=12)
    proved = [result.invariant for result in simulation.invariants if result.status == "proved"]
    tools = {name.replace(".", "_"): {"capability": name} for name in workflow.capabilities}
    recorder = Recorder({"workflow": source, "tools": tools, "options": {"max_steps": 20}})
    coverage = Coverage(workflow)
    for _ in range(runs):
        inputs = {given.id: value_of(pick, given.type) for given in workflow.inputs}
        run = recorder.run(Anything(pick, workflow), inputs)
        for part in coverage.add(run.events):
            assert simulation.parts[part].status != "proved", (seed, source, part, run.case())
        for rule in proved:
            assert not check_trace(rule, workflow, inputs, run.events).breach, (seed, source, rule)
    results = [*simulation.parts.values(), *simulation.invariants]
    assert not any("did not do" in result.reason for result in results), (seed, source, written)
    return [result.status for result in results]


def test_random_runs_do_nothing_that_was_proved_impossible(tmp_path):
    statuses = Counter(status for seed in range(25) for status in try_to_refute(seed, tmp_path))
    assert min(statuses[status] for status in ("reached", "proved", "breached")) > 25
    assert statuses["unknown"] < statuses.total() / 20


def check_arithmetic(seed):
    """Whatever the reference computes for awkward numbers, the solver must not refute."""
    pick, solver = random.Random(seed), Solver()
    a, b = Variable("", "a", "number"), Variable("", "b", "number")
    pairs = list(itertools.product(NUMBERS, repeat=2))
    for op in ("add", "sub", "mul", "div"):
        outer = Term(
            pick.choice(["add", "sub", "mul", "div"]), (Term(op, (a, b)), pick.choice([a, b, 0.1]))
        )
        values = dict(zip((a, b), pick.choice(pairs), strict=True))
        numbers = [a, b, outer.args[0], outer, 0, 1]
        if any(evaluate(term("nan", part), values.get) for part in numbers):
            continue
        atoms = [term("lt", x, y) for x, y in itertools.permutations(numbers, 2)]
        facts = [atom if evaluate(atom, values.get) else negate(atom) for atom in atoms]
        facts += [equals(variable, constant(value)) for variable, value in values.items()]
        assert solver.refute(conjuncts(all_of(facts)), thorough=True) is None, (outer, values)


def test_the_facts_about_rounding_hold_for_awkward_numbers():
    for seed in range(15):
        check_arithmetic(seed)


if __name__ == "__main__":
    from pathlib import Path
    from tempfile import TemporaryDirectory

    seeds = range(1000, 1000 + int(sys.argv[1]))
    with TemporaryDirectory() as folder:
        print(Counter(s for seed in seeds for s in try_to_refute(seed, Path(folder), 150)))
    for seed in seeds:
        check_arithmetic(seed)
