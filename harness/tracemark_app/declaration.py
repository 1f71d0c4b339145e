"""What an app says of itself."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])
#: With a workflow's name after it, the feature by which an app says that it is that workflow.
WORKFLOW_FEATURE = "x-workflow:"
_ATTRIBUTE = "tracemark_declaration"


@dataclass(frozen=True)
class Declaration:
    """The arguments of `declare`. Each mode maps to the features that it lacks."""

    features: Collection[str]
    modes: Mapping[str, Collection[str]]
    events: bool = False
    version: str = ""


def declare(
    *features: str,
    modes: Collection[str] | Mapping[str, Collection[str]] = (),
    workflows: Collection[str] = (),
    events: bool = False,
    version: str = "",
) -> Callable[[Function], Function]:
    """A decorator that says what an app can do. It gets no case that needs more.

    `features` are such as `loops`, `workflows`, `approvals`, `structured-output`, `step-limit` and
    `cancellation`. Each case runs in all `modes`; a mapping gives the features that each lacks.
    If `workflows` names any, it gets no case of another. With `events`, it reports a workflow's
    events through `App.emit`.

    Raises `TypeError` or `ValueError` if the arguments do not fit together.
    """
    if isinstance(modes, str) or not all(isinstance(name, str) for name in (*features, *modes)):
        raise TypeError('write it as @declare("loops", "approvals", modes=["plain", "streamed"])')
    if isinstance(workflows, str):
        raise TypeError(f'write it as workflows=["{workflows}"]')
    if not {"loops", "workflows"} & set(features):
        raise ValueError('an app declares "loops", "workflows" or both')
    if {"workflows", "cancellation"} <= set(features):
        # A workflow is cancelled at an event, and events and HTTP requests have no common order.
        raise ValueError('an app cannot declare "cancellation" beside "workflows"')
    features += tuple(WORKFLOW_FEATURE + name for name in workflows)
    lacks = modes if isinstance(modes, Mapping) else dict.fromkeys(modes, ())

    def decorate(function: Function) -> Function:
        setattr(function, _ATTRIBUTE, Declaration(features, lacks, events, version))
        return function

    return decorate


def declaration_of(function: object) -> Declaration:
    """What `function` declares. Without `declare` it is a plain loop."""
    return getattr(function, _ATTRIBUTE, Declaration(["loops"], {}))
