"""`tracemark report`."""

from pathlib import Path
from typing import Annotated

import typer

from tracemark.errors import InputError


def report(
    paths: Annotated[
        list[Path], typer.Argument(help="results.json files, or folders that hold some.")
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", "--report", metavar="DIR", help="Write the merged reports here."),
    ] = None,
    compare: Annotated[
        bool, typer.Option("--compare", help="Take OLD and NEW, and list what changed.")
    ] = False,
) -> None:
    """Merge the results of shards and backends, or compare two runs."""
    from tracemark.report.merge import read_results
    from tracemark.report.terminal import print_summary
    from tracemark.report.write import write_report

    if compare:
        if len(paths) != 2 or out:
            raise InputError("--compare takes OLD and NEW, and writes no report")
        raise typer.Exit(_compare(*paths))
    results = read_results(paths)
    if out:
        write_report(results, out)
    print_summary(results)
    raise typer.Exit(results.exit_status())


def _compare(old: Path, new: Path) -> int:
    from tracemark._support.values import printable
    from tracemark.report.compare import REGRESSED, compare
    from tracemark.report.merge import read_results

    runs = [read_results([path]) for path in (old, new)]
    for path, run in zip((old, new), runs, strict=True):
        if not run.complete:
            raise InputError(f"cannot compare: {'; '.join(run.faults())}", file=path)
    if {case.id for case in runs[0].cases}.isdisjoint(case.id for case in runs[1].cases):
        raise InputError(f"cannot compare: no case of it is in {old}", file=new)
    changes = compare(*runs)
    for group, lines in changes.items():
        print(printable("\n  ".join([f"{group} ({len(lines)})", *lines])))
    if not changes:
        print("No case changed.")
    return int(REGRESSED in changes or "New and failing" in changes)
