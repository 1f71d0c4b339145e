"""The targets that a workflow can be checked for."""

from collections.abc import Callable

from tracemark.errors import InputError, did_you_mean
from tracemark.ir.faults import Faults
from tracemark.ir.models import Workflow
from tracemark.ir.python import python_faults
from tracemark.ir.web import web_faults

_TARGETS: dict[str, Callable[[Workflow], Faults]] = {"python": python_faults, "web": web_faults}


def target_faults(workflow: Workflow, target: str | None) -> Faults:
    """Why `target` refuses a valid workflow. Raises `InputError` if the target is unknown."""
    if target is None:
        return iter(())
    if target not in _TARGETS:
        raise InputError(f"unknown target {target!r}", hint=did_you_mean(target, _TARGETS))
    return _TARGETS[target](workflow)
