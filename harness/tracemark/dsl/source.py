"""Source text, and the place in it that a fault belongs to."""

from collections.abc import Iterator
from functools import partial

from lark import Token

from tracemark._support.documents import Route
from tracemark._support.values import Json
from tracemark.dsl.syntax import SourceFault
from tracemark.ir.diagnostics import Diagnostic
from tracemark.ir.faults import Describe, Fault


class Source:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file, self.first_line = file, first_line

    def diagnostic(self, fault: SourceFault) -> Diagnostic:
        start = self.text.rfind("\n", 0, fault.offset) + 1
        return Diagnostic(
            fault.rule,
            fault.message,
            fault.hint,
            self.file,
            line=self.first_line + self.text.count("\n", 0, start),
            column=fault.offset - start + 1,
            source_line=self.text[start:].partition("\n")[0],
        )

    def describer(self, lowered: Json) -> Describe:
        """Places faults of the IR by the tokens that `lowered`, its data, still holds."""
        return partial(self._describe, lowered)

    def _describe(self, lowered: Json, fault: Fault, route: Route) -> Diagnostic:
        for step in route:
            holder, lowered = lowered, lowered[step]
        if fault.rule == "exec.known-arguments":
            lowered = next(key for key in holder if key == route[-1])
        offset = min(_offsets(lowered), default=0)
        return self.diagnostic(SourceFault(fault.rule, fault.message, offset, fault.hint))


def _offsets(value: Json) -> Iterator[int]:
    if isinstance(value, Token):
        yield value.start_pos or 0
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _offsets(item)
