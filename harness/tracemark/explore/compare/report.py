"""A comparison on the terminal, as Markdown, and as a suite."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tracemark._support.masking import mask
from tracemark._support.values import JsonObject, printable
from tracemark.explore.compare.changes import Change
from tracemark.explore.compare.wording import (
    Comparison,
    edit_lines,
    remark,
    run_heading,
    run_lines,
    title,
)
from tracemark.explore.simulate.wording import shortened
from tracemark.report.markdown import inline_text

# GitHub refuses a comment of more than 65,536 characters.
_MAX_MARKDOWN = 60_000


def comparison_text(comparison: Comparison, written: Sequence[Path] = ()) -> str:
    """The result for people. `written` are the files that the command wrote."""
    lines = []
    for change in comparison.changes:
        word = "UNKNOWN" if change.unknown else "WIDENED" if change.widens else "CHANGED"
        details = [f"at {comparison.place(change)}", *edit_lines(change)]
        details += filter(None, [remark(change)])
        if witness := change.witness:
            details += [run_heading(witness), *_indented(shortened(run_lines(witness)))]
        lines += [f"{word} {change.kind}: {title(change)}", *_indented(details), ""]
    lines += [*(f"wrote {path}" for path in written), comparison.headline()]
    return printable(mask("\n".join(lines)))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def comparison_markdown(comparison: Comparison) -> str:
    """The result for a pull request. What lets more through comes first."""
    text = f"### {inline_text(f'{comparison.new_file}: {comparison.headline()}')}\n"
    room, left_out = _MAX_MARKDOWN, 0
    for change in sorted(comparison.changes, key=lambda change: not remark(change)):
        heading = f"\n#### {change.kind}: {inline_text(title(change))}\n\n"
        heading += f"{inline_text(comparison.place(change))}\n\n"
        heading += f"**{inline_text(remark(change))}**\n\n" if remark(change) else ""
        section = heading + _fenced(edit_lines(change), "diff")
        if witness := change.witness:
            section += f"\n{run_heading(witness).capitalize()}\n\n"
            section += _fenced(shortened(run_lines(witness)), "text")
        section = section if len(section) <= room else f"{heading}It is too long to show here.\n"
        if len(section) <= room:
            text, room = text + section, room - len(section)
        else:
            left_out += 1
    return text + f"\nAnd {left_out:,} more, which `tracemark diff` lists.\n" * bool(left_out)


def _fenced(lines: Sequence[str], language: str) -> str:
    text = printable(mask("\n".join(lines)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}\n"


def suite_cases(changes: Sequence[Change], workflow: JsonObject) -> list[JsonObject]:
    """A case for each run, which expects what the new workflow did. Each gets `workflow`."""
    uses: Counter[str] = Counter()
    cases = []
    for change in changes:
        if change.witness:
            uses[name := change.summary] += 1
            name += f" ({uses[name]})" * (uses[name] > 1)
            cases.append(change.witness.new.case(name) | {"workflow": workflow})
    return cases
