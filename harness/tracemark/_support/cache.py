"""The per-user cache of installed backends, toolchains and built models."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from tracemark.errors import SetupError


def cache_root() -> Path:
    """`TRACEMARK_CACHE`, or else the platform's cache folder. It may not exist yet."""
    return Path(os.environ.get("TRACEMARK_CACHE") or user_cache_path("tracemark")).absolute()


def digest(parts: Iterable[bytes]) -> str:
    """A short name for this content, as a part of a folder's name."""
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def ensure(name: str, build: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `build` fills once, also under parallel runs.

    `name` must change whenever the content would. The folder is built in place, since
    environments cannot be moved, and counts only once its marker stands.
    """
    folder = cache_root() / name
    marker = folder / ".complete"
    if marker.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not marker.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                marker.touch()
    except OSError as error:
        raise SetupError(
            f"cannot prepare {folder}: {error}", hint="TRACEMARK_CACHE names the cache's folder"
        ) from None
    return folder


def run_step(
    title: str,
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Run one step of an installation, saying so on stderr, and return its stdout."""
    print(f"tracemark: {title} …", file=sys.stderr, flush=True)
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise SetupError(f"{title} failed: cannot start {command[0]}: {error.strerror}") from None
    if done.returncode:
        raise SetupError(f"{title} failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout
