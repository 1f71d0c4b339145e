"""The sentences that the terminal, Markdown and the page of a comparison share."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from tracemark.explore.compare.changes import Change, Witness
from tracemark.explore.coverage.wording import counted
from tracemark.ir.faults import LineOf
from tracemark.ir.models import Workflow


@dataclass(frozen=True)
class Comparison:
    """Two workflows, their files, and what differs. `line_of` finds lines in the new file."""

    old: Workflow
    new: Workflow
    old_file: Path
    new_file: Path
    changes: Sequence[Change]
    line_of: LineOf

    def headline(self) -> str:
        """The result in one line."""
        if not self.changes:
            return "The workflows are the same"
        shown = [change for change in self.changes if not change.unknown]
        unknown, wider = len(self.changes) - len(shown), sum(bool(c.widens) for c in shown)
        parts = [counted(len(shown), "change") if shown else "Cannot tell whether they differ"]
        parts += [f"{wider:,} {'lets' if wider == 1 else 'let'} more through"] * bool(wider)
        parts += [f"{counted(unknown, 'possible change')} unknown"] * bool(unknown)
        return "; ".join(parts)

    def place(self, change: Change) -> str:
        """The file and the line of a change."""
        line = self.line_of(*change.route) if change.route else None
        return f"{self.new_file}:{line}" if line else str(self.new_file)


def title(change: Change) -> str:
    """What changed, or what may have."""
    return f"whether {change.summary}" if change.unknown else change.summary


def remark(change: Change) -> str:
    """Why a change is unknown, or what it lets through. Empty if it is neither."""
    if change.unknown:
        return f"cannot tell: {change.unknown}"
    return change.widens and f"lets more through: {change.widens}"


def edit_lines(change: Change) -> list[str]:
    """The old and the new text, as the lines of a unified diff."""
    lines = []
    for tag, i, j, k, m in SequenceMatcher(None, change.old, change.new).get_opcodes():
        if tag == "equal":
            lines += [f"  {line}" for line in change.old[i:j]]
        else:
            lines += [f"- {line}" for line in change.old[i:j]]
            lines += [f"+ {line}" for line in change.new[k:m]]
    return lines


def run_heading(witness: Witness) -> str:
    """What a run shows."""
    if witness.is_earlier:
        return "only runs that have parted get there, as this one does:"
    return "the shortest run on which they differ:"


def run_lines(witness: Witness) -> list[str]:
    """The run, and what each workflow then does."""
    options = witness.new.base.get("options")
    base = options.get("base_dir") if isinstance(options, dict) else None
    lines = [] if base is None else [f"base_dir {base}"]
    return [*lines, *witness.story, f"old: {witness.was}", f"new: {witness.now}"]
