"""On generated workflows, a simulation must find what trying every small value finds."""

import random

import pytest

from tracemark.dsl import compile_source
from tracemark.explore.invariants import Invariant
from tracemark.explore.simulate import simulate
from tracemark.ir.diagnostics import WorkflowRejected

DOMAINS = {"bool": (True, False), "bool?": (True, False, None), "number": (0, 1, 2)}
DOMAINS["number?"] = (0, 1, 2, None)


class Generated:
    """Stage `S<i>` has the one output `v`. A guard is its source and a function of the values."""

    def __init__(self, seed, kinds):
        self.random = pick = random.Random(seed)
        self.size = size = pick.randint(3, 5)
        # The last entry is the input.
        self.kinds = [pick.choice(kinds) for _ in range(size)] + [pick.choice(kinds).rstrip("?")]
        self.reads = [
            pick.choice([None] * 3 + [j for j in range(i) if "?" not in self.kinds[j]])
            for i in range(size)
        ]
        self.edges = []
        for stage in range(size):
            targets = [stage + 1, *(pick.randint(0, size) for _ in range(pick.randint(0, 2)))]
            pick.shuffle(targets)
            edges = [(to, *self.guard(stage, 2)) for to in targets]
            if pick.random() < 0.8:
                edges[-1] = (targets[-1], None, lambda values: True)
            self.edges.append(edges)

    def name(self, stage, base):
        fitting = [i for i, kind in enumerate(self.kinds) if kind.startswith(base)]
        if not fitting:
            return None
        index = self.random.choice(fitting + [stage] * 2 * (stage in fitting))
        return "given" if index == self.size else f"S{index}.v", lambda values: values[index]

    def term(self, stage, depth):
        if depth and self.random.random() < 0.4:
            (left, a), (right, b) = self.term(stage, depth - 1), self.term(stage, depth - 1)
            sign = self.random.choice("+-*/")
            return f"({left} {sign} {right})", lambda v: apply(sign, a(v), b(v))
        number = self.random.randint(1, 3)
        return ((depth or self.random.random() < 0.6) and self.name(stage, "number")) or (
            str(number),
            lambda values: number,
        )

    def guard(self, stage, depth):
        form = self.random.choice(["not", "and", "or"] * bool(depth) + ["flag", "compare"] * 2)
        if form == "not":
            text, holds = self.guard(stage, depth - 1)
            return f"not ({text})", lambda v: not holds(v)
        if form in ("and", "or"):
            (left, a), (right, b) = self.guard(stage, depth - 1), self.guard(stage, depth - 1)
            both = (lambda v: a(v) and b(v)) if form == "and" else (lambda v: a(v) or b(v))
            return f"({left}) {form} ({right})", both
        flag = self.name(stage, "bool")
        if flag and (form == "flag" or not self.name(stage, "number")):
            return flag
        (left, a), (right, b) = self.term(stage, 2), self.term(stage, 0)
        sign = self.random.choice(["<", "<=", ">", ">="])
        return f"{left} {sign} {right}", lambda v: apply(sign, a(v), b(v))

    def source(self):
        lines = [f"workflow W {{ input {{ given: {self.kinds[-1]} }}"]
        for stage, edges in enumerate(self.edges):
            read = "" if self.reads[stage] is None else f"input: S{self.reads[stage]}.v"
            lines.append(
                f'stage S{stage} {{ prompt: "p" {read} output: {{ v: {self.kinds[stage]} }}'
            )
            lines += [
                f"  transition {f'if {text}' if text else 'else'} => S{to}" for to, text, _ in edges
            ]
            lines.append("}")
        return "\n".join([*lines, f'stage S{self.size} {{ prompt: "p" }} }}'])

    def enumerate(self):
        """The transitions, failures and breaches that the values of DOMAINS lead to."""
        found, after = set(), {}
        queue = [(0, (*[None] * self.size, v), frozenset()) for v in DOMAINS[self.kinds[-1]]]
        for state in queue:
            if state in after:
                continue
            stage, values, seen = state
            after[state] = following = []
            if stage == self.size:
                continue
            if self.reads[stage] is not None and values[self.reads[stage]] is None:
                found.add(("missing-read", f"S{stage}"))
                following.append(None)
                continue
            if stage == 2 and 1 not in seen:
                found.add(("invariant", "S2"))
            for value in DOMAINS[self.kinds[stage]]:
                now = (*values[:stage], value, *values[stage + 1 :])
                what, to = self.select(stage, now)
                found.add((what, f"S{stage}"))
                fresh = {0: frozenset(), 1: frozenset([1])}.get(stage, seen)
                following.append(None if to is None else (to, now, fresh))
            queue += filter(None, following)
        return found, after

    def select(self, stage, values):
        for priority, (to, _, holds) in enumerate(self.edges[stage]):
            try:
                if holds(values):
                    return priority, to
            except ZeroDivisionError:
                return "division-by-zero", None
        return "no-transition", None


def apply(sign, left, right):
    if left is None or right is None:
        return None
    if sign == "/":
        return left / right
    sums = {"+": left + right, "-": left - right, "*": left * right}
    return (
        sums | {"<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}
    )[sign]


def stuck_states(after, can_end):
    free = {state for state, following in after.items() if can_end(following)}
    while more := {s for s in after.keys() - free if not free.isdisjoint(after[s])}:
        free |= more
    return after.keys() - free


def compare(seed, kinds):
    """What enumeration finds and what a simulation finds, or None for an invalid workflow."""
    generated = Generated(seed, kinds)
    try:
        workflow = compile_source(generated.source())
    except WorkflowRejected:
        return None
    result = simulate(workflow, [Invariant("fresh", "", "after", "S2", "S1", "S0")])
    got = {
        (part.priority, part.stage)
        for part in result.coverage.group("transitions")
        if result.coverage.hits[part]
    }
    got |= {(finding.cause.kind, finding.cause.stage) for finding in result.findings}
    expected, after = generated.enumerate()
    must_loop = bool(stuck_states(after, lambda following: not following or None in following))
    cannot_exit = bool(stuck_states(after, lambda following: not following))
    return expected, got, must_loop, cannot_exit


@pytest.mark.parametrize("kinds", [("bool", "bool?"), tuple(DOMAINS)])
def test_a_simulation_finds_what_enumeration_finds(kinds):
    compared = [found for seed in range(18) if (found := compare(seed, kinds))]
    assert len(compared) > 12
    assert [expected - got for expected, got, *_ in compared] == [set()] * len(compared)


def test_a_loop_is_a_finding_just_if_no_reply_leaves_it():
    compared = [found for seed in range(100, 140) if (found := compare(seed, ("bool", "bool?")))]
    assert {must_loop for *_, must_loop, _ in compared} == {True, False}
    for _, got, must_loop, cannot_exit in compared:
        assert must_loop <= any(kind == "step-limit" for kind, _ in got) <= cannot_exit


def test_what_enumeration_cannot_reach_with_flags_alone_is_proved():
    statuses = set()
    for seed in range(200, 230):
        generated = Generated(seed, ("bool", "bool?"))
        try:
            result = simulate(compile_source(generated.source()))
        except WorkflowRejected:
            continue
        expected, _ = generated.enumerate()
        for part in result.coverage.group("transitions"):
            status = "reached" if (part.priority, part.stage) in expected else "proved"
            assert result.parts[part].status == status, generated.source()
            statuses.add(status)
    assert statuses == {"reached", "proved"}
