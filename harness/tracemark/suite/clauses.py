"""The clause list: each rule that the conformance suites test."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from tracemark._support.assets import asset
from tracemark._support.documents import load_document
from tracemark.errors import did_you_mean
from tracemark.suite.case import Case
from tracemark.suite.model import SuiteModel


class Clause(SuiteModel):
    text: str = Field(min_length=1)
    basis: Literal["spec", "agreed", "provider", "safety"]
    source: str = ""

    @model_validator(mode="after")
    def _spec_names_its_section(self) -> Self:
        if self.basis in ("spec", "provider") and not self.source:
            raise ValueError(f"a clause of the {self.basis} names its `source`")
        return self


class _ClauseFile(SuiteModel):
    clauses: dict[str, Clause]


def load_clauses(folder: Path) -> dict[str, Clause]:
    clauses: dict[str, Clause] = {}
    for file in sorted(folder.glob("*.yaml")):
        document = load_document(file)
        for name, clause in document.validate(_ClauseFile, document.value).clauses.items():
            if clauses.setdefault(name, clause) is not clause:
                raise document.error(f"the clause {name} is defined twice", "clauses", name)
    return clauses


@cache
def packaged_clauses() -> dict[str, Clause]:
    return load_clauses(asset("conformance") / "clauses")


def lint(cases: Iterable[Case], clauses: Mapping[str, Clause]) -> Iterator[str]:
    """Each case without a clause, and each clause without a case."""
    covered: set[str] = set()
    for case in cases:
        covered.update(case.covers)
        if not case.covers:
            yield str(case.origin.error(f"{case.name!r} covers no clause"))
        for name in case.covers:
            if name not in clauses:
                hint = did_you_mean(name, clauses)
                yield str(case.origin.error(f"unknown clause {name}", "covers", hint=hint))
    yield from (f"the clause {name} has no case" for name in clauses if name not in covered)
