"""The summary of a run on the terminal."""

import sys
from collections.abc import Sequence

from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.report.causes import Group, group_by_cause
from tracemark.report.matrix import BASES, build_matrix, clauses_held, left_out, red_cases
from tracemark.report.results import Results

# Causes told in full, and then in a line each. The reports hold all.
_MAX_IN_FULL, _MAX_CAUSES = 20, 60
_MAX_NAMED = 5
_MAX_REASONS = 4
_MAX_LINE = 300


def print_summary(results: Results, notes: Sequence[str] = ()) -> None:
    """One failure of each cause in full, `notes`, the tally of each backend, and the verdict."""
    _print_failures(group_by_cause(red_cases(results)))
    for problem in results.problems:
        _say(problem, "red")
    for note in notes:
        _say(note)

    matrix = build_matrix(results)
    for record in results.backends:
        name = record.backend
        _say(
            f"{name}{f' ({record.version})' * bool(record.version)}: {results.tally(name)}", "bold"
        )
        held = [
            f"{basis} {clauses_held(matrix[basis], name)}"
            for basis in BASES
            if basis in matrix and basis != "own"
        ]
        if held:
            _say(f"  clauses held: {', '.join(held)}")
        if reasons := left_out(results, name).most_common():
            shown = [f"{count} × {reason}" for reason, count in reasons[:_MAX_REASONS]]
            _say(f"  left out: {'; '.join(shown)}{'; …' * (len(reasons) > _MAX_REASONS)}")
    _say(results.headline(), "bold red" if results.exit_status() else "bold green")


def _print_failures(groups: Sequence[Group]) -> None:
    for backend, cause, (first, *others) in groups[:_MAX_IN_FULL]:
        together = f", {len(others) + 1} cases: {_line(cause)}" if others else ""
        _say(f"{first.verdict.upper()} on {backend}{together}", "bold red")
        _say(f"{first.detail}\n")
        for case in others[:_MAX_NAMED]:
            is_new = case.how and not case.error and case.how != cause
            _say(f"  also {case.id}" + (f": {_line(case.how)}" if is_new else ""))
        if others:
            _say(f"  and {len(others) - _MAX_NAMED} more\n" if others[_MAX_NAMED:] else "")
    for backend, cause, (first, *others) in groups[_MAX_IN_FULL:_MAX_CAUSES]:
        cases = first.id + (f" and {len(others)} more" if others else "")
        _say(f"{first.verdict.upper()} on {backend}: {cases}: {_line(cause)}")
    if rest := groups[_MAX_CAUSES:]:
        count = sum(len(group.cases) for group in rest)
        _say(f"And {count} more failures, of {len(rest)} causes; --report DIR lists them all.")
    if groups[_MAX_IN_FULL:]:
        _say("")


def _line(text: str) -> str:
    return " ".join(text[:_MAX_LINE].splitlines()) + "…" * (len(text) > _MAX_LINE)


def _say(text: str, style: str = "") -> None:
    text = printable(mask(text))
    if style and sys.stdout.isatty():
        # Slow to import, and a log has no use for colours.
        from rich.console import Console

        Console().out(text, style=style, highlight=False)
    else:
        print(text)
