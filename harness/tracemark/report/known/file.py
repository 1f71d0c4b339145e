"""Reading a known-failure file, together with the files that it extends."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from tracemark._support.assets import asset
from tracemark._support.documents import Document, load_document
from tracemark.errors import InputError, did_you_mean
from tracemark.kinds.loading import load_suite
from tracemark.suite.discovery import PACKAGED, locate, packaged_name
from tracemark.suite.model import SuiteModel, Text

NO_REASON = "Not looked into yet."
SHIPPED = "shipped"
MAX_CHAIN = 20
_MAX_FILE_STEM = 200


class _Listed(SuiteModel):
    suite: str = Field(description="From this file's folder, or `tracemark:` and a packaged suite.")
    case: str


class _Failure(_Listed):
    cause: str = Field(
        default="", description="A name under `causes`, here or in an extended file."
    )
    reason: str = Field(
        default=NO_REASON, description="The cause, written out for this entry alone."
    )
    seen: str = Field(
        default="", description="The backend's version when this failure was recorded."
    )
    fails: list[str] = Field(min_length=1)


class _Without(SuiteModel):
    failures: list[_Listed] = Field(default=[])
    features: list[str] = Field(default=[])
    declined: list[_Listed] = Field(default=[])


class _KnownFile(SuiteModel):
    # Version 2 only adds keys to version 1.
    version: Literal[1, 2] = 2
    backend: str = ""
    extends: str = Field(
        default="", description="A file to build on: a path as for suites, or `shipped`."
    )
    seen: str = Field(default="", description="For the entries that give none.")
    causes: dict[str, Text] = Field(default={})
    failures: list[_Failure] = Field(default=[])
    # A backend must not shed failures by leaving cases out, so what it leaves out is known too.
    features: list[str] = Field(default=[], description="What the backend must go on declaring.")
    declined: list[_Listed] = Field(default=[], description="The only cases that it may decline.")
    without: _Without = Field(
        default=_Without(), description="What does not hold of the extended file."
    )


class CaseKey(NamedTuple):
    """A case, wherever the run was started from. `suite` is a resolved path."""

    suite: Path
    case: str


@dataclass(frozen=True)
class KnownFailure:
    """How a case fails and why. `cause` names the reason, if it is one of the file's `causes`."""

    fails: list[str]
    reason: str = NO_REASON
    cause: str = ""
    seen: str = ""
    # Where the entry is written.
    file: Path | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)


