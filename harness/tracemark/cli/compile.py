"""`tracemark compile`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Target(StrEnum):
    """A target with checks of its own."""

    PYTHON = "python"
    WEB = "web"


def compile_workflow(
    file: Annotated[Path, typer.Argument(help="A .nemo file, a visual document, or IR.")],
    target: Annotated[Target | None, typer.Option(help="Also apply this target's checks.")] = None,
) -> None:
    """Check a workflow and print its IR as JSON."""
    from tracemark.dsl import load_workflow
    from tracemark.ir.models import Workflow, adapter_of

    # As bytes, so that the JSON is UTF-8 whatever the locale.
    typer.echo(adapter_of(Workflow).dump_json(load_workflow(file, target=target), indent=2))
