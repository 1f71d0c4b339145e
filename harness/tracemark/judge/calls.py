"""Expectations about the calls that reached a tool."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pydantic import Field

from tracemark._support.values import Json, JsonObject, show
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.model import SuiteModel, Text
from tracemark.suite.patterns import difference


class ExpectedCall(SuiteModel):
    """What one call must be like. Only the given keys are compared."""

    tool: str
    args: JsonObject | None = Field(None, description="All the arguments.")
    args_contain: dict[str, Text] = Field({}, description="Text inside each named argument.")
    args_omit: dict[str, Text] = Field({}, description="Text that each named argument lacks.")


def check_calls(expected: Sequence[ExpectedCall], run: Observed) -> list[Mismatch]:
    """These are all the calls, in order."""
    script = run.seen
    for index, (wanted, seen) in enumerate(zip_longest(expected, script.calls)):
        route = "calls", index
        if seen is None:
            return [unmet(route, f"a call of {wanted.tool}", "no further call", len(script.events))]
        tool, args, _, at = seen
        if wanted is None or wanted.tool != tool:
            what = f"a call of {wanted.tool}" if wanted else "no further call"
            return [unmet(route, what, f"a call of {tool}", at - 1, f"with {show(args)}")]
        if wanted.args is not None and (found := difference(wanted.args, args)):
            return [differs((*route, "args"), found, at - 1)]
        if wanted.args_contain or wanted.args_omit:
            for key, what, actual in _unmet_texts(wanted, args):
                return [unmet((*route, key), what, actual, at - 1, f"with {show(args)}")]
    return []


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
