"""Reading users' files within a size limit, and writing files whole or not at all."""

import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tracemark.errors import InputError

MAX_FILE_BYTES = 16 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Raises `InputError` if the file is unreadable or has more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read the file: {cause}", file=path) from None
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20} MiB", file=path)
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """UTF-8 text with LF line ends and no byte-order mark."""
    data = read_bytes(path, limit)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            "the file is not UTF-8", file=path, line=line, hint="save it as UTF-8"
        ) from None


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that no reader ever sees a part of `content`.

    A file that exists keeps its permissions. Raises `InputError` if it cannot be written.
    """
    # A link stays a link.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            if target.exists():
                # Before the content, which a private file must not show for a moment.
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror}", file=path) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes that lock `path` waiting, for a read and a write that belong together.

    Raises `InputError` if its folder cannot be made or opened.
    """
    target = Path(os.path.realpath(path))
    with ExitStack() as held:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if sys.platform == "win32":
                from filelock import FileLock

                held.enter_context(FileLock(target.with_name(f".{target.name}.lock")))
            else:
                import fcntl

                # The folder, since the file is replaced and a lock file would be left behind.
                folder = os.open(target.parent, os.O_RDONLY)
                held.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        except OSError as error:
            raise InputError(f"cannot write the file: {error.strerror}", file=path) from None
        yield
