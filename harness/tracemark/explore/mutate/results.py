"""What came of the mutants of one workflow, and its lines on the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.explore.coverage.wording import counted


class Missed(NamedTuple):
    """A change that no case notices. `unknown` says why it is not certain to be one in meaning."""

    line: int | None
    summary: str
    unknown: str = ""


@dataclass
class Mutation:
    """The mutants of the workflow `name` in `file`, counted by what came of them."""

    name: str
    file: Path
    noticed: int = 0
    equivalent: int = 0
    invalid: int = 0
    missed: list[Missed] = field(default_factory=list)


def mutation_lines(found: Sequence[Mutation]) -> list[str]:
    """Each workflow's figures, and every change that was missed."""
    lines = []
    for each in found:
        lines.append(
            f"mutants of {each.name} ({each.file}): {each.noticed:,} noticed, "
            f"{len(each.missed):,} missed, {each.equivalent:,} proved equivalent, "
            f"{each.invalid:,} invalid"
        )
        for line, summary, unknown in sorted(each.missed, key=lambda missed: missed.line or 0):
            doubt = unknown and f" (perhaps no change: {unknown})"
            lines.append(f"  {each.file}{f':{line}' if line else ''}: missed: {summary}{doubt}")
        lines.append("")
    return [printable(mask(line)) for line in lines]


def mutation_problems(found: Sequence[Mutation]) -> list[str]:
    """Why the run is not green."""
    if not found:
        return ["no case of yours runs a workflow, so there is nothing to mutate"]
    return [
        printable(f"the cases miss {counted(len(each.missed), 'change')} of {each.name}")
        for each in found
        if each.missed
    ]
