"""What every archive must hold of the run that it records."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tracemark._support import nemotrace
from tracemark._support.nemotrace import EVENTS, GRAPH, INTEGRITY, MANIFEST, SUMMARY, Entries
from tracemark._support.values import JsonObject
from tracemark.ir.models import Workflow
from tracemark.suite.expect import Observed
from tracemark.suite.patterns import missing_part

_STATUS = {"completed": "complete", "failed": "failed", "cancelled": "interrupted"}
# The fields of an event that the ledger keeps in the clear, and their names there.
_FIELDS = {"stage": "stage_id", "capability": "capability", "tool": "tool_name"}
_FIELDS |= {"to": "transition_to", "channel": "channel"}
_METADATA = ("workflow_id", "entry", "attempt", "policy_kind", "denied", "reason", "priority")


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
        if found := missing_part(parts, documents[name]):
            yield f"{name} is wrong at {found.where}"
    if any(record.get("run_id") != documents[MANIFEST]["trace_id"] for record in archive.ledger):
        yield "a record of the ledger does not bear the trace's id"
    if run.seen.events:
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
                else {}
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


def _ledger_faults(ledger: list[Any], records: list[JsonObject]) -> Iterator[str]:
    recorded = [record for record in ledger if record["kind"] != "annotation"]
    for wanted, record in zip_longest(records, recorded):
        if wanted is None or record is None:
            yield "the ledger does not have one record for each event"
            return
        if found := missing_part(wanted, record):
            yield f"the ledger's record of {wanted['kind']} is wrong at {found.where}"
            return


def _records(events: Sequence[Any], workflow: Workflow) -> Iterator[JsonObject]:
    """What the ledger must say of each event. Visits and calls are numbered through the run."""
    policies = [policy.id for policy in workflow.policies]
    counts = Counter[str]()
    for sequence, event in enumerate(events, 1):
        kind = event["kind"]
        counts[kind] += 1
        record = {"kind": kind, "sequence": sequence}
        record |= {theirs: event[ours] for ours, theirs in _FIELDS.items() if ours in event}
        metadata = {key: event[key] for key in _METADATA if key in event}
        if "stage" in event:
            record["stage_visit_id"] = f"s-{counts['stage_started']}"
        if kind.startswith("tool_call"):
            record["tool_call_id"] = f"t-{counts['tool_call_started']}"
        if event.get("policy_id") in policies:
            metadata["policy_ref"] = f"p-{policies.index(event['policy_id']) + 1}"
        if kind == "run_completed":
            metadata["step_count"] = counts["stage_completed"]
        if kind == "run_failed":
            metadata["error_type"] = event.get("error")
        yield record | ({"metadata": metadata} if metadata else {})
