"""Writing the cases made from real runs. No credential that we can recognize reaches the file."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeVar, cast

from tracemark._support.masking import MASK, Masker
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.explore.entries import ListedAnswers, unfolded
from tracemark.explore.raw_cases import keys_of, without_results
from tracemark.explore.recording import Recorder
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case
from tracemark.suite.writer import check_replaceable, workflow_reference, write_suite

_T = TypeVar("_T")
_OF_ONE_RUN = ("model", "cancel", "expect")


def check_writable(path: Path) -> None:
    """Raise `InputError` now, before a run, if its cases could not be written to `path` later."""
    check_replaceable(path)
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write the file: {folder} is no writable folder", file=path)


def save_cases(
    path: Path, cases: Sequence[JsonObject], comment: str, secrets: Collection[str] = ()
) -> list[str]:
    """Write raw cases as a suite, with credentials and `secrets` masked. Returns warnings.

    A workflow file is given by its absolute path, and is written as the way to it from `path`.
    Where a run depended on a credential, as when a policy tests a URL's password, the case
    expects what the reference does with the masked values.
    """
    written, warnings = [], []
    for original, case in zip(cases, masked(list(cases), secrets), strict=True):
        fault = replay_fault(case)
        if fault and case != original and "workflow" in case:
            case = _recorded_anew(case, secrets, original)
            fault = replay_fault(case)
            warnings.append(
                f"the run {case['name']!r} depends on a credential, "
                f"so its case expects what happens with {MASK} in its place"
            )
        if fault:
            warnings.append(f"the case {case['name']!r} needs an edit: {fault}")
        if isinstance(workflow := original.get("workflow"), dict) and "file" in workflow:
            case = case | {"workflow": workflow_reference(Path(workflow["file"]), path)}
        written.append(case)
    write_suite(path, written, comment)
    return warnings


def masked(value: _T, secrets: Collection[str] = ()) -> _T:
    """Text or JSON without the credentials that we recognize, and without `secrets`."""
    # The longest first, in case one holds another.
    rest = _without(sorted(secrets, key=len, reverse=True), value)
    masker = Masker()
    # A stream may split one.
    masker.remember(secrets)
    return masker(cast(_T, rest))


def replay_fault(case: JsonObject) -> str:
    """Why the reference does not pass a raw case, if it does not."""
    try:
        result = run_case(parse_case(case))
    except InputError as error:
        return error.cause
    return "; ".join(result.fails) or result.reason


def _without(secrets: Sequence[str], value: object) -> object:
    if not secrets:
        return value
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
    elif isinstance(value, dict):
        return {_without(secrets, key): _without(secrets, part) for key, part in value.items()}
    elif isinstance(value, list | tuple):
        return [_without(secrets, part) for part in value]
    return value


def _recorded_anew(case: JsonObject, secrets: Collection[str], original: JsonObject) -> JsonObject:
    keys, answers = keys_of(case), ListedAnswers()
    results = {name: tool.get("results", []) for name, tool in keys.get("tools", {}).items()}
    for queues, lists in (
        (answers.replies, keys.get("model", {})),
        (answers.results, results),
        (answers.verdicts, keys.get("validators", {})),
    ):
        queues.update({name: unfolded(entries) for name, entries in lists.items()})
    base = {key: value for key, value in case.items() if key not in _OF_ONE_RUN}
    base["tools"] = without_results(case)
    if "validators" in keys:
        base["validators"] = {stage: [] for stage in keys["validators"]}
    try:
        anew = Recorder(base).run(answers).case(keys["name"])
    except (InputError, ValueError):
        return case
    clean, _ = masked([anew, original], secrets)
    if clean != anew:
        # The workflow's own file holds the credential, so only the values can be left out.
        expect = keys_of(clean)["expect"]
        expect["calls"] = [{"tool": call["tool"]} for call in expect["calls"]]
        if expect.get("output") != keys_of(anew)["expect"].get("output"):
            del expect["output"]
    return clean
