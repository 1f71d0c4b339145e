"""The search: batches of examples, one twist after another, until the time or the count is up."""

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
from tracemark.explore.strategies.cases import KINDS
from tracemark.explore.strategies.realize import Draft
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case
from tracemark.suite.case import Case

# Small at first, so that even a short search tries every twist.
_BATCH_SIZES = (4, 12, 24)
# A finding that is in hand when the time is up gets this much longer to shrink.
_GRACE_SECONDS = 10
_MAX_CASES_OF_A_CAUSE = 4


@dataclass(frozen=True)
class _Topic:
    kind: str
    twist: str | None


@dataclass
class Search:
    """`on_change` is told of each cause that gains a case, and `on_step` of progress."""

    backend: Backend
    kinds: Sequence[str]
    seed: int
    seconds: float | None = None
    examples: int | None = None
    on_change: Callable[[Cause], None] = lambda cause: None
    on_step: Callable[[], None] = lambda: None
    causes: list[Cause] = field(default_factory=list)
    # Examples by their fate: agreed, disagreed, known or unsupported.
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
        return [cause for cause in self.causes if not cause.known_as]

    def set_aside(self, cases: Iterable[Case]) -> None:
        """Take the causes of these cases as known, as far as the backend still fails them."""
        for case in cases:
            result = run_case(case, self.backend)
            if result.fails and (known := compare(run_case(case), result)):
                self.causes.append(Cause([known.signature], known_as=case.id))

    def run(self) -> None:
        self.started = time.monotonic()
        for topic, draft in self._drafts():
            self._try(topic, draft)
            self.on_step()
            if not self._has_time() or self.counts.total() == self.examples:
                return

    def _has_time(self, grace: float = 0) -> bool:
        return self.seconds is None or time.monotonic() - self.started < self.seconds + grace

    def _drafts(self) -> Iterator[tuple[_Topic, Draft]]:
        """A twist whose examples mostly repeat causes in hand rests, for longer each time."""
        features = self._info.features
        twists = {kind: KINDS[kind].twists(features) for kind in self.kinds}
        topics = [_Topic(kind, twist) for kind in self.kinds for twist in twists[kind]]
        # One batch in ten has no twist of its own.
        topics += [_Topic(kind, None) for kind in self.kinds for _ in twists[kind][::10]]
        chance, rests, wakes = Random(self.seed), Counter[_Topic](), Counter[_Topic]()
        for lap in itertools.count():
            size = _BATCH_SIZES[min(lap, len(_BATCH_SIZES) - 1)]
            for topic in chance.sample(topics, len(topics)):
                if wakes[topic] > lap:
                    continue
                fresh = [t for t in twists[topic.kind] if not rests[_Topic(topic.kind, t)]]
                own = [topic.twist] if topic.twist else []
                # From the second lap on, half the batches cross their twist with another.
                others = chance.sample(fresh, 1) if lap and fresh and chance.random() < 0.5 else []
                drafts = KINDS[topic.kind].drafts(features, list(dict.fromkeys(own + others)))
                agreed = self.counts["agreed"]
                batch = _generate(drafts, size, chance.getrandbits(64), skip_simplest=lap > 0)
                yield from ((topic, draft) for draft in batch)
                if own and not others and 2 * (self.counts["agreed"] - agreed) <= len(batch):
                    rests[topic] += 1
                    wakes[topic] = lap + 1 + rests[topic]

    def _try(self, topic: _Topic, draft: Draft) -> None:
        raw = KINDS[topic.kind].fit(draft, self._info.protocol)
        assert raw is not None, f"a generated draft makes no case: {draft}"
        reference = run_case(parse_case(raw))
        assert reference.verdict == "pass", f"{reference.explain()}\n{raw}"
        result = run_case(reference.case, self.backend)
        self._balance[topic.kind] += 1 if result.outcome else -1
        found = compare(reference, result)
        if found is None:
            self.counts["unsupported" if result.verdict == "unsupported" else "agreed"] += 1
            return
        shrinker = Shrinker(
            KINDS[topic.kind],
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
            self._file(shrinker.best, found.signature)

    def _needs_shrinking(self, signature: Signature) -> bool:
        return self._has_time(_GRACE_SECONDS) and not self._suggested(signature)

    def _suggested(self, signature: Signature) -> Cause | None:
        return next((cause for cause in self.causes if cause.suggests(signature)), None)

    def _file(self, found: Disagreement, unshrunk: Signature) -> None:
        signature = found.signature
        suggested = self._suggested(signature)
        cause = suggested or next((c for c in self.causes if c.explains(signature)), None)
        if cause is None:
            self.causes.append(cause := Cause([]))
        cause.incidental |= unshrunk.oddities - signature.oddities
        self.counts["known" if cause.known_as else "disagreed"] += 1
        is_new = all(own.symptom != signature.symptom for own in cause.signatures)
        if not suggested:
            cause.signatures.append(signature)
        if is_new and not cause.known_as and len(cause.shown) < _MAX_CASES_OF_A_CAUSE:
            cause.shown.append(found)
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
