"""Greedy shrinking: the passes are applied in turn until none makes the case smaller.

A smaller case is kept if the backend still disagrees in the same way, or still disagrees with fewer
triggers. Hypothesis's own shrinker edits the choices behind an example, and needs hundreds of
runs of the backend to remove what one step on a draft removes.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from tracemark.backends.base import Backend
from tracemark.errors import InputError
from tracemark.explore.fuzz.comparison import Disagreement, Signature, compare
from tracemark.explore.fuzz.shrink_passes import PASSES, ShrinkPass
from tracemark.explore.fuzz.triggers import triggers
from tracemark.explore.strategies.cases import Generator
from tracemark.explore.strategies.drafts import Draft
from tracemark.kinds.loading import parse_case
from tracemark.protocol.exchange import ActionProtocol
from tracemark.runner import Result, run_case

# Counted in runs and not in seconds, so that a search repeats exactly.
_MAX_RUNS = 400
# A crash costs a restart and a timeout a whole time limit, so each counts as several runs.
_RUNS_FOR_A_FAULT = {"timeout": 100, "crash": 8, "protocol-error": 8}


@dataclass
class Shrinker:
    """`best` holds the smallest disagreement so far, also if `shrink` is interrupted."""

    generator: Generator
    backend: Backend
    protocol: ActionProtocol
    draft: Draft
    best: Disagreement
    should_continue: Callable[[Signature], bool]
    _runs: int = 0
    _tried: set[str] = field(default_factory=set)

    def shrink(self) -> None:
        """Run the passes to a fixed point, or until the budget of runs is spent."""
        before = None
        while before is not self.best:
            before = self.best
            for shrink_pass in PASSES:
                self._apply(shrink_pass)

    def _apply(self, shrink_pass: ShrinkPass) -> None:
        """After a step that is kept, the pass resumes at the same index on the new draft."""
        failed = 0
        drafts = shrink_pass(self.draft)
        while (draft := next(drafts, None)) and self._has_budget():
            if self._keeps(draft):
                self.draft, drafts = draft, islice(shrink_pass(draft), failed, None)
            else:
                failed += 1

    def _has_budget(self) -> bool:
        return self._runs < _MAX_RUNS and self.should_continue(self.best.signature)

    def _keeps(self, draft: Draft) -> bool:
        try:
            raw = self.generator.realize(draft, self.protocol)
        except InputError:
            return False
        if raw is None:
            return False
        if (text := json.dumps(raw)) == _text(self.best.reference):
            return len(json.dumps(draft)) < len(json.dumps(self.draft))
        if text in self._tried:
            return False
        self._tried.add(text)
        reference, old = run_case(parse_case(raw)), self.best.signature
        found = triggers(reference)
        plainer = found < old.triggers
        smaller = (len(text), text) < (len(best := _text(self.best.reference)), best)
        if reference.verdict != "pass" or not (plainer or (found == old.triggers and smaller)):
            return False
        result = run_case(reference.case, self.backend)
        self._runs += _RUNS_FOR_A_FAULT.get(result.verdict, 1)
        new = compare(reference, result)
        # A trigger that only changes how the fault shows is no part of its cause. But a shrunk cell
        # may use one of our additions to the language, which another VM refuses by right.
        may_show_otherwise = plainer and "cells" not in raw
        if new is None or not (may_show_otherwise or new.signature.symptom == old.symptom):
            return False
        self.best = new
        return True


def _text(run: Result) -> str:
    return json.dumps(run.case.origin.raw)
