"""Reading the cases of a suite file."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import ValidationError

from tracemark._support.documents import Document, explain, load_document
from tracemark._support.values import JsonObject, show, type_name
from tracemark.errors import InputError, did_you_mean
from tracemark.kinds import KIND_BY_KEY, load_kind
from tracemark.suite.case import Case
from tracemark.suite.discovery import suite_name
from tracemark.suite.origin import Origin

SUITE_VERSION = 1
_FILE_KEYS = ("cases", "version", "definitions")


def load_suite(path: str | os.PathLike[str]) -> list[Case]:
    """Every case of the suite file at `path`, with the file's defaults filled in.

    Raises `InputError`, with the file and line, if it is no valid suite.
    """
    return read_cases(load_document(Path(path)), suite_name(Path(path)))


def load_case(path: str | os.PathLike[str], name: str) -> Case:
    """The case `name` of a suite file, or for "" its only one. Raises `InputError` otherwise."""
    cases = {case.name: case for case in load_suite(path)}
    name = name or (next(iter(cases)) if len(cases) == 1 else "")
    if name not in cases:
        cause = f"no case is named {name!r}" if name else "name one case, as FILE::NAME"
        raise InputError(cause, file=path, hint=did_you_mean(name, cases))
    return cases[name]


def parse_case(raw: JsonObject, file: Path = Path("generated.suite.yaml")) -> Case:
    """A case from `raw`, which has the keys of a case in a suite. Raises `InputError` if invalid.

    Errors name `file`, and a workflow file is looked for beside it.
    """
    return read_cases(Document(file, {"cases": [raw]}), file.name)[0]


def read_cases(document: Document, suite: str) -> list[Case]:
    """The cases of a parsed file. `suite` is the file's name in their ids."""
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
    if not isinstance(written := top.get("cases"), list) or not written:
        raise document.error("the suite has no cases", "cases", hint="list them under `cases:`")

    defaults = {key: value for key, value in top.items() if key not in _FILE_KEYS}
    cases: dict[str, Case] = {}
    for index, own in enumerate(written):
        if not isinstance(own, dict):
            raise document.error(f"a case is a mapping, got {type_name(own)}", "cases", index)
        case = _read_case(Origin(document, suite, index, own, _with_defaults(own, defaults)))
        if first := cases.get(case.name):
            cause = f"the name {case.name!r} is used on line {first.origin.line()} too"
            raise case.origin.error(cause, "name")
        cases[case.name] = case
    _refuse_impossible_absences(list(cases.values()))
    return list(cases.values())


def _with_defaults(own: JsonObject, defaults: JsonObject) -> JsonObject:
    """A case's key replaces the file's whole, except that the file's `absent` stays in force."""
    raw = defaults | own
    match defaults.get("expect"), own.get("expect"):
        case {"absent": absent}, dict(expect) if expect and not expect.get("compiles"):
            raw["expect"] = {"absent": absent} | expect
    return raw


def _read_case(origin: Origin) -> Case:
    key = next((key for key in KIND_BY_KEY if key in origin.raw), None)
    if key is None:
        _refuse_mistyped_key(origin, origin.raw, KIND_BY_KEY)
        raise origin.error(f"the case has none of the keys {', '.join(KIND_BY_KEY)}")
    kind = load_kind(KIND_BY_KEY[key])
    try:
        case = kind.case.model_validate(origin.raw)
    except ValidationError as error:
        cause, route, hint = explain(error, kind.case)
        raise origin.error(cause, *route, hint=hint) from None
    case.attach(kind, origin)
    return case


def _refuse_impossible_absences(cases: Sequence[Case]) -> None:
    """A case's own pattern must be possible in it, and the file's in some case that inherits it."""
    heirs = sum(case.origin.inherits_absent for case in cases)
    impossible_in = Counter[int]()
    for case in cases:
        for index, error in case.impossible_absences():
            if not case.origin.inherits_absent:
                raise error
            impossible_in[index] += 1
            if impossible_in[index] == heirs:
                raise error


def _refuse_mistyped_key(
    place: Document | Origin, keys: Iterable[str], meant: Iterable[str]
) -> None:
    for key in keys:
        if (hint := did_you_mean(key, meant)).startswith("did you mean") and key != "cancel":
            raise place.error(f"unknown key {key!r}", key, hint=hint)
