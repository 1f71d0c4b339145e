"""What a simulation has shown, with the few runs that are worth keeping."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracemark.explore.coverage.measure import Coverage, Part
from tracemark.explore.invariants import Invariant
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.findings import Failure


class InvariantResult(NamedTuple):
    """`reason` says why the status is `unknown`. `runs` counts those that got to the subject."""

    invariant: Invariant
    status: Literal["proved", "breached", "unknown"]
    runs: int
    reason: str = ""


class PartResult(NamedTuple):
    """`proved` says that no run reaches the part. `reason` says why the status is `unknown`."""

    status: Literal["reached", "proved", "unknown"]
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Kept:
    """A run that was the first to reach some of the goals in `reached`."""

    title: str
    run: Recording
    reached: set[Hashable]


@dataclass(frozen=True)
class Simulation:
    """What a workflow can do.

    `findings` are its faults, and `explained` the failures that are not. `undecided` gives the
    reason for each way to fail that was neither shown nor ruled out. `covering` holds runs that
    together reach all that was reached. `untried` counts the goals that a limit on runs cut off.
    """

    coverage: Coverage
    parts: Mapping[Part, PartResult]
    findings: list[Failure]
    explained: list[Failure]
    undecided: Mapping[str, str]
    invariants: list[InvariantResult]
    covering: list[Kept]
    seed: int
    max_steps: int
    untried: int

    def exit_status(self, *, allow_unknown: bool = False) -> int:
        """1 for a finding or an unknown invariant, and 2 for a search that was cut short."""
        if self.untried and not self.findings:
            return 2
        is_open = any(result.status == "unknown" for result in self.invariants)
        return int(bool(self.findings) or (is_open and not allow_unknown))


def covering(kept: Sequence[Kept]) -> list[Kept]:
    """Runs that together reach all that `kept` do, none of which can be left out."""
    count = Counter(goal for each in kept for goal in each.reached)
    needed = set()
    # A run that fails goes first, so that coverage rests on runs that complete.
    for each in sorted(kept, key=lambda k: (k.run.outcome.status == "completed", len(k.reached))):
        if all(count[goal] > 1 for goal in each.reached):
            count.subtract(each.reached)
        else:
            needed.add(each)
    return [each for each in kept if each in needed]
