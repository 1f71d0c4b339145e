"""`tracemark run`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.cli.options import BaseUrl, CellVm, Packages, Timeout
from tracemark.errors import InputError


def run(
    target: Annotated[
        str, typer.Argument(metavar="FILE[::CASE]", help="A workflow, or a suite and a case in it.")
    ],
    case: Annotated[str, typer.Option(metavar="NAME", help="The case of the suite to run.")] = "",
    backend: Annotated[str, typer.Option(metavar="NAME", help="The case's backend.")] = "reference",
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", "-i", metavar="NAME=VALUE", help="An input of the workflow."),
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", "-o", metavar="NAME=VALUE", help="An option, as in a suite."),
    ] = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="SPEC",
            help="openai:NAME, webllm:ID, or MODULE:NAME of your own adapter. "
            "By default you type the replies.",
        ),
    ] = "",
    base_url: BaseUrl = "",
    tools: Annotated[
        str,
        typer.Option(
            metavar="MODULE:NAME", help="Your list of tools. You type the results of the others."
        ),
    ] = "",
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the run as a case in this suite.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the trace as JSON Lines.")] = False,
    timeout: Timeout = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Run a workflow or one case, and show what happens. Exits 1 if it fails."""
    import sys

    from tracemark.kinds.loading import load_case
    from tracemark.protocol.events import Event
    from tracemark.protocol.masked_trace import mask_trace
    from tracemark.protocol.trace import TRACE_HEADER, trace_line
    from tracemark.report.timeline import timeline_line
    from tracemark.suite.discovery import SUFFIXES

    def show_event(event: Event) -> None:
        print(trace_line(event) if as_json else timeline_line(event), flush=True)

    file, _, named = target.partition("::")
    if not file.endswith(SUFFIXES):
        if case or named or backend != "reference":
            raise InputError("a case and --backend need a suite file, named *.suite.yaml")
        from tracemark.explore.interactive import prepare_run

        start = prepare_run(Path(file), inputs or [], options or [], model, base_url, tools, save)
        if as_json:
            print(TRACE_HEADER)
        raise typer.Exit(0 if start(show_event) else 1)

    from tracemark.backends.packages import settings_for
    from tracemark.backends.registry import open_backend
    from tracemark.runner import run_and_close

    if inputs or options or model or base_url or tools:
        raise InputError("a case brings its own inputs, options, model and tools", file=file)
    if save:
        raise InputError("--save needs a workflow file; this is a case already", file=file)
    chosen = load_case(file, case or named)
    settings = settings_for(
        [backend], Path.cwd(), timeout=timeout, cell_vm=cell_vm, packages=packages
    )
    result = run_and_close(chosen, open_backend(backend, settings))
    if result.verdict == "unsupported":
        raise InputError(f"{chosen.name!r} is unsupported on {backend}: {result.reason}", file=file)
    if as_json:
        print(TRACE_HEADER)
    for event in mask_trace(result.events, result.masker()):
        show_event(event)
    if failure := result.explain():
        print(f"\n{failure}", file=sys.stderr)
        raise typer.Exit(1)
    if not as_json:
        print("pass")
