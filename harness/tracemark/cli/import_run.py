"""`tracemark import`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tracemark.errors import InputError


def import_run(
    archive: Annotated[
        Path, typer.Argument(metavar="RUN.nemotrace", help="The archive of a real run.")
    ],
    workflow: Annotated[Path, typer.Option(metavar="FILE", help="The workflow that ran.")],
    passphrase_env: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The environment variable with the vault's passphrase."),
    ] = None,
    invariants: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your rules, to check on this run.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The suite to write.")] = None,
) -> None:
    """Replay a recorded run on the reference, and save it as a case.

    Exits 1 if the run did otherwise or broke an invariant, and 2 if the archive cannot show that.
    """
    from tracemark.explore.archives import importing

    passphrase = None if passphrase_env is None else os.environ.get(passphrase_env)
    if passphrase_env is not None and not passphrase:
        # Not echoed: it may be the passphrase itself.
        cause = "the variable that --passphrase-env names is not set, or is empty"
        raise InputError(cause, hint="give the variable's name, and not its value")
    report = importing.import_run(
        archive, workflow, passphrase=passphrase, invariants=invariants, out=out
    )
    print("\n".join(report.lines))
    raise typer.Exit(report.exit_status)
