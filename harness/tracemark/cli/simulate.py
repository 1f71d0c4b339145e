"""`tracemark simulate`."""

from pathlib import Path
from typing import Annotated

import typer


def simulate(
    workflow: Annotated[Path, typer.Argument(help="A .nemo file, or IR as JSON or YAML.")],
    invariants: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rules that every run must keep.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Write a covering suite to this *.suite.yaml, or into this folder."
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write simulation.html and simulation.json here."),
    ] = None,
    allow_unknown: Annotated[
        bool, typer.Option("--allow-unknown", help="Exit 0 although an invariant is unknown.")
    ] = False,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Pick other values where any will do.")
    ] = 0,
    runs: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Stop after N runs. By default, as many as the workflow needs."
        ),
    ] = None,
    max_steps: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=20_000, help="The step limit of a run. By default, 64."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Decide what a workflow can do with any model, and report how it can fail."""
    from rich.console import Console

    from tracemark.dsl import load_workflow
    from tracemark.dsl.files import read_workflow
    from tracemark.explore import simulate as simulator
    from tracemark.explore.invariants import load_invariants
    from tracemark.explore.pages.files import pending_page
    from tracemark.explore.simulate.report import (
        print_simulation,
        simulation_json,
        write_simulation,
    )
    from tracemark.suite.writer import (
        check_replaceable,
        suite_path,
        workflow_reference,
        write_suite,
    )

    with pending_page(report, "simulation"):
        loaded = load_workflow(workflow)
        rules = load_invariants(invariants, loaded) if invariants else []
        if out:
            out = suite_path(out, workflow.stem)
            check_replaceable(out)
        with Console(stderr=True).status("exploring") as status:
            found = simulator.simulate(
                loaded,
                rules,
                seed=seed,
                runs=runs,
                max_steps=max_steps,
                boundaries=out is not None,
                line_of=read_workflow(workflow).lines(),
                after_run=lambda c: status.update(
                    f"reached {len(c.hits):,} of {len(c.parts):,} parts"
                ),
            )
        written = []
        if out and (cases := simulator.suite_cases(found, workflow_reference(workflow, out))):
            write_suite(out, cases, "Each case expects what the reference did, findings included.")
            written.append(out)
        if report:
            written.append(write_simulation(found, workflow, report))
    if as_json:
        print(simulation_json(found, workflow))
    else:
        print_simulation(found, workflow, written)
    raise typer.Exit(found.exit_status(allow_unknown=allow_unknown))
