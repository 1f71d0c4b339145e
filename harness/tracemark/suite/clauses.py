"""The clause list: each rule that the conformance suites test."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from tracemark._support.assets import asset
from tracemark._support.documents import load_document
from tracemark.errors import did_you_mean
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.features import IR_ONLY
from tracemark.protocol.jobs import BackendInfo, Mode
from tracemark.suite.case import Case
from tracemark.suite.model import SuiteModel


class Clause(SuiteModel):
    """One rule, why it holds, and for `spec` and `provider` the text that says so."""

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
    """The clauses of each YAML file in `folder`, by id. Raises `InputError` on a repeated id."""
    clauses: dict[str, Clause] = {}
    for file in sorted(folder.glob("*.yaml")):
        document = load_document(file)
        for name, clause in document.validate(_ClauseFile, document.value).clauses.items():
            if clauses.setdefault(name, clause) is not clause:
                raise document.error(f"the clause {name} is defined twice", "clauses", name)
    return clauses


@cache
def packaged_clauses() -> dict[str, Clause]:
    """The clauses of the packaged suites, by id."""
    return load_clauses(asset("conformance") / "clauses")


def lint(cases: Iterable[Case], clauses: Mapping[str, Clause]) -> Iterator[str]:
    """Each case without a clause, and each clause without a case or held by refusing everything."""
    covered: dict[str, list[Case]] = {}
    for case in cases:
        if not case.covers:
            yield str(case.origin.error(f"{case.name!r} covers no clause"))
        for name in case.covers:
            covered.setdefault(name, []).append(case)
            if name not in clauses:
                hint = did_you_mean(name, clauses)
                yield str(case.origin.error(f"unknown clause {name}", "covers", hint=hint))
    yield from (f"the clause {name} has no case" for name in clauses if name not in covered)
    for name, covering in covered.items():
        refusals = (case for case in covering if case.expectations.allows_refusal)
        if case_alone := next((c for c in refusals if _lacks_near_miss(c, covering)), None):
            cause = f"a backend that refuses everything would hold {name}"
            hint = "add a case that must compile, in the same form and with no further features"
            yield str(case_alone.origin.error(cause, "covers", hint=hint))


def _lacks_near_miss(refusal: Case, cases: Sequence[Case]) -> bool:
    """Whether some backend runs `refusal`, and none of `cases` that a refusal would fail."""
    others = [case for case in cases if not case.expectations.allows_refusal]
    return any(
        _runs(refusal, backend) and not any(_runs(case, backend) for case in others)
        for backend in least_backends(refusal)
    )


def _runs(case: Case, backend: BackendInfo) -> bool:
    return not isinstance(case.prepare(backend), str)


def least_backends(case: Case) -> Iterator[BackendInfo]:
    """Backends that declare no more than `case` needs. Any other that runs it runs more cases."""
    for protocol in get_args(ActionProtocol):
        features = frozenset(case.features(protocol))
        for declared in (features, features | {IR_ONLY}):
            yield BackendInfo("least", "", declared, protocol, (Mode(events=False),))
