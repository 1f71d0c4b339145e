"""The options that an application passes, checked before any run."""

from collections.abc import Mapping
from dataclasses import fields, replace
from os import PathLike, fspath
from typing import Any, get_args

from tracemark.errors import InputError, did_you_mean
from tracemark.protocol.exchange import ActionProtocol, Generation
from tracemark.reference.options import GENERATION_KEYS, RunOptions

_KNOWN = GENERATION_KEYS | {field.name for field in fields(RunOptions)}


def with_changes(options: RunOptions, given: Mapping[str, Any]) -> RunOptions:
    """`options` with those in `given`. Raises `InputError` for an unknown or mistyped one."""
    changes = dict(given)
    for unknown in changes.keys() - _KNOWN:
        raise InputError(f"unknown option {unknown!r}", hint=did_you_mean(unknown, _KNOWN))
    if isinstance(changes.get("base_dir"), PathLike):
        changes["base_dir"] = fspath(changes["base_dir"])
    generation = changes.pop("generation", options.generation)
    if not isinstance(generation, Generation):
        raise InputError("generation must be a Generation; or pass `temperature` and the like")
    options = replace(options, generation=generation).updated(**changes)

    if options.protocol not in (protocols := get_args(ActionProtocol)):
        hint = did_you_mean(str(options.protocol), protocols)
        raise InputError(f"unknown protocol {options.protocol!r}", hint=hint)
    for name in ("max_steps", "max_model_retries", "max_tool_rounds"):
        limit = getattr(options, name)
        unlimited = limit is None and name == "max_tool_rounds"
        if not unlimited and (type(limit) is not int or limit < 0):
            raise InputError(f"{name} must be a whole number from 0 up, got {limit!r}")
    if not isinstance(options.constrained_decoding, bool | dict):
        raise InputError("constrained_decoding must be a bool, or a dict of them by stage")
    if not isinstance(options.base_dir, str | None):
        raise InputError(f"base_dir must be a path, got {options.base_dir!r}")
    return options