class KnownFailures:
    """What a file says once the files that it extends are taken in.

    Raises `InputError` if the file or one that it extends is unreadable or ill-formed. With
    `missing_ok`, a file that does not exist knows nothing, or all that `extends` knows.
    """

    def __init__(
        self,
        path: Path,
        *,
        missing_ok: bool = False,
        extends: str = "",
        backend: str = "",
        _chain: Sequence[Path] = (),
    ) -> None:
        self.path = path
        # Paths in a linked file start at the file itself, so that they hold from both places.
        self._folder = path.resolve().parent
        self.document = Document(path)
        self.stored = _KnownFile(extends=extends, backend=backend)
        if not missing_ok or path.exists():
            self.document = load_document(path)
            if self.document.value is None:
                hint = "delete it; --update-known writes one"
                raise self.document.error("the file is empty", hint=hint)
            self.stored = self.document.validate(_KnownFile, self.document.value)
        self.backend = self.stored.backend
        self._suites: dict[str, Path] = {}
        self.base = self._read_base([*_chain, path.resolve()]) if self.stored.extends else None
        self.depth: int = self.base.depth + 1 if self.base else 0
        self.causes: dict[str, str] = (self.base.causes if self.base else {}) | self.stored.causes
        self.own_entries = self._read_entries()
        self.entries: dict[CaseKey, KnownFailure] = dict(self.base.entries) if self.base else {}
        self.features: set[str] = set(self.base.features) if self.base else set()
        self.declined: set[CaseKey] = set(self.base.declined) if self.base else set()
        without = self.stored.without
        for listed in without.failures:
            self.entries.pop(self.key(listed), None)
        self.entries |= self.own_entries
        self.features = self.features.difference(without.features).union(self.stored.features)
        self.declined.difference_update(map(self.key, without.declined))
        self.declined.update(map(self.key, self.stored.declined))

    def _read_base(self, chain: Sequence[Path]) -> "KnownFailures":
        name = self.stored.extends
        path = shipped_file(self.backend) if name == SHIPPED else self._locate(name)
        if not path.is_file():
            missing = f"no file is shipped for the backend {self.backend!r}"
            raise self.document.error(
                missing if name == SHIPPED else f"extends: there is no file {name}", "extends"
            )
        if path.resolve() in chain:
            raise self.document.error(f"extends: {name} leads back to this file", "extends")
        if len(chain) > MAX_CHAIN:
            raise self.document.error(f"extends: more than {MAX_CHAIN} files in a row", "extends")
        return KnownFailures(path, _chain=chain)

    def _read_entries(self) -> dict[CaseKey, KnownFailure]:
        entries: dict[CaseKey, KnownFailure] = {}
        for index, entry in enumerate(self.stored.failures):
            place = "failures", index
            if (key := self.key(entry)) in entries:
                raise self.document.error(f"{entry.case!r} is listed twice", *place)
            if entry.cause and entry.cause not in self.causes:
                hint = did_you_mean(entry.cause, self.causes) or "add it under `causes`"
                raise self.document.error(
                    f"unknown cause {entry.cause!r}", *place, "cause", hint=hint
                )
            if entry.cause and entry.reason != NO_REASON:
                raise self.document.error("give a `cause` or a `reason`, not both", *place)
            entries[key] = KnownFailure(
                fails=entry.fails,
                reason=self.causes[entry.cause] if entry.cause else entry.reason,
                cause=entry.cause,
                seen=entry.seen if entry.gives("seen") else self.stored.seen,
                file=self.path,
                line=self.document.line(*place),
            )
        return entries

    def stale(self, seen: Collection[CaseKey]) -> dict[CaseKey, str]:
        """The entries that match no case, each with a message. Cases in `seen` exist."""
        messages = {}
        for key in missing_cases(self.entries, seen):
            entry = self.entries[key]
            cause = f"the known failure {key.case!r} matches no case of {self.name(key.suite)}"
            messages[key] = str(InputError(cause, file=entry.file, line=entry.line))
        return messages

    def key(self, listed: _Listed) -> CaseKey:
        """The case that an entry of this file names."""
        if listed.suite not in self._suites:
            self._suites[listed.suite] = self._locate(listed.suite)
        return CaseKey(self._suites[listed.suite], listed.case)

    def name(self, suite: Path) -> str:
        """How this file names `suite`."""
        if name := packaged_name(suite):
            return PACKAGED + name
        return Path(os.path.relpath(suite, self._folder)).as_posix()

    def _locate(self, name: str) -> Path:
        return locate(name, self._folder).resolve()


def missing_cases(keys: Iterable[CaseKey], seen: Collection[CaseKey]) -> list[CaseKey]:
    """Those of `keys` that no suite holds. Cases in `seen` exist, which spares reading a suite."""
    unseen = [key for key in keys if key not in seen]
    existing = {
        CaseKey(suite, case.name)
        for suite in {key.suite for key in unseen}
        if suite.is_file()
        for case in load_suite(suite)
    }
    return [key for key in unseen if key not in existing]


def file_name(backend: str) -> str:
    """The name of a backend's file in a folder of known failures."""
    # A command's end tells it from others, and the whole may be too long for a file's name.
    return re.sub(r"[^\w.-]+", "-", backend)[-_MAX_FILE_STEM:] + ".yaml"


def shipped_file(backend: str) -> Path:
    """Where the known failures that come with a backend's pinned version would be."""
    return asset("conformance") / "known" / file_name(backend)
