"""`tracemark lab live`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.options import BaseUrl, CellVm, Packages, Report

Inputs = Annotated[
    list[str] | None,
    typer.Option("--input", "-i", metavar="NAME=VALUE", help="An input of the workflow."),
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="An option of every live run."),
]


def live(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Live files, suites, folders of them, or workflows. By default, packaged cases.",
        ),
    ] = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="ID",
            help="A published WebLLM id, ID@MIRROR, a checkpoint's owner/name, a folder, or "
            "openai:NAME. By default, a small model that fits the device.",
        ),
    ] = "",
    base_url: BaseUrl = "",
    inputs: Inputs = None,
    options: Overrides = None,
    keyword: Annotated[
        str, typer.Option("-k", metavar="TEXT", help="Only cases with this in their id.")
    ] = "",
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the runs as an ordinary suite.")
    ] = None,
    report: Report = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The time for one case, the model's included."),
    ] = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Let a real model answer under the web runtime, and hold the run against the reference."""
    from tracemark.backends.packages import settings_for
    from tracemark.errors import InputError
    from tracemark.explore.live.batch import LiveReport, run_cases
    from tracemark.explore.live.cases import packaged_folder
    from tracemark.explore.live.selection import choose_cases

    settings = settings_for(
        ["webllm"], Path.cwd(), timeout=timeout, cell_vm=cell_vm, packages=packages
    )
    results = LiveReport(report)
    cases = choose_cases(paths or [packaged_folder()], inputs or [], options or [])
    cases = [case for case in cases if keyword.lower() in case.written.id.lower()]
    if not cases:
        raise InputError(f"no case matches -k {keyword!r}")
    if all(case.obstacle for case in cases):
        raise InputError("none of the cases asks a model")
    # A project's timeout is for scripted cases, which wait for no model.
    limit = settings.model_copy(update={"timeout": timeout})
    raise typer.Exit(run_cases(cases, model, base_url, limit, results, save))
