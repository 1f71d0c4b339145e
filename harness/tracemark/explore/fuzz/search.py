"""The search: rounds of random examples, in which each twist gets one batch.

A twist whose batch mostly disagrees has likely shown its bug. It backs off linearly: after its
n-th such batch it sits out n rounds, and it is no longer combined with other twists.
"""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

import hypothesis
from hypothesis import strategies as st

from tracemark.backends.base import Backend
from tracemark.explore.fuzz.causes import Cause
from tracemark.explore.fuzz.comparison import Disagreement, Signature, compare
from tracemark.explore.fuzz.shrinking import Shrinker
from tracemark.explore.strategies.cases import GENERATORS
from tracemark.explore.strategies.drafts import Draft
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case
from tracemark.suite.case import Case

# Examples in a batch, by round. Small at first, so that even a short search tries every twist.
_BATCH_SIZES = (4, 12, 24)
# The case that is being shrunk when the time is up gets this much longer.
_GRACE_SECONDS = 10
# Each shows another symptom. More make a file long and tell little more.
_MAX_CASES_OF_A_CAUSE = 4
# One batch without a twist for this many with one, to find the bugs that ordinary cases show.
_TWISTS_PER_PLAIN_BATCH = 10
# From the second round on, this share of the batches has a second twist, to find interactions.
_COMBINED_SHARE = 0.5


@dataclass(frozen=True)
class _Target:
    kind: str
    twist: str | None


@dataclass
class Search:
    """A search of `backend` with cases of `kinds`, until `seconds` or `examples` are used up.

    `on_change` is told of each cause that gains a case, and `on_step` of each example.
    """

    backend: Backend
    kinds: Sequence[str]
    seed: int
    seconds: float | None = None
    examples: int | None = None
    on_change: Callable[[Cause], None] = lambda cause: None
    on_step: Callable[[], None] = lambda: None
    causes: list[Cause] = field(default_factory=list)
    # Examples by their result: agreed, disagreed, known or unsupported.
    counts: Counter[str] = field(default_factory=Counter)
    # By kind, the examples that the backend ran to an outcome less those that it did not.
    _balance: Counter[str] = field(default_factory=Counter)
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        # Asked once: after a crash the backend may not start again, which is a case's verdict.
        self._info = self.backend.start()

    @property
    def mostly_unrun(self) -> list[str]:
        """The kinds of which most examples were unsupported or got no outcome."""
        return [kind for kind in self.kinds if self._balance[kind] < 0]

    @property
    def found(self) -> list[Cause]:
        """The causes that no known failure has."""
        return [cause for cause in self.causes if not cause.known_as]

    def add_known(self, cases: Iterable[Case]) -> None:
        """Take the causes of these cases as known, as far as the backend still fails them."""
        for case in cases:
            result = run_case(case, self.backend)
            if result.fails and (known := compare(run_case(case), result)):
                self.causes.append(Cause([known.signature], known_as=case.id))

    def run(self) -> None:
        """Search until the time or the examples are used up."""
        self.started = time.monotonic()
        for target, draft in self._drafts():
            self._try(target, draft)
            self.on_step()
            if not self._has_time() or self.counts.total() == self.examples:
                return

    def _has_time(self, grace: float = 0) -> bool:
        return self.seconds is None or time.monotonic() - self.started < self.seconds + grace

    def _drafts(self) -> Iterator[tuple[_Target, Draft]]:
        features = self._info.features
        twists = {kind: GENERATORS[kind].twists(features) for kind in self.kinds}
        targets = [_Target(kind, twist) for kind in self.kinds for twist in twists[kind]]
        targets += [
            _Target(kind, None)
            for kind in self.kinds
            for _ in twists[kind][::_TWISTS_PER_PLAIN_BATCH]
        ]
        chance, backoffs, resumes_at = Random(self.seed), Counter[_Target](), Counter[_Target]()
        for round_number in itertools.count():
            size = _BATCH_SIZES[min(round_number, len(_BATCH_SIZES) - 1)]
            for target in chance.sample(targets, len(targets)):
                if resumes_at[target] > round_number:
                    continue
                active = [t for t in twists[target.kind] if not backoffs[_Target(target.kind, t)]]
                own = [target.twist] if target.twist else []
                combines = round_number and active and chance.random() < _COMBINED_SHARE
                others = chance.sample(active, 1) if combines else []
                drafts = GENERATORS[target.kind].drafts(features, list(dict.fromkeys(own + others)))
                agreed = self.counts["agreed"]
                batch = _generate(
                    drafts, size, chance.getrandbits(64), skip_simplest=round_number > 0
                )
                yield from ((target, draft) for draft in batch)
                if own and not others and 2 * (self.counts["agreed"] - agreed) <= len(batch):
                    backoffs[target] += 1
                    resumes_at[target] = round_number + 1 + backoffs[target]

    def _try(self, target: _Target, draft: Draft) -> None:
        raw = GENERATORS[target.kind].realize(draft, self._info.protocol)
        assert raw is not None, f"a generated draft makes no case: {draft}"
        reference = run_case(parse_case(raw))
        assert reference.verdict == "pass", f"{reference.explain()}\n{raw}"
        result = run_case(reference.case, self.backend)
        self._balance[target.kind] += 1 if result.outcome else -1
        found = compare(reference, result)
        if found is None:
            self.counts["unsupported" if result.verdict == "unsupported" else "agreed"] += 1
            return
        shrinker = Shrinker(
            GENERATORS[target.kind],
            self.backend,
            self._info.protocol,
            draft,
            found,
            self._needs_shrinking,
        )
        try:
            shrinker.shrink()
        finally:
            # Also on an interrupt, which then loses nothing.
            self._assign_cause(shrinker.best, found.signature)

    def _needs_shrinking(self, signature: Signature) -> bool:
        return self._has_time(_GRACE_SECONDS) and not self._likely_cause(signature)

    def _likely_cause(self, signature: Signature) -> Cause | None:
        return next((cause for cause in self.causes if cause.likely_explains(signature)), None)

    def _assign_cause(self, found: Disagreement, unshrunk: Signature) -> None:
        signature = found.signature
        likely = self._likely_cause(signature)
        cause = likely or next((c for c in self.causes if c.explains(signature)), None)
        if cause is None:
            self.causes.append(cause := Cause([]))
        cause.incidental |= unshrunk.triggers - signature.triggers
        self.counts["known" if cause.known_as else "disagreed"] += 1
        is_new = all(own.symptom != signature.symptom for own in cause.signatures)
        if not likely:
            cause.signatures.append(signature)
        if is_new and not cause.known_as and len(cause.examples) < _MAX_CASES_OF_A_CAUSE:
            cause.examples.append(found)
            self.on_change(cause)


def _generate(
    drafts: st.SearchStrategy[Draft], count: int, seed: int, *, skip_simplest: bool
) -> list[Draft]:
    """Hypothesis starts each run with the simplest example, whatever the seed."""
    batch: list[Draft] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count + skip_simplest,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(drafts)
    def collect(draft: Draft) -> None:
        batch.append(draft)

    collect()
    return batch[skip_simplest:]
