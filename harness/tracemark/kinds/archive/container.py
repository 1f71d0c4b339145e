"""Writing an archive's ZIP file, sound or with one flaw."""

import stat
from pathlib import Path
from typing import Literal, TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from tracemark._support.nemotrace import (
    GRAPH,
    MAX_BYTES,
    MAX_FILE_BYTES,
    SUMMARY,
    VAULT,
    Entries,
)

Flaw: TypeAlias = Literal[
    "comment",
    "unsorted",
    "duplicate",
    "stored",
    "deflated",
    "extra-fields",
    "encrypted",
    "symlink",
    "large-file",
    "large-entry",
    "large-total",
    "high-ratio",
    "no-zip",
    "bad-directory",
    "bad-stream",
]
_MAX_ENTRY_BYTES = 192 * 2**20
_MAX_RATIO = 200
# An extended timestamp, as Info-ZIP adds to every entry.
_EXTRA_FIELD = b"UT\x05\x00\x01\x00\x00\x00\x00"


def write_container(file: Path, entries: Entries, flaw: Flaw | None = None) -> None:
    """Write an archive: sorted, with no comment, and deflated but for the vault, unless `flaw`."""
    with file.open("wb") as stream:
        # A hole, which takes no room on disk.
        stream.seek(MAX_FILE_BYTES if flaw == "large-file" else 0)
        with ZipFile(stream, "w") as archive:
            archive.comment = b"a comment" * (flaw == "comment")
            for name in sorted(entries, reverse=flaw == "unsorted"):
                header = ZipInfo(name)
                header.extra = _EXTRA_FIELD * (flaw == "extra-fields")
                is_stored = flaw == "stored" or (name == VAULT and flaw != "deflated")
                archive.writestr(header, entries[name], ZIP_STORED if is_stored else ZIP_DEFLATED)
            _misdescribe(archive, flaw)
    if flaw in ("no-zip", "bad-directory", "bad-stream"):
        file.write_bytes(_damaged(file.read_bytes(), flaw))


def _misdescribe(archive: ZipFile, flaw: Flaw | None) -> None:
    """Change the central directory, which is yet to be written. A size is only declared."""

    def declare(name: str, size: int) -> None:
        header = archive.getinfo(name)
        header.file_size, header.compress_size = size, size // _MAX_RATIO + 1

    if flaw == "duplicate":
        archive.filelist.append(archive.filelist[-1])
    elif flaw == "encrypted":
        archive.getinfo(GRAPH).flag_bits |= 1
    elif flaw == "symlink":
        archive.getinfo(GRAPH).external_attr = (stat.S_IFLNK | 0o777) << 16
    elif flaw == "large-entry":
        declare(GRAPH, _MAX_ENTRY_BYTES + 1)
    elif flaw == "large-total":
        declare(SUMMARY, MAX_BYTES // 2)
        others = sum(header.file_size for header in archive.infolist() if header.filename != GRAPH)
        declare(GRAPH, MAX_BYTES + 1 - others)
    elif flaw == "high-ratio":
        graph = archive.getinfo(GRAPH)
        graph.file_size = graph.compress_size * _MAX_RATIO + 1


def _damaged(data: bytes, flaw: Flaw | None) -> bytes:
    if flaw == "bad-directory":
        return data.replace(b"PK\x01\x02", b"PK\x01\x09", 1)
    if flaw == "bad-stream":
        # The data follow the name. Its first block becomes one of the reserved type.
        start = data.index(GRAPH.encode()) + len(GRAPH)
        return data[:start] + b"\x07" + data[start + 1 :]
    return data[:100]
