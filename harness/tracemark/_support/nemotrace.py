"""The NemoTrace container, format `nemoir.trace/0.1`: a ZIP of canonical JSON, and its vault."""

import hashlib
import json
import unicodedata
import zipfile
import zlib
from base64 import urlsafe_b64decode
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import rfc8785
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

MANIFEST, INTEGRITY = "manifest.json", "integrity.json"
EVENTS, GRAPH, SUMMARY = "public/events.ndjson", "public/workflow.graph.json", "public/summary.json"
VAULT, VAULT_META = "private/vault.enc", "private/vault.meta.json"
KDF_ROUNDS = 600_000
MAX_FILE_BYTES = 64 * 2**20
MAX_BYTES = 256 * 2**20

Entries: TypeAlias = Mapping[str, bytes]


def canonical(value: Any) -> bytes:
    """`value` as RFC 8785 writes it. Raises `ValueError` if it has no such form."""
    return rfc8785.dumps(value)


def digest(data: bytes) -> str:
    """The SHA-256 of `data`, as an archive writes it."""
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def read_lines(data: bytes) -> list[Any]:
    """The records of JSON Lines. Raises `ValueError` if one is no JSON."""
    return [json.loads(line) for line in data.split(b"\n") if line]


def write_lines(records: Iterable[Any]) -> bytes:
    """`records` as canonical JSON Lines."""
    return b"".join(canonical(record) + b"\n" for record in records)


def read_entries(file: Path) -> dict[str, bytes]:
    """The entries of an archive. Raises `ValueError` if it is no sound ZIP, or is too large."""
    # The ZIP's own index is read whole, so the file is measured before it is opened.
    if file.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        with zipfile.ZipFile(file) as archive:
            listed = archive.infolist()
            if sum(entry.file_size for entry in listed) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
            if len({entry.filename for entry in listed}) < len(listed):
                raise ValueError("it holds two entries of one name")
            return {entry.filename: _unpack(archive, entry) for entry in listed}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"it is no ZIP file, or a damaged one ({error})") from None


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more than the entry's stated size is inflated, which other methods do not allow."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an entry is packed by another method than deflate")
    if entry.header_offset < 0:
        raise zipfile.BadZipFile("an entry starts before the file")
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)


def integrity_index(entries: Entries) -> dict[str, Any]:
    """What `integrity.json` must hold for the other entries."""
    types = {VAULT: "application/octet-stream", EVENTS: "application/x-ndjson"}
    listed = [
        {"path": name, "sha256": digest(entries[name]), "uncompressed_bytes": len(entries[name])}
        for name in sorted(entries.keys() - {INTEGRITY})
    ]
    identity = {"format": "nemoir.trace.content-identity/0.1", "entries": listed}
    return {
        "format": "nemoir.trace.integrity/0.1",
        "algorithm": "sha256",
        "entries": [
            e | {"media_type": types.get(str(e["path"]), "application/json")} for e in listed
        ],
        "content_identity": digest(canonical(identity)),
    }


def open_vault(entries: Entries, passphrase: str) -> bytes:
    """The vault's records as JSON Lines. Raises `ValueError` if it does not open."""
    cipher, nonce = _cipher(entries, passphrase)
    try:
        return cipher.decrypt(nonce, entries[VAULT], canonical(_bound_to(entries)))
    except InvalidTag:
        raise ValueError("the passphrase is wrong, or the archive was changed") from None


def seal_vault(entries: Entries, records: bytes, passphrase: str) -> dict[str, bytes]:
    """The two vault entries for `records`, under the archive's own salt and nonce.

    A nonce must never protect two texts, so this only serves to forge archives for tests.
    """
    (cipher, nonce), bound = _cipher(entries, passphrase), _bound_to(entries)
    meta = json.loads(entries[VAULT_META]) | {"aad": bound}
    return {VAULT: cipher.encrypt(nonce, records, canonical(bound)), VAULT_META: canonical(meta)}


def _bound_to(entries: Entries) -> dict[str, Any]:
    manifest = json.loads(entries[MANIFEST])
    return {
        "format": "nemoir.trace.vault-aad/0.1",
        "trace_id": manifest["trace_id"],
        "ir_sha256": manifest["workflow"]["ir_sha256"] or f"sha256:{'0' * 64}",
        "manifest_sha256": digest(entries[MANIFEST]),
        "events_sha256": digest(entries[EVENTS]),
        "workflow_graph_sha256": digest(entries[GRAPH]),
    }


def _cipher(entries: Entries, passphrase: str) -> tuple[AESGCM, bytes]:
    meta = json.loads(entries[VAULT_META])
    salt = urlsafe_b64decode(meta["kdf"]["salt_base64url"] + "==")
    return AESGCM(_key(passphrase, salt)), urlsafe_b64decode(
        meta["cipher"]["nonce_base64url"] + "=="
    )


@lru_cache(maxsize=8)
def _key(passphrase: str, salt: bytes) -> bytes:
    secret = unicodedata.normalize("NFC", passphrase).encode()
    return PBKDF2HMAC(SHA256(), 32, salt, KDF_ROUNDS).derive(secret)
