"""`tracemark test`."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracemark.cli.options import CellVm, Known, Packages, Report, Timeout
from tracemark.errors import InputError

if TYPE_CHECKING:
    from tracemark.suite.case import Case


def run_suites(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Suite files or folders. By default, the suites below the working folder; the "
            "packaged ones too if there are none, or on a backend other than the reference and "
            "your app. `tracemark:conformance` names the packaged suites."
        ),
    ] = None,
    backend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="reference (default), nemoir-python, nemoir-web, nemoir-web-native, browser, "
            "webllm, nemoir-session, reference-session, langchain, pydantic-ai, openai-agents, "
            "strands, agent-framework, vercel-ai, app:MODULE:FUNCTION or cmd:COMMAND. "
            "May be repeated.",
        ),
    ] = None,
    known: Known = None,
    update_known: Annotated[
        bool, typer.Option("--update-known", help="Rewrite the known failures from this run.")
    ] = False,
    cause: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[: TEXT]",
            help="With --update-known: the cause of the failures that have none yet.",
        ),
    ] = None,
    snapshot_update: Annotated[
        bool, typer.Option("--snapshot-update", help="Write the snapshots of the cases that run.")
    ] = False,
    report: Report = None,
    keyword: Annotated[
        str, typer.Option("-k", metavar="TEXT", help="Only cases with this in their id or clauses.")
    ] = "",
    shard: Annotated[
        str | None, typer.Option(metavar="K/N", help="Run only the Kth of N parts of the cases.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=64,
            help="Run up to N processes of a backend side by side. By default, one for each core "
            "and at most 4 of a published runtime or framework, and one of your own.",
        ),
    ] = None,
    coverage: Annotated[
        bool,
        typer.Option("--coverage", help="Show what the passing cases reach of each workflow."),
    ] = False,
    min_coverage: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT", min=0, max=100, help="Fail if a workflow has less coverage."
        ),
    ] = None,
    mutate: Annotated[
        bool,
        typer.Option("--mutate", help="List the small changes of a workflow that no case notices."),
    ] = False,
    timeout: Timeout = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Run suites on the reference or on other backends."""
    from tracemark.backends.packages import settings_for
    from tracemark.explore.coverage.measure import SuiteCoverage
    from tracemark.gate import Gate, GateOptions, ReportFolder, finish_snapshot_update
    from tracemark.parallel import check_all
    from tracemark.report.terminal import print_summary
    from tracemark.selection import choose_cases

    coverage |= min_coverage is not None
    backends, folder = backend or [], ReportFolder(report) if report else None
    if folder:
        folder.begin(backends)
    if report and coverage:
        from tracemark.explore.pages.files import begin_page

        begin_page(report / "coverage")
    if mutate and shard:
        raise InputError("--mutate needs all of a workflow's cases, so it takes no --shard")
    settings = settings_for(
        backends, Path.cwd(), timeout=timeout, cell_vm=cell_vm, packages=packages
    )
    gate = Gate(
        GateOptions(
            backends,
            settings,
            known,
            update_known,
            folder,
            shard,
            cause,
            snapshots="all" if snapshot_update else "none",
        )
    )
    notes: list[str] = []
    missed: list[str] = []
    records, interrupted, reached = [], False, SuiteCoverage()
    try:
        chosen, notes = choose_cases(gate, paths or [], keyword)
        for name, cases in chosen.items():
            with closing(check_all(gate, name, cases, jobs)) as checked:
                for result, record in checked:
                    records.append(record)
                    if coverage:
                        reached.add(result)
        if mutate:
            missed = _mutate(
                {case.id: case for cases in chosen.values() for case in cases}.values()
            )
    except KeyboardInterrupt:
        interrupted = True
    finally:
        problems = gate.close()
    too_low = []
    if coverage:
        from tracemark.explore.coverage.report import coverage_lines, shortfalls, write_coverage

        found = reached.by_place()
        print("\n".join(coverage_lines(found)))
        too_low = shortfalls(found, min_coverage)
    results = gate.conclude(records, [*problems, *too_low, *missed], complete=not interrupted)
    if coverage and report:
        write_coverage(found, report, results)
    if snapshot_update:
        notes.append(finish_snapshot_update(records))
    print_summary(results, notes)
    raise typer.Exit(130 if interrupted else results.exit_status())


def _mutate(cases: Iterable["Case"]) -> list[str]:
    """Print what the cases miss, and return why that fails the run."""
    from tracemark.explore.mutate.results import mutation_lines, mutation_problems
    from tracemark.explore.mutate.trial import mutate

    found = mutate(cases)
    print("\n".join(mutation_lines(found)))
    return mutation_problems(found)
