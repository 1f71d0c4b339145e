"""Markdown, for a CI job's summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tracemark._support.values import printable
from tracemark.report.causes import group_by_cause
from tracemark.report.matrix import BASES, Row, build_matrix, clauses_held, left_out, red_cases
from tracemark.report.results import Results

# GitHub drops a summary over 1 MiB.
_MAX_FAILURES, _MAX_ROWS, _MAX_CELL = 100, 500, 300
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$@]|:(?=\S)|(?<=www)\.")
_CODE = re.compile(r"(?<!`)`([^`|\\]+)`(?!`)")


def markdown_summary(results: Results) -> str:
    """The tallies, the failures by cause, and the matrix."""
    return "\n".join(_lines(results))


def _lines(results: Results) -> Iterator[str]:
    names = [record.backend for record in results.backends]
    matrix = build_matrix(results)
    yield f"# Tracemark: {inline_text(results.headline())}\n"
    for problem in results.problems:
        yield f"- **Problem:** {inline_text(problem)}\n"
    bases = [basis for basis in matrix if basis != "own"]
    yield _table(
        ["Backend", "Version", "Cases", *(f"{BASES[basis][0]} clauses held" for basis in bases)],
        (
            [r.backend, r.version, results.tally(r.backend)]
            + [clauses_held(matrix[basis], r.backend) for basis in bases]
            for r in results.backends
        ),
    )
    if red := red_cases(results):
        yield "## Failures\n"
        failures = [
            [
                backend,
                cause,
                first.id + (f" and {len(others)} more" if others else ""),
                first.verdict,
                ", ".join(first.failed_modes),
                first.phase,
                "" if first.how == cause else first.how,
            ]
            for backend, cause, (first, *others) in group_by_cause(red)
        ]
        head = ["Backend", "Cause", "Cases", "Verdict", "Modes", "Phase", "How"]
        yield _table(head, failures, _MAX_FAILURES)
    yield "## Features\n"
    yield _table(
        ["Backend", "Declares", "Cases left out"],
        (
            [
                r.backend,
                ", ".join(r.features),
                "; ".join(f"{n} × {why}" for why, n in left_out(results, r.backend).most_common()),
            ]
            for r in results.backends
        ),
    )
    for basis, rows in matrix.items():
        title, meaning = BASES[basis]
        yield f"## {title}\n\n{meaning} A cell counts the cases that passed, of those that ran.\n"
        if broken := [row for row in rows if row.is_broken]:
            yield _clause_table(broken, names)
        if held := [row for row in rows if not row.is_broken]:
            yield f"<details><summary>{len(held)} with no failure</summary>\n"
            yield _clause_table(held, names)
            yield "</details>\n"


def _clause_table(rows: Sequence[Row], backends: Sequence[str]) -> str:
    cells = ([row.clause, row.text, *(row.cells[name].label for name in backends)] for row in rows)
    return _table(["Clause", "Rule", *backends], cells)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], limit: int = _MAX_ROWS) -> str:
    body = list(rows)
    lines = [
        map(inline_text, head),
        ["---"] * len(head),
        *(map(inline_text, row) for row in body[:limit]),
    ]
    more = f"\nAnd {len(body) - limit} more, in results.json.\n" * (len(body) > limit)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + more


def inline_text(text: str) -> str:
    """`text` on one line, with nothing in it taken for markup but simple code spans."""
    text = printable(text).replace("\n", " ")
    parts = _CODE.split(text[:_MAX_CELL] + "…" * (len(text) > _MAX_CELL))
    return "".join(
        f"`{part}`" if index % 2 else _MARKUP.sub(r"\\\g<0>", part)
        for index, part in enumerate(parts)
    )
