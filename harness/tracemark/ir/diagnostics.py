"""Why a workflow is refused, and where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from tracemark._support.values import printable
from tracemark.errors import InputError

_EXCERPT_REACH = 80


@dataclass(frozen=True)
class Diagnostic:
    """One fault. `rule` is the id of the clause that it enforces; lines and columns start at 1."""

    rule: str
    message: str
    hint: str = ""
    file: str = ""
    line: int | None = None
    column: int | None = None
    source_line: str = ""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        lines = [f"{place}: {self.message} [{self.rule}]"]
        if self.source_line and self.column:
            lines += _excerpt(self.source_line.replace("\t", " "), self.column - 1)
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return printable("\n".join(lines))


def _excerpt(line: str, index: int) -> list[str]:
    start, end = max(0, index - _EXCERPT_REACH), index + _EXCERPT_REACH
    before = printable(("…" if start else "") + line[start:index])
    after = line[index:end] + ("…" if end < len(line) else "")
    width = sum(2 if east_asian_width(character) in "WF" else 1 for character in before)
    return [f"  {before}{after}", "  " + " " * width + "^"]


class WorkflowRejected(InputError):
    """A workflow breaks a rule of the language or of its target, so it never runs."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics: Sequence[Diagnostic] = tuple(diagnostics)
        first = self.diagnostics[0]
        super().__init__(first.message, file=first.file, line=first.line, hint=first.hint)
        self.args = (self.diagnostics,)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
