"""Where `nemoir_runtime` is imported from: a release in the cache, or a checkout."""

import re
import shutil
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

from tracemark._support import cache
from tracemark._support.files import read_text
from tracemark.backends.nemoir_packages import PYTHON_RUNTIME
from tracemark.errors import InputError

PINNED_VERSION = "0.11.1"
_VERSION = re.compile(r"[0-9][0-9A-Za-z.!+_-]*")


class Runtime(NamedTuple):
    folder: Path
    version: str


def locate_runtime(source: str) -> Runtime:
    """`source` is a version or the path of a checkout, which is used where it lies."""
    if _VERSION.fullmatch(source):
        return _release(source)
    checkout = Path(source).absolute()
    for folder in (checkout / "src", checkout):
        if (folder / "nemoir_runtime" / "__init__.py").is_file():
            return Runtime(folder, _checkout_version(checkout))
    raise InputError(
        f"this is neither a version nor a checkout of {PYTHON_RUNTIME}",
        file=checkout,
        hint="a checkout holds nemoir_runtime/ or src/nemoir_runtime/",
    )


def _release(version: str) -> Runtime:
    def install(folder: Path) -> None:
        # The user's environment may have no pip.
        installer = folder / "installer"
        cache.run_step("preparing pip", [sys.executable, "-m", "venv", installer])
        pip = [installer / "bin/python", "-I", "-m", "pip", "install", "--target", folder / "lib"]
        # Its dependencies serve only its adapters for real providers.
        flags = ["--no-deps", "--only-binary=:all:", f"{PYTHON_RUNTIME}=={version}"]
        cache.run_step(f"installing {PYTHON_RUNTIME} {version}", [*map(str, pip), *flags])
        shutil.rmtree(installer)

    name = f"{PYTHON_RUNTIME}-{version}-{sys.implementation.cache_tag}"
    folder = cache.ensure(name, install) / "lib"
    installed = next(folder.glob("nemoir_runtime-*.dist-info"))
    return Runtime(folder, installed.stem.partition("-")[2])


def _checkout_version(checkout: Path) -> str:
    file = checkout / "pyproject.toml"
    try:
        project = tomllib.loads(read_text(file)).get("project", {}) if file.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", file=file) from None
    return f"{project.get('version', 'unversioned')} (checkout)"
