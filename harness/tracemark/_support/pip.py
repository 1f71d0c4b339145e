"""Python packages, installed into the cache and apart from the user's environment."""

import re
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tracemark._support import cache

_VERSION = re.compile(r"[0-9][0-9A-Za-z.!+_-]*")


def is_version(source: str) -> bool:
    """Whether a `--package` source names a version, and not a checkout."""
    return bool(_VERSION.fullmatch(source))


@dataclass(frozen=True)
class Packages:
    """What `pip install ARGUMENTS` gives on this Python. Another `stamp` installs them anew."""

    name: str
    arguments: Sequence[str]
    stamp: str = ""

    @property
    def folder(self) -> Path:
        """Where they are imported from, once they are installed."""
        parts = sys.implementation.cache_tag, sysconfig.get_platform(), self.stamp, *self.arguments
        return cache.cache_root() / f"{self.name}-{cache.digest(map(str.encode, parts))}" / "lib"

    def install(self) -> Path:
        """`folder`, filled unless it already is. Raises `SetupError` if pip fails."""

        def build(_: Path) -> None:
            flags = ["--target", str(self.folder), "--only-binary=:all:"]
            cache.run_step(f"installing {self.name}", [*_pip(), "install", *flags, *self.arguments])

        cache.ensure(self.folder.parent.name, build)
        return self.folder


def _pip() -> list[str]:
    """The user's environment may have no pip."""

    def build(folder: Path) -> None:
        cache.run_step("preparing pip", [sys.executable, "-m", "venv", folder])

    key = cache.digest([sys.base_prefix.encode(), sys.version.encode()])
    return [str(cache.ensure(f"pip-{key}", build) / "bin" / "python"), "-I", "-m", "pip"]
