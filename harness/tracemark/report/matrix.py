"""Clauses by backends, kept apart by basis."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tracemark.report.results import GREEN, CaseRecord, Expects, Results
from tracemark.runner import Verdict

State: TypeAlias = Literal["fail", "known", "pass", "unsupported"]

# The title and the meaning of each basis, in the order of the reports.
BASES = {
    "spec": ("Spec", "The spec says so."),
    "agreed": ("Agreed", "The spec is silent, and the published implementations agree."),
    "provider": ("Provider", "The API docs of OpenAI or Anthropic say so."),
    "safety": ("Safety", "Tracemark's own rules. To break one is not to break the spec."),
    "own": ("Other cases", "Cases with clauses of their own, or with none."),
}


def state_of(verdict: Verdict) -> State:
    """What a verdict says of a clause. A fixed case holds it, though its stale entry is red."""
    if verdict == "unexpected-pass":
        return "pass"
    return verdict if verdict in ("pass", "known", "unsupported") else "fail"


@dataclass
class Cell:
    """How one backend does on the cases of one clause."""

    counts: Counter[State] = field(default_factory=Counter)
    # What the cases that ran expect, and those that were left out.
    tried: set[Expects] = field(default_factory=set)
    untried: set[Expects] = field(default_factory=set)

    def add(self, case: CaseRecord) -> None:
        """Count one more case of the clause."""
        self.counts[state_of(case.verdict)] += 1
        (self.untried if case.verdict == "unsupported" else self.tried).add(case.expects)

    @property
    def ran(self) -> int:
        """How many of the cases the backend ran."""
        return self.counts.total() - self.counts["unsupported"]

    @property
    def state(self) -> State:
        """The worst state of the cases that ran.

        Accepting valid workflows does not hold a rule that the backend was never asked to enforce.
        """
        is_untested = self.tried == {"acceptance"} and "refusal" in self.untried
        worst_first: list[State] = ["fail", "known"] if is_untested else ["fail", "known", "pass"]
        return next((state for state in worst_first if self.counts[state]), "unsupported")

    @property
    def label(self) -> str:
        """Its state, and how many of the cases that ran passed."""
        mark = _MARKS.get(self.state)
        return f"{mark} {self.counts['pass']}/{self.ran}" if mark else "–"


_MARKS = {"pass": "✓", "known": "known", "fail": "✗"}


@dataclass
class Row:
    """A clause, and how each backend does on it."""

    clause: str
    text: str
    source: str
    cells: dict[str, Cell]
    case_ids: dict[str, None] = field(default_factory=dict)

    @property
    def is_broken(self) -> bool:
        """Whether some backend fails one of its cases, known or not."""
        return any(cell.state in ("fail", "known") for cell in self.cells.values())


def build_matrix(results: Results) -> dict[str, list[Row]]:
    """The rows of each basis that has any. A case without a clause stands under its suite."""
    sections: dict[str, dict[str, Row]] = {basis: {} for basis in BASES}
    for case in results.cases:
        for name in dict.fromkeys(case.covers) or [case.suite]:
            clause = results.clauses.get(name)
            rows = sections[clause.basis if clause else "own"]
            if name not in rows:
                cells = {record.backend: Cell() for record in results.backends}
                rows[name] = Row(
                    name, *((clause.text, clause.source) if clause else ("", "")), cells
                )
            rows[name].cells[case.backend].add(case)
            rows[name].case_ids[case.id] = None
    return {
        basis: [rows[name] for name in sorted(rows)] for basis, rows in sections.items() if rows
    }


def clauses_held(rows: list[Row], backend: str) -> str:
    """Of the clauses that the backend was tried on, those whose cases all pass."""
    states = Counter(row.cells[backend].state for row in rows)
    tried = states.total() - states["unsupported"]
    return f"{states['pass']} of {tried}" if tried else "–"


def left_out(results: Results, backend: str) -> Counter[str]:
    """How many cases are unsupported, by the reason."""
    cases = (case for case in results.cases if case.backend == backend)
    return Counter(case.reason for case in cases if case.verdict == "unsupported")


def red_cases(results: Results) -> list[CaseRecord]:
    """The cases that keep the run from being green."""
    return [case for case in results.cases if case.verdict not in GREEN]
