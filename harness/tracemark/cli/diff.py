"""`tracemark diff`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.errors import InputError


def diff(
    old: Annotated[Path, typer.Argument(help="A workflow, or a trace from `run --json`.")],
    new: Annotated[Path, typer.Argument(help="Another of the same kind.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Write the runs on which workflows differ to this *.suite.yaml, or this folder.",
        ),
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the changes for a pull request.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write diff.html, with the graph, here.")
    ] = None,
) -> None:
    """Show what an edit of a workflow changed, or where two traces part. Exits 1 if so."""
    is_trace = _is_trace(old), _is_trace(new)
    if not any(is_trace):
        raise typer.Exit(_diff_workflows(old, new, out, report, markdown=markdown))
    if out or markdown or report:
        raise InputError("--out, --markdown and --report are for workflows, not traces")
    if not all(is_trace):
        hint = "give two workflows (.nemo, .json, .yaml), or two traces"
        raise InputError("a workflow cannot be compared with a trace", file=new, hint=hint)
    raise typer.Exit(_diff_traces(old, new))


def _is_trace(file: Path) -> bool:
    """A trace may have any name, and one that ends in .json is told by its header."""
    from tracemark.report.links import head_of

    suffix = file.suffix.lower()
    if suffix in (".json", ".yaml", ".yml"):
        head = (head_of(file) or b"").replace(b"\0", b"")
        return b'"tracemark_trace"' in head.strip().partition(b"\n")[0]
    return suffix != ".nemo"


def _diff_traces(left: Path, right: Path) -> int:
    from tracemark.judge.diff import diff_traces
    from tracemark.protocol.trace import load_trace

    traces = load_trace(left), load_trace(right)
    found = diff_traces(*traces)
    if found is None:
        print(f"The traces agree: {len(traces[0])} events.")
        return 0
    from tracemark.report.side_by_side import print_diff

    print_diff(found, traces, (str(left), str(right)))
    return 1


def _diff_workflows(
    old: Path, new: Path, out: Path | None, report: Path | None, *, markdown: bool
) -> int:
    from tracemark.dsl.files import load_workflow, read_workflow
    from tracemark.explore.compare import compare
    from tracemark.explore.compare.page import comparison_page
    from tracemark.explore.compare.report import comparison_markdown, comparison_text, suite_cases
    from tracemark.explore.compare.wording import Comparison
    from tracemark.explore.pages.files import pending_page, write_page
    from tracemark.suite.writer import (
        check_replaceable,
        suite_path,
        workflow_reference,
        write_suite,
    )

    out = out and suite_path(out, f"{new.stem}.diff")
    written = []
    with pending_page(report, "diff"):
        if out:
            check_replaceable(out)
        sides = load_workflow(old), load_workflow(new)
        found = Comparison(*sides, old, new, compare(*sides), read_workflow(new).lines())
        if out and (cases := suite_cases(found.changes, workflow_reference(new, out))):
            write_suite(out, cases, f"Each case expects what {new.name} does, unlike {old.name}.")
            written.append(out)
        elif out:
            typer.echo(f"no route or policy was shown to differ, so {out} is not written", err=True)
        if report:
            written.append(write_page(report / "diff", comparison_page(found)))
    print(comparison_markdown(found).rstrip() if markdown else comparison_text(found, written))
    return int(bool(found.changes))
