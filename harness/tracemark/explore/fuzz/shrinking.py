"""A disagreement made as small and as plain as it will go.

Hypothesis's own shrinker edits the choices behind an example, and needs hundreds of runs of the
backend to remove what one cut of a draft removes.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from tracemark.backends.base import Backend
from tracemark.errors import InputError
from tracemark.explore.fuzz.comparison import Disagreement, Signature, compare
from tracemark.explore.fuzz.shrink_passes import PASSES, Cuts
from tracemark.explore.fuzz.triggers import oddities
from tracemark.explore.strategies.cases import Kind
from tracemark.explore.strategies.realize import Draft
from tracemark.kinds.loading import parse_case
from tracemark.protocol.exchange import ActionProtocol
from tracemark.runner import Result, run_case

# Counted in runs and not in seconds, so that a search repeats exactly.
_MAX_RUNS = 400
_RUNS_FOR_A_FAULT = {"timeout": 100, "crash": 8, "protocol-error": 8}


@dataclass
class Shrinker:
    """`best` holds the smallest disagreement so far, also if `shrink` is interrupted."""

    kind: Kind
    backend: Backend
    protocol: ActionProtocol
    draft: Draft
    best: Disagreement
    goes_on: Callable[[Signature], bool]
    _runs: int = 0
    _tried: set[str] = field(default_factory=set)

    def shrink(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            for cuts in PASSES:
                self._apply(cuts)

    def _apply(self, cuts: Cuts) -> None:
        """After a cut that holds, the next one stands at the same place in the new list."""
        failed = 0
        drafts = cuts(self.draft)
        while (draft := next(drafts, None)) and self._may_go_on():
            if self._holds(draft):
                self.draft, drafts = draft, islice(cuts(draft), failed, None)
            else:
                failed += 1

    def _may_go_on(self) -> bool:
        return self._runs < _MAX_RUNS and self.goes_on(self.best.signature)

    def _holds(self, draft: Draft) -> bool:
        try:
            raw = self.kind.fit(draft, self.protocol)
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
        found = oddities(reference)
        plainer = found < old.oddities
        smaller = (len(text), text) < (len(best := _text(self.best.reference)), best)
        if reference.verdict != "pass" or not (plainer or (found == old.oddities and smaller)):
            return False
        result = run_case(reference.case, self.backend)
        self._runs += _RUNS_FOR_A_FAULT.get(result.verdict, 1)
        new = compare(reference, result)
        # An oddity that only changes how the fault shows is no part of its cause. But a cut cell
        # may use one of our additions to the language, which another VM refuses by right.
        may_show_otherwise = plainer and "cells" not in raw
        if new is None or not (may_show_otherwise or new.signature.symptom == old.symptom):
            return False
        self.best = new
        return True


def _text(run: Result) -> str:
    return json.dumps(run.case.origin.raw)
