"""Where a case's snapshots lie, and their format.

Each case, backend and mode has a file of its own, so that an update touches only what it ran.
"""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import yaml
from pydantic import Field

from tracemark._support.documents import Dumper, parse_document
from tracemark._support.files import read_bytes, write_atomic
from tracemark._support.masking import mask
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.suite.model import SuiteModel

# The pytest plugin has syrupy leave files with this ending alone.
SUFFIX = ".tracemark"
MAX_SNAPSHOT_BYTES = 256 * 2**20
_MAX_NAME = 60
_HEADING = "# A Tracemark snapshot. --snapshot-update rewrites it.\n"

# Which snapshots a run writes: none, the missing ones, or also those that differ.
SnapshotUpdate: TypeAlias = Literal["none", "new", "all"]


class Snapshot(SuiteModel):
    """A run as a snapshot holds it."""

    version: Literal[1] = 1
    case: str
    ending: JsonObject
    trace: list[JsonObject] = Field([])
    calls: list[JsonObject] = Field([], description="What reached the tools, if no trace tells.")
    requests: list[JsonObject] = Field([], description="What the model was shown.")


@dataclass
class SnapshotFile:
    """The snapshot of one run, and what that run may do to it."""

    path: Path
    case: str
    update: SnapshotUpdate = "none"
    # False if a runtime may make calls side by side, so that their order means nothing.
    calls_are_ordered: bool = True
    written: bool = False

    def read(self) -> Snapshot | None:
        """None if there is no such file. Raises `InputError` if it is ill-formed."""
        if not self.path.exists():
            return None
        return self._parse(read_bytes(self.path, MAX_SNAPSHOT_BYTES))

    def write(self, snapshot: Snapshot) -> None:
        """Raises `InputError` if it cannot be written, or would be past the limits of reading."""
        parts = {key: value for key, value in snapshot if value != []}
        for key in parts.keys() & {"trace", "calls"}:
            parts[key] = list(map(_OneLine, parts[key]))
        text = _HEADING + yaml.dump(
            parts, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30
        )
        if len(data := text.encode()) > MAX_SNAPSHOT_BYTES:
            limit = MAX_SNAPSHOT_BYTES // 2**20
            raise InputError(f"the snapshot passes the limit of {limit} MiB", file=self.path)
        self._parse(data)
        write_atomic(self.path, data)
        self.written = True

    def _parse(self, data: bytes) -> Snapshot:
        document = parse_document(data, self.path)
        return document.validate(Snapshot, document.value)


class _OneLine(JsonObject):
    """A mapping that is written on one line, so that a trace reads as a list of events."""


class _Dumper(Dumper):
    def represent_one_line(self, data: _OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)


_Dumper.add_representer(_OneLine, _Dumper.represent_one_line)


def snapshot_folder(suite: Path) -> Path:
    """The folder with the snapshots of a suite's cases."""
    return suite.parent / "__snapshots__" / suite.name


def snapshot_path(suite: Path, case: str, backend: str = "reference", mode: str = "") -> Path:
    """Runtimes word their prompts and messages differently, so each has its own snapshots."""
    parts = [case, *([backend] if backend != "reference" else []), *([mode] if mode else [])]
    return snapshot_folder(suite) / (".".join(map(_file_name, parts)) + SUFFIX)


def remove_unused(suite: Path, cases: Collection[str]) -> list[Path]:
    """Delete the suite's snapshots that are of none of `cases`, and return their paths."""
    used = set(map(_file_name, cases))
    files = sorted(snapshot_folder(suite).glob(f"*{SUFFIX}"))
    unused = [file for file in files if file.name.partition(".")[0] not in used]
    for file in unused:
        file.unlink(missing_ok=True)
    return unused


def _file_name(name: str) -> str:
    """A name that every file system takes, and that no other `name` gets, whatever their case."""
    if re.fullmatch(rf"[a-z0-9 -]{{1,{_MAX_NAME}}}", name):
        return name.replace(" ", "_")
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]
    return re.sub(r"[^a-z0-9-]+", "_", mask(name).lower())[:_MAX_NAME] + f"+{digest}"
