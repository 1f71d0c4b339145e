"""Toolchains from conda-forge, installed once into the cache."""

import asyncio
import hashlib
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tracemark._support.cache import cache_root, ensure
from tracemark.errors import SetupError


def ensure_conda(name: str, specs: Sequence[str]) -> Path:
    """The prefix that holds the packages `specs`, such as `rust=1.96.0`. Programs lie in `bin/`."""
    digest = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:12]

    def install(prefix: Path) -> None:
        # The caller may be inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _install(prefix, specs)).result()

    return ensure(f"{name}-{digest}", install)


async def _install(prefix: Path, specs: Sequence[str]) -> None:
    import rattler

    print(f"tracemark: installing {', '.join(specs)} …", file=sys.stderr, flush=True)
    downloads = cache_root() / "conda-downloads"
    try:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise SetupError(f"cannot install {', '.join(specs)} from conda-forge: {error}") from None
