"""A difference between two workflows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tracemark._support.documents import Route
from tracemark.explore.recording import Recording

Kind: TypeAlias = Literal[
    "workflow", "inputs", "stage", "prompt", "reads", "outputs", "tools", "exec", "route", "policy"
]


class Witness(NamedTuple):
    """The same values, played to both workflows on the reference.

    The runs part in the visit with the index `visit`. `story` tells the new run up to there, and
    `was` and `now` what each then does. With `is_earlier`, they part because of another change.
    """

    old: Recording
    new: Recording
    visit: int
    story: list[str]
    was: str
    now: str
    is_earlier: bool = False


@dataclass(frozen=True)
class Change:
    """`old` and `new` are the lines of the part that changed. `route` leads to it in the new IR.

    `widens` says what it lets through, if it lets more through. `unknown` says why it could be
    neither shown nor ruled out.
    """

    kind: Kind
    summary: str
    stage: str = ""
    old: Sequence[str] = ()
    new: Sequence[str] = ()
    route: Route = ()
    widens: str = ""
    witness: Witness | None = None
    unknown: str = ""
