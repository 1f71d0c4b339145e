"""Source text, and the place in it that a fault belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from tracemark._support.documents import Route
from tracemark.dsl.syntax import SourceFault, Token
from tracemark.ir.diagnostics import Diagnostic, WorkflowRejected
from tracemark.ir.faults import Describe, Fault
from tracemark.ir.models import IrModel
from tracemark.ir.parts import parts_along

MAX_SOURCE_CHARACTERS = 4 * 2**20


class Source:
    """Text that starts on `first_line` of `file`. Raises `WorkflowRejected` if it is unusable."""

    def __init__(self, text: str, file: str, first_line: int = 1) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file, self.first_line = file, first_line
        if len(self.text) > MAX_SOURCE_CHARACTERS:
            message = f"the source is longer than the limit of {MAX_SOURCE_CHARACTERS:,} characters"
            raise self.refusal(
                SourceFault("syntax.limits", message, 0, "pass long texts as inputs")
            )
        try:
            self.text.encode()
        except UnicodeEncodeError as error:
            message = "a lone surrogate is not text"
            fault = SourceFault("syntax.grammar", message, error.start, "remove it")
            raise self.refusal(fault) from None

    def refusal(self, *faults: SourceFault) -> WorkflowRejected:
        """The error that shows `faults` in their places."""
        return WorkflowRejected(map(self._diagnostic, faults))

    def describer(self, lowered: object) -> Describe:
        """Places faults of the IR by the tokens that `lowered` still holds."""
        return partial(self._describe, lowered)

    def line_of(self, lowered: object, *route: str | int) -> int:
        """The line on which the part of `lowered` at `route` is written."""
        return self._line_at(_offset(parts_along(lowered, route)))

    def _line_at(self, offset: int) -> int:
        return self.first_line + self.text.count("\n", 0, offset)

    def _diagnostic(self, fault: SourceFault) -> Diagnostic:
        start = self.text.rfind("\n", 0, fault.offset) + 1
        return Diagnostic(
            fault.rule,
            fault.message,
            fault.hint,
            self.file,
            line=self._line_at(start),
            column=fault.offset - start + 1,
            source_line=self.text[start:].partition("\n")[0],
        )

    def _describe(self, lowered: object, fault: Fault, route: Route) -> Diagnostic:
        parts = parts_along(lowered, route)
        if fault.rule == "exec.known-arguments" and isinstance(arguments := parts[-2], Mapping):
            parts.append(next(name for name in arguments if name == route[-1]))
        return self._diagnostic(SourceFault(fault.rule, fault.message, _offset(parts), fault.hint))


def _offset(parts: Sequence[object]) -> int:
    """Of the first token in the innermost of `parts` that holds one."""
    for part in reversed(parts):
        if (offset := min(_offsets(part), default=None)) is not None:
            return offset
    return 0


def _offsets(value: object) -> Iterator[int]:
    if isinstance(value, Token):
        yield value.offset
    elif isinstance(value, IrModel):
        yield from _offsets(value.by_key())
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _offsets(item)
