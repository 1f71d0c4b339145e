"""Expectations about the calls that reached a tool."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, TypeAlias

from pydantic import Discriminator, Field, Tag

from tracemark._support.documents import Route
from tracemark._support.values import Json, JsonObject, show
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import SuiteModel, Text
from tracemark.suite.patterns import difference, missing_part
from tracemark.suite.script import SeenCall

# Matching a group takes time cubic in its size at worst.
MAX_UNORDERED = 256


class ExpectedCall(SuiteModel):
    """What one call must be like. Only the given keys are compared."""

    tool: str
    args: JsonObject | None = Field(None, description="All the arguments.")
    args_include: JsonObject = Field({}, description="Some arguments; mappings may have more keys.")
    args_contain: dict[str, Text] = Field({}, description="Text inside each named argument.")
    args_omit: dict[str, Text] = Field({}, description="Text that each named argument lacks.")


class UnorderedCalls(SuiteModel):
    """Calls that follow one another in any order, as those of one reply may."""

    any_order: list[ExpectedCall] = Field(min_length=1, max_length=MAX_UNORDERED)


def _form(entry: object) -> str:
    is_group = isinstance(entry, dict) and "any_order" in entry
    return "<group>" if is_group or isinstance(entry, UnorderedCalls) else "<call>"


CallOrGroup: TypeAlias = Annotated[
    Annotated[ExpectedCall, Tag("<call>")] | Annotated[UnorderedCalls, Tag("<group>")],
    Discriminator(_form),
]


def each_call(expected: Iterable[CallOrGroup]) -> Iterator[ExpectedCall]:
    """The expected calls, with those of groups in their place."""
    for entry in expected:
        yield from entry.any_order if isinstance(entry, UnorderedCalls) else [entry]


def check_calls(expected: Sequence[CallOrGroup], run: Observed) -> list[Mismatch]:
    """These are all the calls, in order."""
    calls, end, position = run.seen.calls, len(run.seen.events), 0
    for index, entry in enumerate(expected):
        route = "calls", index
        if isinstance(entry, UnorderedCalls):
            size = len(entry.any_order)
            found = _unmet_group(route, entry.any_order, calls[position : position + size], end)
        else:
            size = 1
            found = _unmet_call(
                route, entry, calls[position] if position < len(calls) else None, end
            )
        if found:
            return [found]
        position += size
    if position < len(calls):
        return [_other_call(("calls", len(expected)), "no further call", calls[position])]
    return []


def _unmet_call(
    route: Route, wanted: ExpectedCall, seen: SeenCall | None, end: int
) -> Mismatch | None:
    if seen is None:
        return unmet(route, f"a call of {wanted.tool}", "no further call", end)
    if wanted.tool != seen.tool:
        return _other_call(route, f"a call of {wanted.tool}", seen)
    if wanted.args is not None and (found := difference(wanted.args, seen.args)):
        return differs((*route, "args"), found, seen.at - 1)
    if wanted.args_include and (found := missing_part(wanted.args_include, seen.args)):
        return differs((*route, "args_include"), found, seen.at - 1)
    for key, what, actual in _unmet_texts(wanted, seen.args):
        return unmet((*route, key), what, actual, seen.at - 1, f"with {show(seen.args)}")
    return None


def _other_call(route: Route, wanted: str, seen: SeenCall) -> Mismatch:
    return unmet(route, wanted, f"a call of {seen.tool}", seen.at - 1, f"with {show(seen.args)}")


def _unmet_group(
    route: Route, group: Sequence[ExpectedCall], calls: Sequence[SeenCall], end: int
) -> Mismatch | None:
    """Pairs each expected call with a seen one, by Kuhn's augmenting paths.

    Taking the first that fits would not do: it may be the only one that fits a stricter pattern.
    """
    fitting = [
        [n for n, seen in enumerate(calls) if not _unmet_call(route, wanted, seen, end)]
        for wanted in group
    ]
    paired: dict[int, int] = {}

    def pair(index: int, tried: set[int]) -> bool:
        for call in fitting[index]:
            if call not in tried:
                tried.add(call)
                if call not in paired or pair(paired[call], tried):
                    paired[call] = index
                    return True
        return False

    for index in [index for index in range(len(group)) if not pair(index, set())]:
        spare = [seen for n, seen in enumerate(calls) if n not in paired]
        # Sorted, so that the message is the same in whichever order they came.
        spare.sort(key=lambda seen: (seen.tool != group[index].tool, seen.tool, show(seen.args)))
        return _unmet_call((*route, "any_order", index), group[index], next(iter(spare), None), end)
    return None


def _unmet_texts(wanted: ExpectedCall, args: Json) -> Iterator[tuple[str, str, str]]:
    for key, texts, present in (
        ("args_contain", wanted.args_contain, True),
        ("args_omit", wanted.args_omit, False),
    ):
        for name, text in texts.items():
            value = args.get(name) if isinstance(args, dict) else None
            if not isinstance(value, str):
                yield key, f"text for {name}", "none"
            elif (text in value) != present:
                yield key, f"{name} {'with' if present else 'without'} {show(text)}", "other text"
