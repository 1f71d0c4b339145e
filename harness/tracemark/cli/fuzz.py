"""`tracemark fuzz`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.options import CellVm, Known, Packages, Timeout

_DEFAULT_SECONDS = 60


def fuzz(
    backend: Annotated[
        str, typer.Option(metavar="NAME", help="The backend to hold against the reference.")
    ] = "reference",
    seconds: Annotated[
        float | None,
        typer.Option(metavar="N", help="Stop after this time. By default 60, without --examples."),
    ] = None,
    examples: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after this many examples.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="By default a random one, which is shown."),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Write a suite file for each cause here.")
    ] = Path("findings"),
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="workflows, source or cells. May be repeated. By default all that the backend "
            "runs, or cells with --cell-vm.",
        ),
    ] = None,
    known: Known = None,
    timeout: Timeout = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Search for cases in which a backend and the reference disagree."""
    from random import randrange

    from tracemark.backends.packages import settings_for
    from tracemark.errors import InputError
    from tracemark.explore.fuzz import campaign

    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds must be a positive number, got {seconds}")
    options = campaign.FuzzOptions(
        backend=backend,
        settings=settings_for(
            [backend], Path.cwd(), timeout=timeout, cell_vm=cell_vm, packages=packages
        ),
        kinds=kinds or (["cells"] if cell_vm else ()),
        seed=randrange(10**6) if seed is None else seed,
        seconds=seconds or (None if examples else _DEFAULT_SECONDS),
        examples=examples,
        known=known,
        out=out,
    )
    raise typer.Exit(campaign.fuzz(options))
