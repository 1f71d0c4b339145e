"""Settings of backends, from `[tool.tracemark]` in pyproject.toml and from options."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tracemark._support.documents import explain
from tracemark._support.files import read_text
from tracemark.errors import InputError


class Settings(BaseModel):
    """What a project or a run chooses for its backends."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, validate_by_name=True, allow_inf_nan=False
    )

    timeout: float | None = Field(default=None, gt=0, lt=1e6, description="Seconds for one case.")
    cell_vm: Path | None = Field(default=None, validation_alias="cell-vm")
    chromium: Path | None = None
    # A package of a published backend, replaced by a version or by the path of a checkout.
    packages: dict[str, str] = {}
    # The agent classes that suites may use, as MODULE:CLASS under the name that a case gives.
    agents: dict[str, Annotated[str, Field(pattern=r"^[\w.]+:[\w.]+$")]] = {}


def find_project(start: Path) -> Path | None:
    """The pyproject.toml in the folder `start`, or else the nearest above it."""
    files = (folder / "pyproject.toml" for folder in (start, *start.parents))
    return next((file for file in files if file.is_file()), None)


def load_settings(
    start: Path,
    *,
    timeout: float | None = None,
    cell_vm: Path | None = None,
    packages: Iterable[str] = (),
) -> Settings:
    """The settings of the project around `start`, under the given options."""
    file = find_project(start)
    stored = _anchored(_read(file), file.parent) if file else Settings()
    if timeout is not None and not 0 < timeout < 1e6:
        raise InputError(f"the timeout must be a positive number of seconds, got {timeout}")
    given = _anchored(Settings(cell_vm=cell_vm, packages=dict(map(_split, packages))), Path.cwd())
    return Settings(
        timeout=timeout or stored.timeout,
        cell_vm=given.cell_vm or stored.cell_vm,
        chromium=stored.chromium,
        packages=stored.packages | given.packages,
        agents=stored.agents,
    )


def _read(file: Path) -> Settings:
    try:
        return Settings.model_validate(
            tomllib.loads(read_text(file)).get("tool", {}).get("tracemark", {})
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", file=file) from None
    except ValidationError as error:
        cause, _, hint = explain(error, Settings)
        raise InputError(f"[tool.tracemark]: {cause}", file=file, hint=hint) from None


def _split(option: str) -> tuple[str, str]:
    name, _, source = option.partition("=")
    if not name or not source:
        raise InputError(f"{option!r} is neither NAME=VERSION nor NAME=PATH")
    return name, source.removeprefix("=")


def _anchored(settings: Settings, folder: Path) -> Settings:
    """`settings` with absolute paths. A version starts with a digit and has no slash."""
    paths = {
        key: folder / path for key in ("cell_vm", "chromium") if (path := getattr(settings, key))
    }
    packages = {
        name: source
        if source[:1].isdigit() and "/" not in source
        else str((folder / source).resolve())
        for name, source in settings.packages.items()
    }
    return settings.model_copy(update=paths | {"packages": packages})
