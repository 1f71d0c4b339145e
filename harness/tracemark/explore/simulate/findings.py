"""The ways in which a workflow fails, and which of them are its own fault."""

from typing import NamedTuple

from tracemark.explore.coverage.measure import Transition
from tracemark.explore.recording import Recording

# What explains a failure without any fault in the workflow.
EXPLAINED = ("injected-fault", "denial", "persistent-model")
HINTS = {
    "no-transition": "add `transition else`, or a guard for these values",
    "missing-read": "make the read optional, or let no route skip the stage that gives the value",
    "division-by-zero": "test the divisor first, as in `n > 0 and total / n > 1`",
    "before-never-met": "forward the argument, or let the required call past the other policies",
    "always-denied": "change the stage's arguments, or the policy",
    "step-limit": "let a stage in the loop decide when it ends",
    "long-route": "raise `max_steps` where the workflow runs, and --max-steps here",
    "unreachable-transition": "look at its guard, at those before it, and at those on the way here",
    "unreachable-stage": "fix a transition that leads to it, or remove it",
    "never-denies": "fix its condition, or remove it",
    "never-allows": "fix its condition, or take the capability from the stages that have it",
}


class Cause(NamedTuple):
    """Why a workflow fails.

    `part` is the transition or the id of the policy at fault, where the stage as a whole is not.
    """

    kind: str
    stage: str
    summary: str
    part: Transition | str | None = None


class Failure(NamedTuple):
    """A way to fail, with the shortest run that shows it. What is proved impossible has no run."""

    cause: Cause
    run: Recording | None = None
    line: int | None = None


def path_of(run: Recording) -> list[str]:
    """The stages that started, in order."""
    return [event["stage"] for event in run.events if event["kind"] == "stage_started"]
