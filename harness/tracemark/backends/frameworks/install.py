"""Installing a Python framework: as it is pinned, or with the user's versions and checkouts."""

import re
import tomllib
from collections.abc import Mapping
from importlib.metadata import distributions
from pathlib import Path

from tracemark._support import pip
from tracemark._support.files import read_text
from tracemark.backends.frameworks.catalog import (
    FRAMEWORK_PACKAGES,
    PYTHON_FRAMEWORKS,
    package_name,
)
from tracemark.errors import InputError

_LOCKS = Path(__file__).with_name("locks")
# Modules are compiled when they are first imported, and most never are.
_ON_IMPORT = "--no-compile"


def install_framework(name: str, replaced: Mapping[str, str]) -> Path:
    """The folder of the framework `name`. `replaced` maps packages to a version or a checkout.

    Raises `InputError` if a checkout is not of its package, and `SetupError` if pip fails.
    """
    if not replaced:
        lines = read_text(_LOCKS / f"{name}.txt").splitlines()
        pins = [line for line in lines if not line.startswith("#")]
        return pip.Packages(name, [_ON_IMPORT, "--no-deps", *pins]).install()
    # Another version needs other dependencies, so pip chooses all the rest anew.
    arguments, projects = [_ON_IMPORT], []
    for requirement in PYTHON_FRAMEWORKS[name]:
        package = package_name(requirement)
        source = replaced.get(package)
        if source is None or pip.is_version(source):
            arguments.append(f"{requirement}=={source}" if source else requirement)
        else:
            projects.append(_project_text(Path(source), package))
            arguments += ["--editable", source + requirement.removeprefix(package)]
    return pip.Packages(name, arguments, stamp="".join(projects)).install()


def describe_versions(name: str, folder: Path, replaced: Mapping[str, str]) -> str:
    """Such as `langchain 1.7.1`, and then each other package that is `replaced`."""
    versions = {_normal(found.name): found.version for found in distributions(path=[str(folder)])}
    return ", ".join(
        f"{package} {versions[package]}"
        + ("" if pip.is_version(replaced.get(package, "0")) else " (checkout)")
        for package in dict.fromkeys([FRAMEWORK_PACKAGES[name][0], *replaced])
    )


def _project_text(checkout: Path, package: str) -> str:
    """The checkout's pyproject.toml. Beside another project, pip would test the release."""
    file = checkout / "pyproject.toml"
    hint = "give the folder that holds the package's own pyproject.toml"
    if not file.is_file():
        cause = f"this is neither a version nor a checkout of {package}"
        raise InputError(cause, file=checkout, hint=hint)
    text = read_text(file)
    try:
        found = str(tomllib.loads(text).get("project", {}).get("name", "no package"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", file=file) from None
    if _normal(found) != package:
        raise InputError(f"this is a checkout of {found}, not of {package}", file=file, hint=hint)
    return text


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
