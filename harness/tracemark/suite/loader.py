"""Finding suite files and reading their cases."""

import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from tracemark._support.assets import asset
from tracemark._support.documents import Document, explain, load_document
from tracemark._support.values import JsonObject, show, type_name
from tracemark.errors import InputError, did_you_mean
from tracemark.suite.case import Case, Origin
from tracemark.suite.kinds import KINDS, case_class

SUITE_VERSION = 1
SUFFIXES = (".suite.yaml", ".suite.yml")
_FILE_KEYS = ("cases", "version", "definitions")
_NEVER_SEARCHED = {"node_modules", "site-packages", "__pycache__"}


def load_suite(path: str | os.PathLike[str]) -> list[Case]:
    """Every case of a suite file, with the file's defaults filled in."""
    return read_cases(load_document(Path(path)), suite_name(Path(path)))


def parse_case(raw: JsonObject, file: Path = Path("generated.suite.yaml")) -> Case:
    """A case from data that no file holds. Its workflow file is looked for beside `file`."""
    return read_cases(Document(file, {"cases": [raw]}), file.name)[0]


def find_suites(paths: Iterable[Path], suffixes: tuple[str, ...] = SUFFIXES) -> list[Path]:
    """The given files and the suite files below the given folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder", file=path)
        below = _suites_below(path, suffixes) if path.is_dir() else [path]
        if not below:
            raise InputError("no cases here", file=path, hint="a suite is named *.suite.yaml")
        for file in below:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _suites_below(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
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
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def read_cases(document: Document, suite: str) -> list[Case]:
    top = document.value
    if top is None:
        raise document.error("the suite is empty", hint="list its cases under `cases:`")
    if not isinstance(top, dict):
        raise document.error(f"a suite is a mapping with `cases`, got {type_name(top)}")
    if top.get("version", SUITE_VERSION) != SUITE_VERSION:
        cause = f"suite version {show(top['version'])} is unknown to this release"
        raise document.error(cause, "version", hint="upgrade Tracemark")
    if "cases" not in top:
        _refuse_mistyped_key(document, top, ["cases"])
    if not isinstance(top.get("cases"), list) or not top["cases"]:
        raise document.error("the suite has no cases", "cases", hint="list them under `cases:`")

    defaults = {key: value for key, value in top.items() if key not in _FILE_KEYS}
    cases: dict[str, Case] = {}
    for index, own in enumerate(top["cases"]):
        if not isinstance(own, dict):
            raise document.error(f"a case is a mapping, got {type_name(own)}", "cases", index)
        case = _read_case(Origin(document, suite, index, defaults | own))
        if first := cases.get(case.name):
            cause = f"the name {case.name!r} is used on line {first.origin.line()} too"
            raise case.origin.error(cause, "name")
        cases[case.name] = case
    return list(cases.values())


def _read_case(origin: Origin) -> Case:
    kind = next((key for key in KINDS if key in origin.raw), None)
    if kind is None:
        _refuse_mistyped_key(origin, origin.raw, KINDS)
        raise origin.error(f"the case has none of the keys {', '.join(KINDS)}")
    model = case_class(kind)
    try:
        case = model.model_validate(origin.raw)
    except ValidationError as error:
        cause, route, hint = explain(error, model)
        raise origin.error(cause, *route, hint=hint) from None
    case.settle(origin)
    return case


def _refuse_mistyped_key(
    place: Document | Origin, keys: Iterable[str], meant: Iterable[str]
) -> None:
    for key in keys:
        if (hint := did_you_mean(key, meant)).startswith("did you mean") and key != "cancel":
            raise place.error(f"unknown key {key!r}", key, hint=hint)
