"""A workflow case that is recorded, and whose archive is then read, verified and replayed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from tracemark._support import nemotrace
from tracemark._support.values import Json, JsonObject, show
from tracemark.kinds.archive.changes import Change
from tracemark.kinds.archive.contents import Archive, content_faults
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.expectations import WorkflowExpectations
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import ArchiveJob
from tracemark.protocol.jobs import Job, Outcome
from tracemark.suite.case import Driver, Plan
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import SuiteModel, Text
from tracemark.suite.patterns import holds_text, missing_part
from tracemark.suite.script import Script, ScriptPlayer

_FILE = "run.nemotrace"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
# The trace ids, salts and nonces of this process's archives. None may come twice.
_used: set[str] = set()


class Recording(SuiteModel):
    """How the run is recorded. The names are those of the runtimes' `TraceConfig`."""

    given_to: Literal["run", "agent"] = Field(
        "run", description="`agent`: it then runs twice, and the second archive is examined."
    )
    model: JsonObject = Field({}, description="What the model's adapter says of itself.")
    profile: str = "audit"
    vault_passphrase: str | None = None
    vault_capture: dict[str, bool | int] = Field({}, description="Such as `include_reasoning`.")
    secrets: list[str] = Field([], description="Values that no part of the archive may hold.")
    approved_metrics: list[str] = Field([], description="Outputs to keep, as `Stage.field`.")
    path_aliases: dict[str, str] = Field({}, description="Folders, by names such as `$repo`.")
    safe_path_aliases: list[str] = Field([], description="Those whose paths may be shown.")
    annotations: JsonObject = Field({}, description="By stage, what the completion hook returns.")


@dataclass(slots=True)
class _Recorded(Outcome):
    archive: Archive | None = None
    # The names of the files that the run left, and why the archive could not be examined.
    files: list[str] = field(default_factory=list)
    unreadable: str = ""
    report: Json = None
    # For each change that was tried, the report on the changed copy.
    reports: list[Json] = field(default_factory=list)


def _recorded(run: Observed) -> _Recorded:
    return cast(_Recorded, run.outcome)


def _in_order(key: str) -> Check:
    def check(wanted: list[JsonObject], run: Observed) -> Iterator[Mismatch]:
        if archive := _recorded(run).archive:
            records = iter(getattr(archive, key))
            for index, parts in enumerate(wanted):
                if all(missing_part(parts, record) for record in records):
                    yield unmet((key, index), show(parts), "no such record", len(run.seen.events))
                    return

    return Check(check)


def _hidden_in(key: str, parts: Sequence[str]) -> Check:
    def check(texts: list[str], run: Observed) -> Iterator[Mismatch]:
        archive = _recorded(run).archive
        for text in texts if archive else ():
            if any(holds_text(getattr(archive, part), text) for part in parts):
                yield unmet((key,), f"no {show(text)}", "that text", len(run.seen.events))

    return Check(check)


def _check_unrecorded(_: bool, run: Observed) -> Iterator[Mismatch]:
    if _FILE in _recorded(run).files:
        yield unmet(("unrecorded",), "no archive", "one", len(run.seen.events))


def _check_documents(wanted: JsonObject, run: Observed) -> Iterator[Mismatch]:
    archive = _recorded(run).archive
    if archive and (found := missing_part(wanted, archive.documents)):
        yield differs(("documents",), found, len(run.seen.events))


def _check_report(wanted: JsonObject, run: Observed) -> Iterator[Mismatch]:
    if _recorded(run).archive and (found := missing_part(wanted, _recorded(run).report)):
        yield differs(("report",), found, len(run.seen.events))


def _check_changes(changes: list[Change], run: Observed) -> Iterator[Mismatch]:
    for index, (change, report) in enumerate(zip(changes, _recorded(run).reports, strict=False)):
        if found := missing_part(change.report, report):
            yield differs(("changed", index, "report"), found, len(run.seen.events))


class ArchiveExpectations(WorkflowExpectations):
    """What must happen, and what the archive must hold beyond what every archive does."""

    unrecorded: Annotated[bool, Check(_check_unrecorded)] = Field(
        False, description="The recorder refuses, and writes no archive."
    )
    ledger: Annotated[list[JsonObject], _in_order("ledger")] = Field(
        [], description="Parts of public records, in this order, others between them."
    )
    vault: Annotated[list[JsonObject], _in_order("vault")] = Field(
        [], description="Parts of the vault's records, likewise."
    )
    documents: Annotated[JsonObject, Check(_check_documents)] = Field(
        {}, description="Parts of the JSON entries, by name."
    )
    hides: Annotated[list[Text], _hidden_in("hides", ("documents", "ledger"))] = Field(
        [], description="Text that no public entry holds."
    )
    vault_hides: Annotated[list[Text], _hidden_in("vault_hides", ("vault",))] = Field(
        [], description="Text that the vault does not hold."
    )
    report: Annotated[JsonObject, Check(_check_report)] = Field(
        {}, description="Parts of the runtime's report on the archive, after a replay if it can."
    )
    changed: Annotated[list[Change], Check(_check_changes)] = Field(
        [], description="Changed copies of the archive, and the report on each."
    )


