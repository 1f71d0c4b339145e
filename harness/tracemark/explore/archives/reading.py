"""An archive file, checked and decrypted, as typed records."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tracemark._support import nemotrace
from tracemark._support.nemotrace import EVENTS, GRAPH, INTEGRITY, MANIFEST, VAULT, VAULT_META
from tracemark._support.values import Json, JsonObject, show, to_json
from tracemark.errors import InputError

FORMAT = "nemoir.trace/0.1"
# The published runtimes write no more events than this.
MAX_EVENTS = 500_000
# A model request and its response are two records for one event.
_MAX_VAULT_RECORDS = 2 * MAX_EVENTS
_MAX_DOCUMENT_BYTES = 16 * 2**20


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


_P = TypeVar("_P", bound=_Part)


class Metadata(_Part):
    """The details of a public event. Each kind of event has a few of them."""

    category: str = ""
    max_retries: int = Field(default=0, ge=0)
    policy_ref: str = ""
    result_type: str = ""
    error_type: str = ""
    response_bytes: int | None = None


class PublicEvent(_Part):
    """A line of the public event log. It holds names and types, and hardly any value."""

    kind: str
    sequence: int = 0
    stage_id: str = ""
    stage_visit_id: str = ""
    model_call_id: str = ""
    tool_call_id: str = ""
    capability: str = ""
    tool_name: str = ""
    transition_to: str = ""
    args: JsonObject = {}
    output: JsonObject = {}
    metadata: Metadata = Field(default_factory=Metadata)


class VaultRecord(_Part):
    """A line of the vault. One of its ids ties it to a public event."""

    record_type: str
    payload: Json
    event_sequence: int = 0
    stage_visit_id: str = ""
    model_call_id: str = ""
    tool_call_id: str = ""


class _Workflow(_Part):
    id: str
    ir_sha256: str | None


class _Provenance(_Part):
    target: str


class Manifest(_Part):
    """What an archive says of its run."""

    trace_id: str
    status: Literal["complete", "failed", "interrupted"]
    workflow: _Workflow
    provenance: _Provenance


class _Digest(_Part):
    path: str
    sha256: str


class _Index(_Part):
    entries: list[_Digest]


class _Kdf(_Part):
    iterations: int
    salt_base64url: str = Field(pattern=r"^[A-Za-z0-9_-]{22}$")


class _Cipher(_Part):
    nonce_base64url: str = Field(pattern=r"^[A-Za-z0-9_-]{16}$")


class _VaultMeta(_Part):
    kdf: _Kdf
    cipher: _Cipher


@dataclass(frozen=True)
class Archive:
    """One recorded run. `vault` is empty if the archive has none, or if it was not opened."""

    file: Path
    manifest: Manifest
    graph: Json
    events: list[PublicEvent]
    has_vault: bool
    vault: list[VaultRecord]

    @property
    def first_gap(self) -> int | None:
        """The index at which a recorder left an event out, as it does if one holds a secret."""
        gaps = (i for i, event in enumerate(self.events) if event.sequence != i + 1)
        return next(gaps, None)

    def payloads(self, record_type: str) -> Iterator[tuple[VaultRecord, JsonObject]]:
        """The vault's records of one type, less those that were redacted whole."""
        for record in self.vault:
            if record.record_type == record_type and (payload := as_object(record.payload)):
                yield record, payload


def redacted_type(value: Json) -> str | None:
    """The JSON type of the value that `value` stands for, if it is a redaction marker."""
    marker = value.get("$redacted") if isinstance(value, dict) else None
    return str(marker.get("value_type")) if isinstance(marker, dict) else None


def as_object(value: Json) -> JsonObject:
    """`value` if it is an object that was not redacted, or else an empty one."""
    return value if isinstance(value, dict) and redacted_type(value) is None else {}


def as_objects(value: Json) -> list[JsonObject]:
    """The items of `value` as `as_object` gives them, or none if it is no array."""
    return list(map(as_object, value)) if isinstance(value, list) else []


def read_archive(file: Path, passphrase: str | None) -> Archive:
    """Read `file`, and with a passphrase its vault.

    Raises `InputError` if it is no archive, is damaged, changed or too large, or does not open.
    """
    try:
        entries = nemotrace.read_entries(file)
    except ValueError as error:
        raise InputError(f"cannot read the archive: {error}", file=file) from None
    try:
        return _read(file, entries, passphrase)
    except ValueError as error:
        raise InputError(str(error), file=file) from None


def _read(file: Path, entries: nemotrace.Entries, passphrase: str | None) -> Archive:
    found = as_object(_document(entries, MANIFEST)).get("format")
    if found != FORMAT:
        raise ValueError(f"the archive's format is {show(found)}, and Tracemark reads {FORMAT}")
    index = _parse(_Index, _document(entries, INTEGRITY), INTEGRITY)
    listed = {entry.path: entry.sha256 for entry in index.entries}
    for name in sorted((listed.keys() | entries.keys()) - {INTEGRITY}):
        if name not in entries or listed.get(name) != nemotrace.digest(entries[name]):
            raise ValueError(f"the archive was changed: {show(name)} does not match {INTEGRITY}")
    manifest = _parse(Manifest, _document(entries, MANIFEST), MANIFEST)
    graph = _document(entries, GRAPH)
    events = _lines(PublicEvent, _entry(entries, EVENTS), EVENTS, MAX_EVENTS)
    events = [event for event in events if event.kind != "annotation"]
    if not events:
        raise ValueError("the archive is damaged: it holds no event")
    has_vault, vault = VAULT in entries, []
    if has_vault and passphrase is not None:
        rounds = _parse(_VaultMeta, _document(entries, VAULT_META), VAULT_META).kdf.iterations
        if rounds != nemotrace.KDF_ROUNDS:
            raise ValueError(
                f"the vault asks for {rounds:,} rounds of key derivation, "
                f"and the format has {nemotrace.KDF_ROUNDS:,}"
            )
        text = nemotrace.open_vault(entries, passphrase)
        vault = _lines(VaultRecord, text, VAULT, _MAX_VAULT_RECORDS)
    return Archive(file, manifest, graph, events, has_vault, vault)


def _entry(entries: nemotrace.Entries, name: str) -> bytes:
    if name not in entries:
        raise ValueError(f"this is no whole NemoTrace archive: it has no {name}")
    return entries[name]


def _document(entries: nemotrace.Entries, name: str) -> Json:
    if len(data := _entry(entries, name)) > _MAX_DOCUMENT_BYTES:
        raise ValueError(f"{name} is over the limit of {_MAX_DOCUMENT_BYTES >> 20} MiB")
    return _json(data, name)


def _lines(model: type[_P], data: bytes, name: str, limit: int) -> list[_P]:
    if data.count(b"\n") > limit:
        raise ValueError(f"{name} is over the limit of {limit:,} records")
    places = ((f"{name}, line {n}", line) for n, line in enumerate(data.split(b"\n"), 1) if line)
    return [_parse(model, _json(line, place), place) for place, line in places]


def _json(data: bytes, place: str) -> Json:
    try:
        return to_json(orjson.loads(data))
    except ValueError as error:
        raise ValueError(f"the archive is damaged: {place}: {error}") from None


def _parse(model: type[_P], value: Json, place: str) -> _P:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{step}: " for step in first["loc"])
        raise ValueError(f"the archive is damaged: {place}: {where}{first['msg']}") from None
