"""No run of the reference may do what a simulation has proved impossible.

Run as a script with a count, and `harness/tests` on the path, it tries a larger sample.
"""

import itertools
import math
import random
import sys
from collections import Counter

from generated_workflows import NUMBERS, Anything, generated, value_of

from tracemark.dsl import compile_source
from tracemark.explore.coverage.measure import Coverage
from tracemark.explore.invariants import check_trace, load_invariants
from tracemark.explore.recording import Recorder
from tracemark.explore.simulate import simulate
from tracemark.explore.symbolic.solver import Solver
from tracemark.explore.symbolic.terms import (
    Term,
    Variable,
    all_of,
    atom,
    conjuncts,
    constant,
    equals,
    evaluate,
    negate,
)
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.reference.numbers import calculate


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
        if any(evaluate(atom("nan", part), values.get) for part in numbers):
            continue
        atoms = [atom("lt", x, y) for x, y in itertools.permutations(numbers, 2)]
        facts = [test if evaluate(test, values.get) else negate(test) for test in atoms]
        facts += [equals(variable, constant(value)) for variable, value in values.items()]
        assert solver.refute(conjuncts(all_of(facts)), thorough=True) is None, (outer, values)


def test_the_facts_about_rounding_hold_for_awkward_numbers():
    for seed in range(15):
        check_arithmetic(seed)


def test_a_number_plus_itself_is_its_double():
    """`tracemark diff` takes the two for one, also past 2^53 and at an overflow."""
    for number in (*NUMBERS, math.inf, -math.inf):
        doubles = calculate("add", number, number), calculate("mul", number, 2)
        assert repr(doubles[0]) == repr(doubles[1]) == repr(calculate("mul", 2.0, number))


if __name__ == "__main__":
    from pathlib import Path
    from tempfile import TemporaryDirectory

    seeds = range(1000, 1000 + int(sys.argv[1]))
    with TemporaryDirectory() as folder:
        print(Counter(s for seed in seeds for s in try_to_refute(seed, Path(folder), 150)))
    for seed in seeds:
        check_arithmetic(seed)
