"""The coverage of workflows in a pytest session. Under xdist, the controller adds it up."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tracemark._support.values import printable
from tracemark.errors import InputError
from tracemark.explore.coverage.measure import SuiteCoverage
from tracemark.explore.coverage.report import coverage_lines, shortfalls, write_coverage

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

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        """Conclude before the gate does, since its page links to that of coverage."""
        option, found = session.config.option, self.reached.by_place()
        if (output := getattr(session.config, "workeroutput", None)) is not None:
            output[_KEY] = self.reached.dump()
        elif not option.collectonly:
            self._lines = coverage_lines(found)
            self._problems = shortfalls(found, option.tracemark_min_coverage)
            try:
                if option.tracemark_report:
                    folder = session.config.invocation_params.dir / Path(option.tracemark_report)
                    write_coverage(found, folder)
            except InputError as error:
                self._problems.append(printable(str(error)))
        yield
        session.exitstatus = session.exitstatus or int(bool(self._problems))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the figures, and what falls short."""
        for line in self._lines:
            terminalreporter.line(line)
        for problem in self._problems:
            terminalreporter.line(f"tracemark: {problem}", red=True)
