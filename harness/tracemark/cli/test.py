"""`tracemark test`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tracemark.cli.options import CellVm, Known, Packages, Report, Timeout

if TYPE_CHECKING:
    from tracemark.gate import Gate
    from tracemark.suite.case import Case


def run_suites(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Suite files or folders. By default, the packaged suites."),
    ] = None,
    backend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="reference (default), nemoir-python, nemoir-web, nemoir-web-native, browser, "
            "webllm, nemoir-session, reference-session or cmd:COMMAND. May be repeated.",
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
    report: Report = None,
    keyword: Annotated[
        str, typer.Option("-k", metavar="TEXT", help="Only cases with this in their id or clauses.")
    ] = "",
    shard: Annotated[
        str | None, typer.Option(metavar="K/N", help="Run only the Kth of N parts of the cases.")
    ] = None,
    coverage: Annotated[
        bool,
        typer.Option("--coverage", help="Show what the passing cases reach of each workflow."),
    ] = False,
    timeout: Timeout = None,
    cell_vm: CellVm = None,
    packages: Packages = None,
) -> None:
    """Run suites on the reference or on other backends."""
    from tracemark._support.settings import load_settings
    from tracemark.explore.coverage.measure import SuiteCoverage
    from tracemark.gate import Gate, GateOptions, begin_report
    from tracemark.report.terminal import print_summary

    if report:
        begin_report(report, backend or ())
    settings = load_settings(
        Path.cwd(),
        timeout=timeout,
        cell_vm=cell_vm,
        packages=packages or (),
        backends=backend or (),
    )
    gate = Gate(GateOptions(backend or (), settings, known, update_known, report, shard, cause))
    records, interrupted, reached = [], False, SuiteCoverage()
    try:
        cases = _choose_cases(gate, paths, keyword)
        for name in gate.backends:
            for case in cases:
                result, record = gate.check(case, name)
                records.append(record)
                if coverage:
                    reached.add(result)
    except KeyboardInterrupt:
        interrupted = True
    finally:
        problems = gate.close()
    results = gate.conclude(records, problems, complete=not interrupted)
    if coverage:
        from tracemark.explore.simulate.report import report_suite_coverage

        report_suite_coverage(reached.by_place(), report)
    print_summary(results)
    raise typer.Exit(130 if interrupted else results.exit_status())


def _choose_cases(gate: "Gate", paths: list[Path] | None, keyword: str) -> list["Case"]:
    from tracemark._support.assets import asset
    from tracemark.errors import InputError
    from tracemark.kinds.loading import load_suite
    from tracemark.suite.discovery import find_suites

    if not paths:
        paths = [asset("conformance")]
        if any(info and "session" in info.features for info in map(gate.start, gate.backends)):
            paths.append(asset("browser-lab") / "conformance")
    cases = [case for file in find_suites(paths) for case in load_suite(file)]
    wanted = keyword.lower()
    cases = [case for case in cases if wanted in " ".join([case.id, *case.covers]).lower()]
    if not cases:
        raise InputError(f"no case matches -k {keyword!r}")
    chosen = gate.select(case.id for case in cases)
    return [case for case in cases if case.id in chosen]
