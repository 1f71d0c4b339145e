"""Changes to a recorded archive, which its runtime must notice."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from tracemark._support import nemotrace
from tracemark._support.nemotrace import EVENTS, INTEGRITY, VAULT, Entries
from tracemark._support.values import Json, JsonObject
from tracemark.suite.model import SuiteModel
from tracemark.suite.patterns import missing_part


class Change(SuiteModel):
    """One change to a copy of the archive, and what the runtime must then report of it."""

    entry: str = Field(EVENTS, description="The entry to change. For the vault: its records.")
    where: JsonObject = Field({}, description="Parts of the record to change; the first that fits.")
    set: JsonObject = Field({}, description="New values, by paths such as `metadata/denied`.")
    remove: list[str] = Field([], description="The paths of values to remove.")
    drop: bool = Field(False, description="Remove the record, or without `where` the entry.")
    text: str | None = Field(None, description="The entry's whole new content.")
    prefix: str = Field("", description="Text to put after the entry's first character.")
    padding: int = Field(0, ge=0, le=2**24, description="How many spaces to add at its end.")
    renew: Literal["nothing", "digests", "vault"] = Field(
        "digests", description="What is made to fit the change: `vault` also seals it anew."
    )
    container: nemotrace.ContainerFlaw | None = Field(
        None, description="What is wrong with the ZIP file itself."
    )
    passphrase: str | None = Field(None, description="Replay the copy with this passphrase.")
    report: JsonObject = Field(min_length=1, description="Parts of the runtime's report.")

    def write(self, file: Path, entries: Entries, passphrase: str | None) -> None:
        """Write the changed copy. Raises `LookupError` if its entry, record or path is absent."""
        nemotrace.write_entries(file, self._changed(entries, passphrase), self.container)

    def _changed(self, entries: Entries, passphrase: str | None) -> dict[str, bytes]:
        changed = dict(entries)
        is_opened = self.renew == "vault"
        if is_opened:
            changed[VAULT] = nemotrace.open_vault(entries, passphrase or "")
        if self.text is not None:
            changed[self.entry] = self.text.encode()
        elif self.drop and not self.where:
            del changed[self.entry]
        elif self.set or self.remove or self.drop:
            changed[self.entry] = self._edited(changed[self.entry])
        if self.prefix or self.padding:
            data = changed[self.entry]
            changed[self.entry] = data[:1] + self.prefix.encode() + data[1:] + b" " * self.padding
        if is_opened:
            changed |= nemotrace.seal_vault(changed, changed[VAULT], passphrase or "")
        if self.renew != "nothing" and self.entry != INTEGRITY:
            changed[INTEGRITY] = nemotrace.canonical(nemotrace.integrity_index(changed))
        return changed

    def _edited(self, data: bytes) -> bytes:
        records = nemotrace.read_lines(data)
        index = [i for i, record in enumerate(records) if not self._differs(record)][0]  # noqa: RUF015 (must raise IndexError)
        if self.drop:
            del records[index]
        else:
            _edit(records[index], self.set, self.remove)
        # Not canonical, so that a change can hold what canonical JSON cannot.
        lines = (json.dumps(record, separators=(",", ":")) for record in records)
        return "".join(f"{line}\n" for line in lines).encode()

    def _differs(self, record: Json) -> bool:
        return bool(self.where and missing_part(self.where, record))


def _edit(record: Any, values: Mapping[str, Json], removed: list[str]) -> None:
    for path in (*values, *removed):
        owner, steps = record, [int(s) if s.isdigit() else s for s in path.split("/")]
        for step in steps[:-1]:
            owner = owner[step]
        if path in values:
            owner[steps[-1]] = values[path]
        else:
            del owner[steps[-1]]
