"""The files of a case: written into its temporary folder before the run, and read after it."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from tracemark.suite.model import SuiteModel


def _stays_inside(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name:
        raise ValueError(f"{name!r} is no path below the case's folder")
    return name


FileName: TypeAlias = Annotated[str, AfterValidator(_stays_inside)]


class Link(SuiteModel):
    """A symbolic link."""

    link: FileName = Field(description="Its target, from the case's folder.")


def write_files(folder: Path, files: Mapping[str, str | Link]) -> None:
    """Make `files` below `folder`. Raises `OSError` if one is in another's way."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(folder / content.link)
        else:
            path.write_bytes(content.encode(errors="surrogatepass"))


def read_files(folder: Path) -> dict[str, str]:
    """The text of each regular file below `folder`. Links are not followed."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="backslashreplace")
        for path in sorted(paths)
        if not path.is_symlink()
    }