class ArchiveCase(WorkflowCase):
    """A workflow whose run is recorded."""

    archive: Recording
    expect: ArchiveExpectations

    def validate_keys(self) -> None:
        super().validate_keys()
        if self.other_run:
            raise self.origin.error("`archive` does not go with `other_run`", "other_run")
        wanted = self.expect
        reads_vault = wanted.vault or wanted.vault_hides
        needs_vault = reads_vault or any(change.renew == "vault" for change in wanted.changed)
        if needs_vault and not self.archive.vault_passphrase:
            raise self.origin.error("without a `vault_passphrase` there is no vault", "archive")

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return super().uses(protocol) | {"workflows"}

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        with TemporaryDirectory(prefix="tracemark-") as made:
            file = Path(made).resolve() / _FILE
            recording = self.archive.model_dump() | {"file": str(file)}
            body = job.body | {"archive": recording, "folder": str(file.parent)}
            if self.archive.given_to == "agent" and "reuse" in driver.backend.features:
                plan = cast(Plan, self.plan_for(driver.backend))
                driver.run(replace(job, body=body), plan.script.player())
                file.unlink(missing_ok=True)
                body = body | {"same_agent": True}
            outcome = _Recorded(**driver.run(replace(job, body=body), player).fields())
            outcome.files = [path.name for path in file.parent.iterdir()]
            try:
                if file.is_file():
                    self._examine(file, outcome, driver)
            except _MALFORMED as error:
                outcome.unreadable = type(error).__name__
        return outcome

    def _examine(self, file: Path, outcome: _Recorded, driver: Driver) -> None:
        passphrase = self.archive.vault_passphrase

        def report(passphrase: str | None) -> Json:
            body = ArchiveJob(file=str(file), passphrase=passphrase)
            done = driver.run(Job("archive", body, driver.mode.name), Script().player())
            return done.output if done.status == "completed" else {"raised": done.error}

        entries = nemotrace.read_entries(file)
        outcome.archive = Archive.read(entries, passphrase)
        outcome.report = report(passphrase)
        # How the run was started does not bear on how a changed copy is read.
        for change in self.expect.changed if driver.mode == driver.backend.modes[0] else ():
            change.write(file, entries, passphrase)
            outcome.reports.append(report(change.passphrase or passphrase))


def check_archive(case: ArchiveCase, run: Observed) -> Iterator[Mismatch]:
    """The archive was written, holds the run and none of its secrets, and passes verification."""
    outcome, workflow = _recorded(run), case.compiled.workflow
    faults = [f"it cannot be read or changed: {outcome.unreadable}"] if outcome.unreadable else []
    if outcome.files != [_FILE] and not case.expect.unrecorded:
        faults.append("another file is left" if outcome.files else "none was written")
    if (archive := outcome.archive) and workflow:
        try:
            faults += content_faults(
                archive, run, workflow, [*case.archive.secrets, *case.expect.hides]
            )
            faults += _reuse_faults(archive)
        except _MALFORMED as error:
            faults.append(f"it is malformed: {type(error).__name__}")
        everything = [archive.documents, archive.ledger, archive.vault]
        if any(holds_text(everything, secret) for secret in case.archive.secrets if secret):
            faults.append("it holds a registered secret")
        if missing_part({"integrity": "passed", "structural": "passed"}, outcome.report):
            faults.append("it does not pass its runtime's verification")
    return (Mismatch((), f"the archive: {fault}", len(run.seen.events)) for fault in faults)


def _reuse_faults(archive: Archive) -> Iterator[str]:
    unique = {"trace id": archive.documents[nemotrace.MANIFEST]["trace_id"]}
    if meta := archive.documents.get(nemotrace.VAULT_META):
        unique |= {
            "salt": meta["kdf"]["salt_base64url"],
            "nonce": meta["cipher"]["nonce_base64url"],
        }
    for name, value in unique.items():
        if (key := json.dumps([name, value])) in _used:
            yield f"an earlier archive had the same {name}"
        _used.add(key)
