"""The coverage of workflows in a pytest session. Under xdist, the controller adds it up."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tracemark._support.values import printable
from tracemark.errors import InputError
from tracemark.explore.coverage.measure import SuiteCoverage
from tracemark.explore.coverage.report import coverage_lines, shortfalls, write_coverage
from tracemark.explore.pages.files import begin_page
from tracemark.plugin.run import RESULTS

_KEY = "tracemark_coverage"


class CoverageRun:
    """A plugin that reports coverage at the session's end, and fails it below the threshold."""

    def __init__(self) -> None:
        self.reached = SuiteCoverage()
        self._lines: list[str] = []
        self._problems: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Take in what a worker reached."""
        if sent := getattr(node, "workeroutput", {}).get(_KEY):
            self.reached.merge(sent)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Until the session ends, the page says that it has not."""
        if (folder := _report_folder(session.config)) and not session.config.option.collectonly:
            try:
                begin_page(folder / "coverage")
            except InputError as error:
                raise pytest.UsageError(printable(str(error))) from None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        """A worker sends its counts. The controller concludes once the gate has."""
        config, found = session.config, self.reached.by_place()
        if (output := getattr(config, "workeroutput", None)) is not None:
            output[_KEY] = self.reached.dump()
        yield
        if output is not None or config.option.collectonly:
            return
        self._lines = coverage_lines(found)
        self._problems = shortfalls(found, config.option.tracemark_min_coverage)
        try:
            if (folder := _report_folder(config)) and (results := config.stash.get(RESULTS, None)):
                problems = [*results.problems, *self._problems]
                write_coverage(found, folder, results.model_copy(update={"problems": problems}))
        except InputError as error:
            self._problems.append(printable(str(error)))
        session.exitstatus = session.exitstatus or int(bool(self._problems))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the figures, and what falls short."""
        for line in self._lines:
            terminalreporter.line(line)
        for problem in self._problems:
            terminalreporter.line(f"tracemark: {problem}", red=True)


def _report_folder(config: pytest.Config) -> Path | None:
    """None in a worker, which writes no report."""
    folder = config.option.tracemark_report
    is_wanted = folder and not hasattr(config, "workerinput")
    return config.invocation_params.dir / Path(folder) if is_wanted else None
