"""Taking this machine's absolute paths out of results, which are shared and compared."""

import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar, cast

import tracemark
from tracemark._support.assets import asset
from tracemark._support.cache import cache_root
from tracemark._support.values import JsonObject
from tracemark.report.results import Results

Value = TypeVar("Value")
# The case as its author wrote it, and the keys by which it is found.
_AS_WRITTEN = {"name", "source", "covers", "id", "backend"}


def without_machine_paths(results: Results, places: Iterable[Path] = ()) -> JsonObject:
    """`results` as JSON. Paths become relative, or start with a name such as `<cache>`.

    `places` are the files and folders that the user named, apart from the suites.
    """
    names = _folder_names(results, places)
    hide = _Hider(names)
    cases = []
    for record in results.cases:
        case = record.model_dump() | {"file": record.suite}
        # A path that the case itself spells is data, and not this machine's.
        own = {folder for folder in names if folder in record.source}
        hide_here = _Hider({k: v for k, v in names.items() if k not in own}) if own else hide
        case = {k: v if k in _AS_WRITTEN else hide_here(v) for k, v in case.items()}
        cases.append(case | {"id": hide(record.id), "backend": hide(record.backend)})
    return hide(results.model_dump(exclude={"cases"})) | {"cases": cases}


def _folder_names(results: Results, places: Iterable[Path]) -> dict[str, str]:
    """What stands for each folder. Of two names for one folder, the later is used."""
    suites = filter(Path.is_absolute, map(Path, {case.file for case in results.cases}))
    packaged = asset("conformance").parent
    named = [*places, *(file.parent for file in suites if not file.is_relative_to(packaged))]
    folders: list[tuple[str | Path, str]] = [
        (tempfile.gettempdir(), "<tmp>"),
        (os.path.expanduser("~"), "~"),  # noqa: PTH111 (`Path.home` raises where there is none)
        (cache_root(), "<cache>"),
        (sysconfig.get_path("stdlib"), "<python>"),
        (sysconfig.get_path("purelib"), "<site-packages>"),
        *([(sys.prefix, "<venv>")] if sys.prefix != sys.base_prefix else []),
        (Path(tracemark.__file__).parent, "tracemark"),
        (packaged, "."),
        *((place, os.path.relpath(place)) for place in named),
        (Path.cwd(), "."),
    ]
    spellings = (
        (spelled, name)
        for folder, name in folders
        for spelled in (os.path.abspath(folder), os.path.realpath(folder))  # noqa: PTH100
    )
    return {spelled: name for spelled, name in spellings if spelled != Path(spelled).anchor}


class _Hider:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        folders = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![\w.~-])(?:file://)?({folders})(?![\w-]|\.\w)([/\\]?)")

    def __call__(self, value: Value) -> Value:
        if isinstance(value, str) and os.sep in value:
            return cast(Value, self._pattern.sub(self._replace, value))
        if isinstance(value, list):
            return cast(Value, list(map(self, value)))
        if isinstance(value, dict):
            return cast(Value, {key: self(item) for key, item in value.items()})
        return value

    def _replace(self, found: re.Match[str]) -> str:
        name = self._names[found[1]]
        return "" if name == "." and found[2] else name + found[2]
