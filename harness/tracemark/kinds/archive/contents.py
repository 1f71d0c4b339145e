"""What every archive must hold of the run that it records."""

import json
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from tracemark._support import nemotrace
from tracemark._support.nemotrace import EVENTS, GRAPH, INTEGRITY, MANIFEST, SUMMARY, Entries
from tracemark._support.values import Json, JsonObject, type_name
from tracemark.ir.models import Workflow
from tracemark.kinds.archive.tables import ABSENT, mismatch
from tracemark.suite.expect import Observed

_STATUS = {"completed": "complete", "failed": "failed", "cancelled": "interrupted"}
# The fields of an event that the ledger keeps in the clear, and their names there.
_FIELDS = {"stage": "stage_id", "capability": "capability", "tool": "tool_name"}
_FIELDS |= {"to": "transition_to", "channel": "channel"}
_METADATA = ("workflow_id", "entry", "attempt", "policy_kind", "denied", "reason", "priority")
_OPTIONAL = (*_FIELDS.values(), "stage_visit_id", "model_call_id", "tool_call_id", "error", "text")
_OPTIONAL += ("result", "output", "args", "annotation", "anchor_sequence")
_ERRORS = {kind: kind for kind in ("model_retry", "policy_denied", "run_failed")}
_ERRORS["tool_call_failed"] = "tool_failed"
# For each type of the vault's records, the key by which it joins a record of this kind.
_JOINS = {
    "model_response": ("model_call_id", "model_call_id", "model_completed"),
    "tool_result": ("tool_call_id", "tool_call_id", "tool_call_started"),
    "stage_snapshot": ("event_sequence", "sequence", "stage_completed"),
    "transition_evaluation": ("event_sequence", "sequence", "transition_selected"),
}


@dataclass(frozen=True)
class Archive:
    """An archive as we read it, without the runtime that wrote it."""

    entries: Entries
    documents: dict[str, Any]
    ledger: list[Any]
    vault: list[Any]

    @classmethod
    def read(cls, entries: Entries, passphrase: str | None) -> "Archive":
        """Raises `ValueError`, `LookupError` or `TypeError` if it is malformed or does not open."""
        documents = {name: json.loads(entries[name]) for name in entries if name.endswith(".json")}
        vault = nemotrace.open_vault(entries, passphrase) if passphrase else b""
        ledger = nemotrace.read_lines(entries[EVENTS])
        return cls(entries, documents, ledger, nemotrace.read_lines(vault))


def header_faults(file: Path) -> Iterator[str]:
    """Where the ZIP's own headers tell more than the format lets them."""
    with ZipFile(file) as archive:
        headers = archive.infolist()
    if any(header.date_time != (1980, 1, 1, 0, 0, 0) for header in headers):
        yield "an entry is not dated at the start of 1980"
    modes = {header.external_attr >> 16 for header in headers}
    # A mode of 0 says nothing, and is taken for a regular file.
    if any(mode and (not stat.S_ISREG(mode) or mode & 0o111) for mode in modes):
        yield "an entry is executable, or no regular file"


def content_faults(
    archive: Archive, run: Observed, workflow: Workflow, hidden: list[str]
) -> Iterator[str]:
    """Where the archive is ill-formed, or disagrees with the run that the harness saw.

    The calls of a tool whose name is one of the `hidden` texts must be left out of it.
    """
    entries, documents = archive.entries, archive.documents
    private = [nemotrace.VAULT, nemotrace.VAULT_META] if archive.vault else []
    if list(entries) != sorted([MANIFEST, INTEGRITY, EVENTS, GRAPH, SUMMARY, *private]):
        yield "it does not have the entries of its profile, in order"
        return
    if nemotrace.write_lines(archive.ledger) != entries[EVENTS] or any(
        nemotrace.canonical(document) != entries[name] for name, document in documents.items()
    ):
        yield "an entry is not canonical JSON"
    wanted = {
        INTEGRITY: nemotrace.integrity_index(entries),
        MANIFEST: _manifest(run, workflow, bool(private)),
        GRAPH: _graph(workflow),
        SUMMARY: _summary(archive),
    }
    for name, parts in wanted.items():
        if found := mismatch(parts, documents[name]):
            yield f"{name} is wrong at {found.where}"
    if any(record.get("run_id") != documents[MANIFEST]["trace_id"] for record in archive.ledger):
        yield "a record of the ledger does not bear the trace's id"
    yield from _vault_faults(archive)
    if not run.seen.events:
        if any(record["kind"] == "model_delta" for record in archive.ledger):
            yield "a reply was streamed though only the recorder listened"
    else:
        records = _records(run.seen.events, workflow)
        yield from _ledger_faults(
            archive.ledger, [r for r in records if r.get("tool_name") not in hidden]
        )


def _manifest(run: Observed, workflow: Workflow, has_vault: bool) -> JsonObject:
    header = workflow.workflow
    bound = nemotrace.digest(nemotrace.canonical(run.outcome.ir))
    profile = "replay" if has_vault else "audit"
    return {
        "format": "nemoir.trace/0.1",
        "status": _STATUS.get(run.outcome.status),
        "capture": {"profile": profile, "vault_present": has_vault, "publication_eligible": False},
        "workflow": {
            "id": header.id,
            "entry": header.entry,
            "exits": sorted(header.exits),
            "ir_sha256": bound,
        },
        "provenance": {"complete": True},
        "integrity": {"algorithm": "sha256", "entry": INTEGRITY},
    }


