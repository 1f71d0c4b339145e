"""Where `nemoir_runtime` is imported from: a release in the cache, or a checkout."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from tracemark._support import pip
from tracemark._support.files import read_text
from tracemark.backends.nemoir_packages import PYTHON_RUNTIME
from tracemark.errors import InputError

PINNED_VERSION = "0.11.1"
#: What the runtime imports on first use: its model clients and its vault's cipher.
DEPENDENCIES = pip.Packages(
    "litellm", ("litellm==1.115.1", "openai==3.77.0", "cryptography==51.0.1")
)


class Runtime(NamedTuple):
    """The folder that holds `nemoir_runtime`, and its version."""

    folder: Path
    version: str


def locate_runtime(source: str) -> Runtime:
    """`source` is a version or the path of a checkout, which is used where it lies."""
    if pip.is_version(source):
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
    folder = pip.Packages(PYTHON_RUNTIME, ["--no-deps", f"{PYTHON_RUNTIME}=={version}"]).install()
    installed = next(folder.glob("nemoir_runtime-*.dist-info"))
    return Runtime(folder, installed.stem.partition("-")[2])


def _checkout_version(checkout: Path) -> str:
    file = checkout / "pyproject.toml"
    try:
        project = tomllib.loads(read_text(file)).get("project", {}) if file.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", file=file) from None
    return f"{project.get('version', 'unversioned')} (checkout)"
