"""Faults in an IR, tied to the part at fault. Each frontend turns that part into a position."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from pydantic import BaseModel

from tracemark._support.documents import Route
from tracemark.ir.diagnostics import Diagnostic, WorkflowRejected
from tracemark.ir.models import IrModel

MAX_DIAGNOSTICS = 20


class Fault(Exception):
    """`part` of an IR, or what `steps` lead to from there, breaks the clause `rule`."""

    def __init__(
        self, rule: str, message: str, part: object, *steps: str | int, hint: str = ""
    ) -> None:
        self.rule, self.message, self.hint = rule, message, hint
        self.part, self.steps = part, steps


Faults: TypeAlias = Iterator[Fault]
LineOf: TypeAlias = Callable[..., int | None]
Describe: TypeAlias = Callable[[Fault, Route], Diagnostic]


def refuse(faults: Iterable[Fault], root: object, describe: Describe) -> None:
    """Raise `WorkflowRejected` if there are faults. Routes start at `root`."""
    if found := list(islice(faults, MAX_DIAGNOSTICS)):
        raise refusal(found, root, describe)


def refusal(faults: Sequence[Fault], root: object, describe: Describe) -> WorkflowRejected:
    """The error that shows `faults`, whose parts lie under `root`."""
    routes = routes_to(root, {id(fault.part) for fault in faults})
    return WorkflowRejected(
        dict.fromkeys(describe(f, routes[id(f.part)] + f.steps) for f in faults)
    )


def routes_to(root: object, wanted: set[int]) -> dict[int, Route]:
    """The route from `root` to each part whose id() is `wanted`."""
    routes: dict[int, Route] = {}
    pending: list[tuple[object, Route]] = [(root, ())]
    while len(routes) < len(wanted):
        value, route = pending.pop()
        if id(value) in wanted:
            routes[id(value)] = route
        if isinstance(value, list):
            pending += [(item, (*route, index)) for index, item in enumerate(value)]
        elif isinstance(value, dict | IrModel | BaseModel):
            fields = dict(value.by_key() if isinstance(value, IrModel) else value)
            pending += [(item, (*route, key)) for key, item in fields.items()]
    return routes


def describe_by_route(file: str, line_of: LineOf | None = None) -> Describe:
    """For data, which has no source text: the message starts with the route to the fault."""

    def describe(fault: Fault, route: Route) -> Diagnostic:
        message = f"{'.'.join(map(str, route))}: {fault.message}" if route else fault.message
        line = line_of(*route) if line_of else None
        return Diagnostic(fault.rule, message, fault.hint, file, line)

    return describe
