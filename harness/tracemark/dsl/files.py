"""A workflow's file, in any of its three forms, to a validated workflow."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from tracemark._support.files import read_text
from tracemark._support.values import Json
from tracemark.dsl.compiler import compile_source, source_lines
from tracemark.dsl.visual import compile_visual, is_visual, visual_lines
from tracemark.errors import InputError
from tracemark.ir.faults import LineOf
from tracemark.ir.loading import workflow_from_json
from tracemark.ir.models import Workflow
from tracemark.ir.reading import DATA_SUFFIXES, read_data

SUFFIXES = (".nemo", *DATA_SUFFIXES)

Form: TypeAlias = Literal["source", "visual", "ir"]


class Written(NamedTuple):
    """A workflow as its author gave it. `line_of(*route)` gives the line of a part of data."""

    form: Form
    content: Json
    line_of: LineOf | None = None
    first_line: int = 1

    def compile(self, file: str, target: str | None = None) -> Workflow:
        """Raises `WorkflowRejected`, whose diagnostics name `file`."""
        if self.form == "source":
            return compile_source(
                str(self.content), file, target=target, first_line=self.first_line
            )
        frontend = compile_visual if self.form == "visual" else workflow_from_json
        return frontend(self.content, file, self.line_of, target=target)

    def lines(self) -> LineOf:
        """For a valid workflow, the line of the part at a route of its IR."""

        @cache
        def lookup() -> LineOf:
            if self.line_of is None:
                return source_lines(str(self.content), self.first_line)
            return (
                visual_lines(self.content, self.line_of) if self.form == "visual" else self.line_of
            )

        return lambda *route: lookup()(*route)


def read_workflow(file: Path) -> Written:
    """What `file` holds, unchecked. Raises `InputError` if it is no text, JSON or YAML."""
    suffix = file.suffix.lower()
    if suffix == ".nemo":
        return Written("source", read_text(file))
    if suffix not in DATA_SUFFIXES:
        hint = "name source *.nemo, and a visual document or IR *.json, *.yaml or *.yml"
        raise InputError("the file's suffix does not say what it holds", file=file, hint=hint)
    value, line_of = read_data(file)
    return Written("visual" if is_visual(value) else "ir", value, line_of)


def load_workflow(path: str | PathLike[str], *, target: str | None = None) -> Workflow:
    """Load `.nemo` source, or a visual document or IR as JSON or YAML.

    `target`, "web" or "python", adds that target's checks. Raises `WorkflowRejected` if the
    workflow breaks a rule, and another `InputError` if the file cannot be read.
    """
    file = Path(path)
    return read_workflow(file).compile(str(file), target)
