"""Changes to a recorded archive, which its runtime must notice."""

import json
from collections.abc import Iterable
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from tracemark._support import nemotrace
from tracemark._support.nemotrace import EVENTS, INTEGRITY, SUMMARY, VAULT, Entries
from tracemark._support.values import Json, JsonObject
from tracemark.kinds.archive.container import Flaw, write_container
from tracemark.kinds.archive.tables import Row
from tracemark.suite.patterns import missing_part


class Change(Row):
    """One change to a copy of the archive, and what the runtime must then report of it."""

    nullable = ("passphrase",)

    entry: str = Field(EVENTS, description="The entry to change. For the vault: its records.")
    where: JsonObject = Field({}, description="Parts of the record to change; the first that fits.")
    set: JsonObject = Field({}, description="New values, by paths such as `metadata/denied`.")
    remove: list[str] = Field([], description="The paths of values to remove.")
    add: JsonObject = Field({}, description="Values to append to lists, by path.")
    drop: bool = Field(False, description="Remove the record, or without `where` the entry.")
    text: str | None = Field(None, description="The entry's whole new content.")
    prefix: str = Field("", description="Text to put after the entry's first character.")
    padding: int = Field(0, ge=0, le=2**24, description="How many spaces to add at its end.")
    renew: Literal["nothing", "digests", "vault"] = Field(
        "digests", description="What is made to fit the change: `vault` also seals it anew."
    )
    container: Flaw | None = Field(None, description="What is wrong with the ZIP file itself.")
    passphrase: str | None = Field(None, description="Replay the copy with it; null: only verify.")
    report: JsonObject = Field(min_length=1, description="Parts of the runtime's report.")

    @model_validator(mode="after")
    def _ignores_no_key(self) -> Self:
        edits = bool(self.set or self.remove or self.add)
        if sum((edits, self.drop, self.text is not None)) > 1:
            raise ValueError("give only one of `text`, `drop`, and `set`, `add` or `remove`")
        return self

    def write(self, file: Path, entries: Entries, passphrase: str | None) -> Entries:
        """Write the changed copy. Raises `LookupError` if its entry, record or path is absent."""
        changed = self._changed(entries, passphrase)
        write_container(file, changed, self.container)
        return changed

    def line(self, entries: Entries) -> int | None:
        """The number of the ledger's line that is changed, if it is one that stays."""
        if self.entry != EVENTS or not (self.set or self.remove or self.add):
            return None
        return self._place(map(json.loads, entries[EVENTS].splitlines())) + 1

    def _changed(self, entries: Entries, passphrase: str | None) -> dict[str, bytes]:
        changed = dict(entries)
        is_opened = self.renew == "vault"
        if is_opened:
            changed[VAULT] = nemotrace.open_vault(entries, passphrase or "")
        if self.text is not None:
            changed[self.entry] = self.text.encode()
        elif self.drop and not self.where:
            del changed[self.entry]
        elif self.set or self.remove or self.add or self.drop:
            changed[self.entry] = self._edited(changed[self.entry])
        if self.prefix or self.padding:
            data = changed[self.entry]
            changed[self.entry] = data[:1] + self.prefix.encode() + data[1:] + b" " * self.padding
        if self.renew != "nothing" and self.entry == EVENTS and EVENTS in changed:
            summary = json.loads(changed[SUMMARY])
            summary["events_sha256"] = nemotrace.digest(changed[EVENTS])
            changed[SUMMARY] = nemotrace.canonical(summary)
        if is_opened:
            changed |= nemotrace.seal_vault(changed, changed[VAULT], passphrase or "")
        if self.renew != "nothing" and self.entry != INTEGRITY:
            changed[INTEGRITY] = nemotrace.canonical(nemotrace.integrity_index(changed))
        return changed

    def _edited(self, data: bytes) -> bytes:
        lines = data.splitlines()
        index = self._place(map(json.loads, lines))
        if self.drop:
            del lines[index]
        else:
            # Not canonical, so that a change can hold what canonical JSON cannot.
            lines[index] = json.dumps(self._edit(json.loads(lines[index]))).encode()
        return b"".join(line + b"\n" for line in lines)

    def _place(self, records: Iterable[Json]) -> int:
        for index, record in enumerate(records):
            if not (self.where and missing_part(self.where, record)):
                return index
        raise LookupError("no record fits")

    def _edit(self, record: Json) -> Json:
        # The empty path names the whole record.
        root = {"": record}
        for path, value in self.set.items():
            owner, last = _owner(root, path)
            owner[last] = deepcopy(value)
        for path, value in self.add.items():
            owner, last = _owner(root, path)
            owner[last].append(value)
        for path in self.remove:
            owner, last = _owner(root, path)
            del owner[last]
        return root[""]


def _owner(root: Any, path: str) -> tuple[Any, int | str]:
    """What holds the value at `path`, and its key there."""
    *steps, last = (int(s) if s.isdigit() else s for s in f"/{path}".rstrip("/").split("/"))
    return reduce(getitem, steps, root), last
