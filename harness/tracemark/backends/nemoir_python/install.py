"""Where `nemoir_runtime` is imported from: a release in the cache, or a checkout."""

import re
import shutil
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tracemark._support import cache
from tracemark._support.files import read_text
from tracemark.backends.nemoir_packages import PYTHON_RUNTIME
from tracemark.errors import InputError

PINNED_VERSION = "0.11.1"
_DEPENDENCIES = ("litellm==1.115.1", "openai==3.77.0", "cryptography==51.0.1")
_DEPENDENCIES_NAME = "-".join([*_DEPENDENCIES, str(sys.implementation.cache_tag)]).replace(
    "==", "-"
)
_VERSION = re.compile(r"[0-9][0-9A-Za-z.!+_-]*")


class Runtime(NamedTuple):
    """The folder that holds `nemoir_runtime`, and its version."""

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


def dependencies_folder() -> Path:
    """Where `install_dependencies` puts them."""
    return cache.cache_root() / _DEPENDENCIES_NAME / "lib"


def install_dependencies() -> None:
    """Install what the runtime imports on first use: its model clients and its vault's cipher."""
    cache.ensure(_DEPENDENCIES_NAME, lambda folder: _install(folder, _DEPENDENCIES))


def _release(version: str) -> Runtime:
    name = f"{PYTHON_RUNTIME}-{version}-{sys.implementation.cache_tag}"
    requirement = [f"{PYTHON_RUNTIME}=={version}"]
    folder = cache.ensure(name, lambda folder: _install(folder, requirement, "--no-deps")) / "lib"
    installed = next(folder.glob("nemoir_runtime-*.dist-info"))
    return Runtime(folder, installed.stem.partition("-")[2])


def _install(folder: Path, requirements: Sequence[str], *flags: str) -> None:
    # The user's environment may have no pip.
    installer = folder / "installer"
    cache.run_step("preparing pip", [sys.executable, "-m", "venv", installer])
    pip = [installer / "bin/python", "-I", "-m", "pip", "install", "--target", folder / "lib"]
    command = [*map(str, pip), "--only-binary=:all:", *flags, *requirements]
    cache.run_step(f"installing {', '.join(requirements).replace('==', ' ')}", command)
    shutil.rmtree(installer)


def _checkout_version(checkout: Path) -> str:
    file = checkout / "pyproject.toml"
    try:
        project = tomllib.loads(read_text(file)).get("project", {}) if file.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", file=file) from None
    return f"{project.get('version', 'unversioned')} (checkout)"
