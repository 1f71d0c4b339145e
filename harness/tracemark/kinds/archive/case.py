"""A workflow case that is recorded, and whose archive is then read, verified and replayed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from tracemark._support import nemotrace
from tracemark._support.documents import Route
from tracemark._support.values import Json, JsonObject, show
from tracemark.kinds.archive.changes import Change
from tracemark.kinds.archive.contents import Archive, content_faults, header_faults
from tracemark.kinds.archive.library import Call
from tracemark.kinds.archive.reports import counted, report_faults
from tracemark.kinds.archive.tables import mismatch
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.expectations import WorkflowExpectations
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import ArchiveCallsJob, ArchiveJob
from tracemark.protocol.jobs import BackendInfo, Job, Outcome
from tracemark.suite.case import Driver, Plan
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import SuiteModel, Text
from tracemark.suite.patterns import Difference, holds_text
from tracemark.suite.script import Script, ScriptPlayer

_FILE = "run.nemotrace"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
_OF_AN_ARCHIVE = {
    "ledger",
    "vault",
    "documents",
    "hides",
    "vault_hides",
    "report",
    "changed",
    "library",
}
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
    # The names of the files that the run left.
    files: list[str] = field(default_factory=list)
    # What is wrong with the file or the report, whatever the case expects.
    faults: list[str] = field(default_factory=list)
    report: JsonObject = field(default_factory=dict)
    # By their key under `expect`, how the changed copies and the calls went wrong.
    mismatches: dict[str, list[Mismatch]] = field(default_factory=dict)

    def note(self, route: Route, label: str, found: Difference | str | None) -> None:
        """Keep what was found wrong with the row `label` of the entry at `route`."""
        if isinstance(found, str):
            found = Difference("", "a sound report", found)
        if found:
            wrong = differs(route, found._replace(where=f"{found.where}{label}"), 0)
            self.mismatches.setdefault(str(route[0]), []).append(wrong)


def _recorded(run: Observed) -> _Recorded:
    return cast(_Recorded, run.outcome)


def _in_order(key: str) -> Check:
    def check(wanted: list[JsonObject], run: Observed) -> Iterator[Mismatch]:
        if archive := _recorded(run).archive:
            records = iter(getattr(archive, key))
            for index, parts in enumerate(wanted):
                if all(mismatch(parts, record) for record in records):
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
    if archive and (found := mismatch(wanted, archive.documents)):
        yield differs(("documents",), found, len(run.seen.events))


def _check_report(wanted: JsonObject, run: Observed) -> Iterator[Mismatch]:
    if _recorded(run).archive and (found := mismatch(wanted, counted(_recorded(run).report))):
        yield differs(("report",), found, len(run.seen.events))


def _noted(key: str) -> Check:
    def check(_: object, run: Observed) -> Iterator[Mismatch]:
        noted = _recorded(run).mismatches.get(key, ())
        return (one._replace(at=len(run.seen.events)) for one in noted)

    return Check(check)


class ArchiveExpectations(WorkflowExpectations):
    """What must happen, and what the archive must hold beyond what every archive does."""

    unrecorded: Annotated[bool, Check(_check_unrecorded)] = Field(
        False, description="The recorder refuses, and writes no archive."
    )
    same_requests: Annotated[bool, _noted("same_requests")] = Field(
        False, description="A run with no recorder asks the model the same."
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
    changed: Annotated[list[Change], _noted("changed")] = Field(
        [], description="Changed copies of the archive, and the report on each."
    )
    library: Annotated[list[Call], _noted("library")] = Field(
        [], description="Calls of the runtime's library after the run, and their results."
    )


class ArchiveCase(WorkflowCase):
    """A workflow whose run is recorded."""

    archive: Recording
    every_mode: bool = Field(True, description="false: only the backend's first mode runs it.")
    expect: ArchiveExpectations

    def validate_keys(self) -> None:
        super().validate_keys()
        if self.other_run:
            raise self.origin.error("`archive` does not go with `other_run`", "other_run")
        wanted = self.expect
        if wanted.unrecorded and (idle := [key for key in wanted.stated if key in _OF_AN_ARCHIVE]):
            cause = f"with `unrecorded` there is no archive for `{idle[0]}` to check"
            raise self.origin.error(cause, "expect", idle[0])
        reads_vault = wanted.vault or wanted.vault_hides
        needs_vault = reads_vault or any(change.renew == "vault" for change in wanted.changed)
        if needs_vault and not self.archive.vault_passphrase:
            raise self.origin.error("without a `vault_passphrase` there is no vault", "archive")

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return super().uses(protocol) | {"workflows"}

    def prepare(self, backend: BackendInfo) -> Plan | str:
        plan = super().prepare(backend)
        if isinstance(plan, str) or self.every_mode:
            return plan
        return plan._replace(modes=plan.modes[:1])

    def conduct(self, job: Job[Any], player: ScriptPlayer, driver: Driver) -> Outcome:
        with TemporaryDirectory(prefix="tracemark-") as made:
            file = Path(made).resolve() / _FILE
            recording = self.archive.model_dump() | {"file": str(file)}
            body = job.body | {"archive": recording, "folder": str(file.parent)}
            plan = cast(Plan, self.plan_for(driver.backend))
            script, earlier = plan.script, b""
            if self.archive.given_to == "agent" and "reuse" in driver.backend.features:
                driver.run(replace(job, body=body), script.player())
                earlier = file.read_bytes() if file.is_file() else b""
                file.unlink(missing_ok=True)
                body = body | {"same_agent": True}
            outcome = _Recorded(**driver.run(replace(job, body=body), player).fields())
            outcome.files = [path.name for path in file.parent.iterdir()]
            if self.expect.same_requests:
                driver.run(job, unrecorded := script.player())
                outcome.note(("same_requests",), "", mismatch(_asked(unrecorded), _asked(player)))
            try:
                if file.is_file():
                    if file.read_bytes() == earlier:
                        outcome.faults.append("it is that of the agent's earlier run")
                    self._examine(file, outcome, driver)
                # How the run was started bears neither on the library nor on a changed copy.
                if outcome.archive and driver.mode == plan.modes[0]:
                    self._try_changes(file, outcome.archive.entries, outcome, driver)
                    self._call_library(file.parent, job, outcome, driver)
            except _MALFORMED as error:
                outcome.faults.append(f"it cannot be read or changed: {type(error).__name__}")
        return outcome

    def _examine(self, file: Path, outcome: _Recorded, driver: Driver) -> None:
        passphrase, entries = self.archive.vault_passphrase, nemotrace.read_entries(file)
        outcome.archive = Archive.read(entries, passphrase)
        outcome.report = _ask(driver, ArchiveJob(file=str(file), passphrase=passphrase))
        outcome.faults += header_faults(file)
        faults = report_faults(outcome.report, _identity(entries))
        outcome.faults += (f"its report is unsound: {fault}" for fault in faults)

    def _try_changes(
        self, file: Path, entries: nemotrace.Entries, outcome: _Recorded, driver: Driver
    ) -> None:
        own = self.archive.vault_passphrase
        for index, written in enumerate(self.expect.changed):
            for label, change in written.rows():
                identity = _identity(change.write(file, entries, own))
                passphrase = change.passphrase if change.gives("passphrase") else own
                report = _ask(driver, ArchiveJob(file=str(file), passphrase=passphrase))
                faults = report_faults(report, identity, change.line(entries))
                found = next(faults, None) or mismatch(change.report, counted(report))
                outcome.note(("changed", index, "report"), label, found)

    def _call_library(
        self, folder: Path, job: Job[Any], outcome: _Recorded, driver: Driver
    ) -> None:
        rows = [(i, *row) for i, call in enumerate(self.expect.library) for row in call.rows()]
        if not rows:
            return
        body = ArchiveCallsJob(
            workflow=job.body.get("source") or job.body["visual"],
            folder=str(folder),
            calls=[list(call.call) for _, _, call in rows],
        )
        results = cast(list[JsonObject], _ask(driver, body)["results"])
        for (index, label, call), result in zip(rows, results, strict=True):
            outcome.note(("library", index), label, call.difference(result, folder))


def _ask(driver: Driver, body: ArchiveJob | ArchiveCallsJob) -> JsonObject:
    done = driver.run(Job("archive", body, driver.mode.name), Script().player())
    return cast(JsonObject, done.output) if done.status == "completed" else {"raised": done.error}


def _asked(player: ScriptPlayer) -> Json:
    """What the model was asked, without the ids of calls, which no two runs share."""
    return [
        {"stage": request.stage, "texts": [message.get("content") for message in request.messages]}
        for request in (seen.request for seen in player.requests)
    ]


def _identity(entries: nemotrace.Entries) -> Json:
    return cast(Json, nemotrace.integrity_index(entries)["content_identity"])


def check_archive(case: ArchiveCase, run: Observed) -> Iterator[Mismatch]:
    """The archive was written, holds the run and none of its secrets, and passes verification."""
    outcome, workflow = _recorded(run), case.compiled.workflow
    faults = list(outcome.faults)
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
        if mismatch({"integrity": "passed", "structural": "passed"}, outcome.report):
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
