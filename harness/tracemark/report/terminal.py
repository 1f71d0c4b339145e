"""The summary of a run on the terminal."""

import sys

from tracemark._support.values import printable
from tracemark.report.matrix import BASES, build_matrix, clauses_held, left_out, red_cases
from tracemark.report.results import Results

_MAX_IN_FULL = 20
_MAX_REASONS = 4


def print_summary(results: Results) -> None:
    red = red_cases(results)
    for case in red[:_MAX_IN_FULL]:
        _say(f"{case.verdict.upper()} on {case.backend}", "bold red")
        _say(f"{case.detail}\n")
    for case in red[_MAX_IN_FULL:]:
        _say(f"{case.verdict.upper()} on {case.backend}: {case.id}: {'; '.join(case.fails[:1])}")
    if red[_MAX_IN_FULL:]:
        _say("")
    for problem in results.problems:
        _say(problem, "red")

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


def _say(text: str, style: str = "") -> None:
    if style and sys.stdout.isatty():
        # Slow to import, and a log has no use for colours.
        from rich.console import Console

        Console().out(printable(text), style=style, highlight=False)
    else:
        print(printable(text))
