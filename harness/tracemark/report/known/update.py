"""Bringing a known-failure file up to date with a run."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Self

from tracemark._support.files import locked, write_atomic
from tracemark._support.masking import mask
from tracemark.errors import InputError, did_you_mean
from tracemark.report.known.file import (
    NO_REASON,
    SHIPPED,
    CaseKey,
    KnownFailure,
    KnownFailures,
    missing_cases,
    shipped_file,
)
from tracemark.report.known.writer import Contents, known_text


class Observed(NamedTuple):
    """What one run saw of a backend."""

    backend: str
    version: str
    features: Collection[str]
    # How each case of the run failed, if it did.
    fails: Mapping[CaseKey, list[str]]
    declined: Collection[CaseKey]
    # What the file said as the run began. The file that it extends may have lost entries since.
    known_before: Mapping[CaseKey, KnownFailure] = MappingProxyType({})


class Cause(NamedTuple):
    """The cause to give to the failures of a run that have none."""

    name: str
    # Empty for a cause that the file already has.
    text: str = ""

    @classmethod
    def parse(cls, option: str, files: Collection[KnownFailures]) -> Self:
        """Read `NAME` or `NAME: TEXT`. Raises `InputError` unless it suits each of `files`."""
        if not (parts := re.fullmatch(r"([\w.-]+)\s*(?:[:=]\s*(\S.*))?", option.strip(), re.S)):
            raise InputError(f"a cause is NAME or 'NAME: TEXT'; got {option!r}")
        name, text = parts[1], parts[2] or ""
        for known in files:
            if not text and name not in known.causes:
                hint = did_you_mean(name, known.causes) or f"add it with --cause '{name}: TEXT'"
                raise InputError(f"unknown cause {name!r}", file=known.path, hint=hint)
            if text and known.causes.get(name, text) != text:
                hint = "leave the text out, or choose another name"
                raise InputError(
                    f"the cause {name!r} says something else", file=known.path, hint=hint
                )
        return cls(name, text)


def update_known(path: Path, run: Observed, cause: Cause | None = None) -> KnownFailures:
    """Rewrite the file at `path` from `run`, and return what it then says.

    A new file extends the backend's shipped one. Raises `InputError` if it cannot be written.
    """
    extends = SHIPPED if shipped_file(run.backend).is_file() else ""
    # A person or another shard may have changed the file while this run went on.
    with locked(path):
        known = KnownFailures(path, missing_ok=True, extends=extends, backend=run.backend)
        write_atomic(path, known_text(known, _contents(known, run, cause)))
        return KnownFailures(path)


def _contents(known: KnownFailures, run: Observed, cause: Cause | None) -> Contents:
    stale = known.stale(run.fails)
    entries = {key: entry for key, entry in known.entries.items() if key not in stale}
    inherited = known.base.entries if known.base else {}
    causes = dict(known.stored.causes)
    for key, fails in run.fails.items():
        entry = entries.pop(key, None)
        if not fails:
            continue
        if not entry or set(entry.fails) != set(fails):
            before = entry or inherited.get(key) or run.known_before.get(key) or KnownFailure(fails)
            entry = replace(before, fails=fails, seen=run.version)
        if entry.reason == NO_REASON and key in inherited:
            entry = replace(entry, reason=inherited[key].reason, cause=inherited[key].cause)
        if entry.reason == NO_REASON and cause:
            if cause.name not in known.causes:
                causes[cause.name] = cause.text
            entry = replace(entry, cause=cause.name, reason=(known.causes | causes)[cause.name])
        entries[key] = entry
    unrun = known.declined.difference(run.fails)
    declined = unrun.difference(missing_cases(unrun, ())).union(run.declined)
    return Contents(mask(run.backend), causes, entries, set(run.features), declined)
