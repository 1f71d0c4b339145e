"""`tracemark diff`."""

from pathlib import Path
from typing import Annotated

import typer


def diff(
    left: Annotated[Path, typer.Argument(metavar="A", help="A trace, from `run --json`.")],
    right: Annotated[Path, typer.Argument(metavar="B", help="Another trace.")],
) -> None:
    """Show where two traces first part. Exits 1 if they do."""
    from tracemark.judge.diff import diff_traces
    from tracemark.protocol.trace import load_trace

    traces = load_trace(left), load_trace(right)
    found = diff_traces(*traces)
    if found is None:
        print(f"The traces agree: {len(traces[0])} events.")
        return
    from tracemark.report.side_by_side import print_diff

    print_diff(found, traces, (str(left), str(right)))
    raise typer.Exit(1)
