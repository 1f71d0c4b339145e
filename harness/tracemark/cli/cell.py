"""`tracemark cell`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.options import CellVm


def cell(
    file: Annotated[
        Path | None,
        typer.Argument(help="One cell. Without it, a REPL reads standard input."),
    ] = None,
    cell_vm: CellVm = None,
    fuel: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Each cell's budget.")
    ] = None,
) -> None:
    """Run cellscript. Prints come first, then the value as JSON."""
    from tracemark._support.files import read_text
    from tracemark.cells import CellVM
    from tracemark.cells.console import repl, run_and_show

    vm = CellVM(cell_vm)
    if not (repl(vm, fuel) if file is None else run_and_show(vm, read_text(file), fuel, file)):
        raise typer.Exit(1)
