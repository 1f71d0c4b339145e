"""Disagreements grouped by cause. docs/fuzzing.md gives the rule and its reasons."""

from dataclasses import dataclass, field

from tracemark.explore.fuzz.comparison import Disagreement, Signature


@dataclass(eq=False)
class Cause:
    """One presumed bug. Unless it is known, `examples` has a shrunk case for each symptom."""

    signatures: list[Signature]
    examples: list[Disagreement] = field(default_factory=list)
    known_as: str = ""
    # Triggers that examples of this cause held and did not need.
    incidental: set[str] = field(default_factory=set)

    def likely_explains(self, unshrunk: Signature) -> bool:
        """Whether an example has this cause's symptom and triggers, and so needs no shrinking.

        A cause with no triggers would match every example with its symptom, and hide other causes.
        So it only matches triggers that shrinking has already shown to be incidental.
        """
        return any(
            own.main_triggers <= unshrunk.triggers
            if own.main_triggers
            else unshrunk.triggers <= self.incidental
            for own in self.signatures
            if own.symptom == unshrunk.symptom
        )

    def explains(self, shrunk: Signature) -> bool:
        """Whether a shrunk case has this cause. A known failure covers only its own symptom."""
        return any(
            same_cause(own, shrunk) and (own.symptom == shrunk.symptom or not self.known_as)
            for own in self.signatures
        )


def same_cause(left: Signature, right: Signature) -> bool:
    """Whether two shrunk cases, which need each of their triggers, show one bug."""
    if not (left.main_triggers and right.main_triggers):
        return left == right
    nested = left.main_triggers <= right.main_triggers or right.main_triggers <= left.main_triggers
    return left.main_triggers == right.main_triggers or (nested and left.symptom == right.symptom)
