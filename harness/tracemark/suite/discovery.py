"""Finding suite files, and naming them."""

import os
from collections.abc import Iterable
from pathlib import Path

from tracemark._support.assets import asset
from tracemark.errors import InputError

SUFFIXES = (".suite.yaml", ".suite.yml")
PACKAGED = "tracemark:"
_NEVER_SEARCHED = {"node_modules", "site-packages", "__pycache__"}


def find_suites(paths: Iterable[Path], suffixes: tuple[str, ...] = SUFFIXES) -> list[Path]:
    """The given files and the suite files below the given folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder", file=path)
        below = suites_below(path, suffixes) if path.is_dir() else [path]
        if not below:
            raise InputError("no cases here", file=path, hint="a suite is named *.suite.yaml")
        for file in below:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def suites_below(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> list[Path]:
    """The suite files below `folder`, outside hidden folders and installed packages."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder: {error.strerror}", file=error.filename)

    files: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NEVER_SEARCHED)
        # Editors and macOS leave hidden files with a suite's ending beside it.
        names[:] = [name for name in names if name[0] != "."]
        files += [Path(parent, name) for name in names if name.endswith(suffixes)]
    return sorted(files)


def locate(name: str, folder: Path) -> Path:
    """The path `name` from `folder` or, after `tracemark:`, among the files that we ship."""
    root = asset("conformance").parent if name.startswith(PACKAGED) else folder
    return root / name.removeprefix(PACKAGED)


def packaged_name(file: Path) -> str | None:
    """The name of a suite that ships with Tracemark, the same in a wheel and in a checkout."""
    file, root = file.resolve(), asset("conformance").resolve().parent
    if file.parent in (root / "conformance", root / "browser-lab" / "conformance"):
        return file.relative_to(root).as_posix()
    return None


def suite_name(file: Path) -> str:
    """How ids name a suite: from the root of its repository, its project or the working folder."""
    if name := packaged_name(file):
        return name
    file = file.resolve()
    marks = (".git", "pyproject.toml")
    projects = (p for mark in marks for p in file.parents if (p / mark).exists())
    root = next(projects, Path.cwd())
    return Path(os.path.relpath(file, root)).as_posix()
