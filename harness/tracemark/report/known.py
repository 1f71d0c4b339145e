"""Known failures: the cases that a backend is known to fail, and exactly how."""

import os
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from tracemark._support.assets import asset
from tracemark._support.documents import Document, dump_yaml, load_document
from tracemark._support.files import read_bytes, write_atomic
from tracemark.errors import InputError
from tracemark.kinds.loading import load_suite
from tracemark.report.comments import comments
from tracemark.suite.discovery import packaged_name
from tracemark.suite.model import SuiteModel

NO_REASON = "Not looked into yet."
SHIPPED = "shipped"
_PACKAGED = "tracemark:"
_MAX_FILE_STEM = 200


class _Listed(SuiteModel):
    suite: str = Field(description="From this file's folder, or `tracemark:` and a packaged suite.")
    case: str


class KnownFailure(_Listed):
    reason: str = NO_REASON
    seen: str = Field("", description="The backend's version when this failure was recorded.")
    fails: list[str] = Field(min_length=1)


class _KnownFile(SuiteModel):
    version: Literal[1] = 1
    backend: str
    failures: list[KnownFailure]
    # A backend must not shed failures by leaving cases out, so what it leaves out is known too.
    features: list[str] = Field([], description="What the backend must go on declaring.")
    declined: list[_Listed] | None = Field(None, description="The only cases that it may decline.")


class CaseKey(NamedTuple):
    """A case, wherever the run was started from."""

    suite: Path
    case: str


class Observed(NamedTuple):
    """What one run saw of a backend."""

    backend: str
    version: str
    features: Collection[str]
    # How each case of the run failed, if it did.
    fails: Mapping[CaseKey, list[str]]
    declined: Collection[CaseKey]


class KnownFailures:
    def __init__(self, path: Path, *, missing_ok: bool = False) -> None:
        self.path = path
        self.backend: str | None = None
        self.entries: dict[CaseKey, KnownFailure] = {}
        self.features: frozenset[str] = frozenset()
        self._declined: set[CaseKey] | None = None
        self._lines: dict[CaseKey, int] = {}
        self._document = Document(path)
        if missing_ok and not path.exists():
            return
        self._document = document = load_document(path)
        if document.value is None:
            raise document.error("the file is empty", hint="delete it; --update-known writes one")
        stored = document.validate(_KnownFile, document.value)
        self.backend, self.features = stored.backend, frozenset(stored.features)
        names = {entry.suite for entry in [*stored.failures, *(stored.declined or ())]}
        suites = {name: self._locate(name) for name in names}
        if stored.declined is not None:
            self._declined = {CaseKey(suites[entry.suite], entry.case) for entry in stored.declined}
        for index, entry in enumerate(stored.failures):
            key = CaseKey(suites[entry.suite], entry.case)
            if key in self.entries:
                raise document.error(f"{entry.case!r} is listed twice", "failures", index)
            self.entries[key], self._lines[key] = entry, document.line("failures", index)

    def may_decline(self, key: CaseKey) -> bool:
        return self._declined is None or key in self._declined

    def stale(self, seen: Collection[CaseKey]) -> dict[CaseKey, str]:
        """Entries that match no case, each with a message. A run may hold only some cases."""
        return {key: self._stale_message(key) for key in _gone(self.entries, seen)}

    def update(self, run: Observed) -> None:
        """Rewrite the file from `run`."""
        # A person or another shard may have changed the file while this run went on.
        KnownFailures(self.path, missing_ok=True)._rewrite(run)

    def _rewrite(self, run: Observed) -> None:
        stale = self.stale(run.fails)
        entries = {key: entry for key, entry in self.entries.items() if key not in stale}
        for key, fails in run.fails.items():
            old = entries.pop(key, None)
            if old and old.fails == fails:
                entries[key] = old
            elif fails:
                entries[key] = KnownFailure(
                    suite=self._name(key.suite),
                    case=key.case,
                    reason=old.reason if old else NO_REASON,
                    seen=run.version,
                    fails=fails,
                )
        unrun = (self._declined or set()).difference(run.fails)
        declined = unrun.difference(_gone(unrun, ())).union(run.declined)
        write_atomic(self.path, self._text(run, entries, declined))

    def _text(
        self, run: Observed, entries: Mapping[CaseKey, KnownFailure], declined: Iterable[CaseKey]
    ) -> str:
        notes = self._comments()
        parts = [*notes.get(None, ()), dump_yaml({"version": 1, "backend": run.backend})]
        parts.append("failures:\n" if entries else "failures: []\n")
        for key, entry in sorted(entries.items(), key=lambda item: (item[1].suite, item[1].case)):
            parts += (f"  {note}" for note in notes.get(key, ()))
            parts.append(dump_yaml({"failures": [entry.model_dump()]}).removeprefix("failures:\n"))
        names = sorted((self._name(suite), case) for suite, case in declined)
        listed = [{"suite": suite, "case": case} for suite, case in names]
        return "".join(parts) + dump_yaml({"features": sorted(run.features), "declined": listed})

    def _comments(self) -> dict[CaseKey | None, list[str]]:
        """The comment lines of each entry, and under None those of the whole file."""
        if self._document.value is None:
            return {}
        owners: dict[int, CaseKey | None] = dict.fromkeys(
            [0, *map(self._document.line, self._document.value)]
        )
        owners |= {line: key for key, line in self._lines.items()}
        starts = sorted(owners)
        notes: dict[CaseKey | None, list[str]] = {}
        for line, comment in comments(read_bytes(self.path)):
            owner = owners[starts[bisect_right(starts, line) - 1]]
            notes.setdefault(owner, []).append(f"{comment}\n")
        return notes

    def _stale_message(self, key: CaseKey) -> str:
        cause = f"the known failure {key.case!r} matches no case of {self.entries[key].suite}"
        return str(InputError(cause, file=self.path, line=self._lines[key]))

    def _locate(self, name: str) -> Path:
        root = asset("conformance").parent if name.startswith(_PACKAGED) else self.path.parent
        return (root / name.removeprefix(_PACKAGED)).resolve()

    def _name(self, suite: Path) -> str:
        if name := packaged_name(suite):
            return _PACKAGED + name
        return Path(os.path.relpath(suite, self.path.parent.resolve())).as_posix()