def _graph(workflow: Workflow) -> JsonObject:
    return {
        "workflow_id": workflow.id,
        "entry": workflow.workflow.entry,
        "exits": sorted(workflow.workflow.exits),
        "nodes": [
            {
                "id": node.id,
                "execution": node.execution.kind,
                "capabilities": sorted({needed.capability for needed in node.requires}),
                "writes": [write.to_json() for write in node.writes],
            }
            for node in workflow.nodes
        ],
        "transitions": [
            {"from": node.id, "to": t.to, "priority": t.priority, "guard_kind": t.guard.kind}
            for node in workflow.nodes
            for t in node.transitions
        ],
        "policies": [
            {"ref": f"p-{number}", "kind": p.kind, "trigger_capability": p.trigger.capability}
            | (
                {"required_capabilities": sorted({r.capability for r in p.requires})}
                if p.requires
                else {"required_capabilities": ABSENT}
            )
            for number, p in enumerate(workflow.policies, 1)
        ],
    }


def _summary(archive: Archive) -> JsonObject:
    kinds = Counter(record["kind"] for record in archive.ledger)
    return {
        "events_sha256": nemotrace.digest(archive.entries[EVENTS]),
        "event_count": len(archive.ledger),
        "stage_visit_count": len({r.get("stage_visit_id") for r in archive.ledger} - {None}),
        "counts_by_kind": dict(kinds),
    }


def _vault_faults(archive: Archive) -> Iterator[str]:
    if meta := archive.documents.get(nemotrace.VAULT_META):
        sizes = len(meta["kdf"]["salt_base64url"]), len(meta["cipher"]["nonce_base64url"])
        # In base64 with no padding.
        if sizes != (22, 16):
            yield "the vault's salt is not of 16 bytes, or its nonce not of 12"
    for number, record in enumerate(archive.vault, 1):
        kind = record["record_type"]
        if record["record_id"] != f"v-{number}" or None in record.values():
            yield f"the vault's record of {kind} is misnumbered, or has a null"
        if kind in _JOINS:
            own, theirs, event = _JOINS[kind]
            place = {"kind": event, theirs: record[own], "stage_visit_id": record["stage_visit_id"]}
            if all(mismatch(place, public) for public in archive.ledger):
                yield f"the vault's record of {kind} belongs to no {event} of the ledger"


def _marker(value: Json, *, with_length: bool = True) -> JsonObject:
    """What stands in public for `value`."""
    sized = value.encode() if isinstance(value, str) else value
    length = len(sized) if with_length and isinstance(sized, (bytes, list)) else ABSENT
    kind = type_name(value).replace("bool", "boolean")
    return {"$redacted": {"value_type": kind, "length": length}}


def _ledger_faults(ledger: list[Any], records: list[JsonObject]) -> Iterator[str]:
    recorded = [record for record in ledger if record["kind"] != "annotation"]
    for wanted, record in zip_longest(records, recorded):
        if wanted is None or record is None:
            yield "the ledger does not have one record for each event"
            return
        if found := mismatch(wanted, record):
            yield f"the ledger's record of {wanted['kind']} is wrong at {found.where}"
            return


def _records(events: Sequence[Any], workflow: Workflow) -> Iterator[JsonObject]:
    """What the ledger must say of each event. Visits and calls are numbered through the run."""
    policies = [policy.id for policy in workflow.policies]
    counts = Counter[str]()
    for sequence, event in enumerate(events, 1):
        kind = event["kind"]
        counts[kind] += 1
        record: JsonObject = dict.fromkeys(_OPTIONAL, ABSENT)
        record |= {"kind": kind, "sequence": sequence, "error": _ERRORS.get(kind, ABSENT)}
        record |= {theirs: event[ours] for ours, theirs in _FIELDS.items() if ours in event}
        metadata = {key: event[key] for key in _METADATA if key in event}
        if "stage" in event:
            record["stage_visit_id"] = f"s-{counts['stage_started']}"
        if kind.startswith("tool_call"):
            record["tool_call_id"] = f"t-{counts['tool_call_started']}"
        if kind == "tool_call_started":
            # What is shown of them depends on the capability.
            del record["args"]
        if kind.startswith("model"):
            # A reply ends when it is complete, or proves unreadable. Other retries come after it.
            ends = kind == "model_completed" or event.get("category") == "tool_call_parse"
            counts["replies"] += ends
            record["model_call_id"] = f"m-{counts['replies'] + (kind == 'model_delta')}"
        if kind == "model_delta":
            record["text"] = _marker(event["text"], with_length=event["channel"] != "reasoning")
        if kind == "stage_completed":
            record["output"] = {}
        if event.get("policy_id") in policies:
            metadata["policy_ref"] = f"p-{policies.index(event['policy_id']) + 1}"
        if kind == "run_completed":
            record["result"] = {"$redacted": {"value_type": "object"}}
            metadata["step_count"] = counts["stage_completed"]
        if kind == "run_failed":
            metadata["error_type"] = event.get("error")
        yield record | ({"metadata": metadata} if metadata else {})
