"""Masking the credentials in generated cases, as far as the cases stay valid."""

from collections.abc import Iterable
from pathlib import Path

from tracemark._support.masking import mask
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.kinds.loading import parse_case
from tracemark.runner import run_case


def mask_cases(cases: Iterable[JsonObject], suite: Path) -> list[JsonObject]:
    """The raw `cases` of the file `suite`, masked.

    A case whose run depends on a credential, as where a policy tests a URL's password, stays as
    it is: masked, it would expect what no longer happens.
    """
    return [_masked(case, suite) for case in cases]


def _masked(case: JsonObject, suite: Path) -> JsonObject:
    masked = mask(case)
    if masked == case or (_passes(case, suite) and not _passes(masked, suite)):
        return case
    return masked


def _passes(case: JsonObject, suite: Path) -> bool:
    try:
        return run_case(parse_case(case, suite)).verdict == "pass"
    except InputError:
        return False