def _gone(keys: Iterable[CaseKey], seen: Collection[CaseKey]) -> list[CaseKey]:
    """Those of `keys` that no suite holds."""
    unseen = [key for key in keys if key not in seen]
    existing = {
        CaseKey(suite, case.name)
        for suite in {key.suite for key in unseen}
        if suite.is_file()
        for case in load_suite(suite)
    }
    return [key for key in unseen if key not in existing]


def load_known(
    where: str | None, backends: Sequence[str], *, updating: bool = False
) -> dict[str, KnownFailures]:
    if where is None:
        if updating:
            raise InputError("--update-known needs --known, which names the file to write")
        return {}
    path = asset("conformance") / "known" if where == SHIPPED else Path(where)
    if path.is_dir() or (updating and where.endswith("/")):
        # A command's end tells it from others, and the whole may be too long for a file's name.
        stems = {name: re.sub(r"[^\w.-]+", "-", name)[-_MAX_FILE_STEM:] for name in backends}
        return {
            name: KnownFailures(path / f"{stem}.yaml", missing_ok=True)
            for name, stem in stems.items()
        }
    known = KnownFailures(path, missing_ok=updating)
    if known.backend and known.backend in backends:
        return {known.backend: known}
    if len(backends) > 1:
        hint = "with several backends, give a folder that holds a file for each"
        raise InputError("the file names none of the backends", file=path, hint=hint)
    # One backend is started by different commands on different machines.
    names = backends[0], known.backend or ""
    if updating and known.backend and not all(name.startswith("cmd:") for name in names):
        raise InputError(
            f"the file is for {known.backend}, and this run of {backends[0]} would overwrite it",
            file=path,
            hint="name that backend with --backend, or give another file",
        )
    return {backends[0]: known}
