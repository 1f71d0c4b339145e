"""The gate of one pytest session. Under xdist, workers run cases and the controller concludes."""

import json
from collections.abc import Generator
from pathlib import Path
from typing import Any, Self

import pytest

from tracemark._support.exiting import skip_last_collections
from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.backends.packages import settings_for
from tracemark.errors import InputError
from tracemark.gate import Gate, GateOptions, ReportFolder, finish_snapshot_update
from tracemark.plugin.garbage import MANY_CASES, collect_seldom
from tracemark.report.results import BackendRecord, CaseRecord, Results
from tracemark.suite.snapshot_files import SnapshotUpdate

RECORD = pytest.StashKey[CaseRecord]()
_NAME = "tracemark-run"

# The session's results, once it has concluded.
RESULTS = pytest.StashKey[Results]()


class GateRun:
    """A plugin that gathers the records of a session's cases, and concludes at its end."""

    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self._is_worker = hasattr(config, "workerinput")
        report = _report_folder(config)
        if report and not self._is_worker and not option.collectonly:
            report.begin(option.tracemark_backend)
        settings = settings_for(
            option.tracemark_backend,
            config.rootpath,
            timeout=option.tracemark_timeout,
            cell_vm=option.tracemark_cell_vm and Path(option.tracemark_cell_vm),
            packages=option.tracemark_package,
        )
        self.gate = Gate(
            GateOptions(
                option.tracemark_backend,
                settings,
                option.tracemark_known,
                option.tracemark_update_known,
                report,
                option.tracemark_shard,
                option.tracemark_cause,
                _snapshot_update(config),
            )
        )
        self._records: list[CaseRecord] = []
        self._problems: list[str] = []
        self._notes: list[str] = []
        self._finished = 0
        self._broken = False
        self._has_only_cases = False

    @classmethod
    def of(cls, config: pytest.Config) -> Self:
        """The session's one run, which is started on first use."""
        run = config.pluginmanager.get_plugin(_NAME)
        if not isinstance(run, cls):
            try:
                run = cls(config)
            except InputError as error:
                raise pytest.UsageError(printable(str(error))) from None
            config.pluginmanager.register(run, _NAME)
        return run

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Deselect the cases of other shards."""
        ids: dict[pytest.Item, str] = {
            item: case_id for item in items if (case_id := getattr(item, "case_id", None))
        }
        self._has_only_cases = 0 < len(ids) == len(items)
        if len(ids) > MANY_CASES:
            collect_seldom(config)
        chosen = self.gate.select(ids.values())
        if others := {item for item, case_id in ids.items() if case_id not in chosen}:
            config.hook.pytest_deselected(items=list(others))
            items[:] = [item for item in items if item not in others]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """A file that cannot be collected makes the run incomplete."""
        self._broken |= report.failed

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        """Keep a case's record or, in an xdist worker, send it with the report."""
        report = yield
        if record := item.stash.get(RECORD, None):
            del item.stash[RECORD]
            if self._is_worker:
                # As ASCII: xdist cannot send the lone surrogate that a backend's event may hold.
                report.tracemark = json.dumps(record.model_dump())
            else:
                self._records.append(record)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Count the finished tests, and take the records that workers send."""
        self._finished += report.when == "teardown"
        if not self._is_worker and (sent := vars(report).pop("tracemark", None)):
            self._records.append(CaseRecord.model_validate(json.loads(sent)))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """Take a worker's selection, problems and backends."""
        self._broken |= bool(error)
        if sent := getattr(node, "workeroutput", {}).get("tracemark"):
            self.gate.selection = sent["selection"]
            self._problems += sent["problems"]
            started = (BackendRecord.model_validate(info) for info in sent["infos"] if info["name"])
            self.gate.infos |= {info.backend: info for info in started}

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Close the backends. A worker then sends what it has, and the controller concludes."""
        self._problems += self.gate.close()
        if self._is_worker:
            session.config.workeroutput["tracemark"] = {  # type: ignore[attr-defined]
                "selection": self.gate.selection,
                "problems": self._problems,
                "infos": [info.model_dump() for info in self.gate.infos.values()],
            }
        elif not session.config.option.collectonly:
            ended = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
            self._conclude(session, ended and self._finished >= session.testscollected)

    @pytest.hookimpl(tryfirst=True)
    def pytest_unconfigure(self) -> None:
        """pytest now scans all objects twice for what tests have leaked, which cases do not."""
        if self._has_only_cases:
            skip_last_collections()

    def _conclude(self, session: pytest.Session, ended: bool) -> None:
        records = sorted(self._records, key=lambda record: (record.file, record.line))
        try:
            if (update := self.gate.options.snapshots) != "none" and records:
                remove = update == "all" and not session.config.getoption("no_cleanup", False)
                self._notes.append(finish_snapshot_update(records, remove=remove))
            results = self.gate.conclude(
                records, self._problems, complete=ended and not self._broken
            )
        except InputError as error:
            self._problems, status = [printable(str(error))], 2
        else:
            session.config.stash[RESULTS] = results
            self._problems, status = results.problems, int(bool(results.problems))
            options = self.gate.options
            asked_for = records or options.backends or options.known or options.report
            if not results.complete and not session.exitstatus:
                # pytest itself exits 0 after an xdist worker's internal error.
                self._problems, status = results.faults(), 2
            elif ended and asked_for and (idle := results.idle_backends()):
                self._problems, status = (
                    [*self._problems, f"no case ran on {', '.join(idle)}"],
                    status or 2,
                )
        session.exitstatus = session.exitstatus or status

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the notes, and what turned the gate red apart from cases."""
        for note in self._notes:
            terminalreporter.line(f"tracemark: {note}")
        for problem in self._problems:
            terminalreporter.line(f"tracemark: {mask(problem)}", red=True)


def _report_folder(config: pytest.Config) -> ReportFolder | None:
    if not config.option.tracemark_report:
        return None
    folder = Path(config.option.tracemark_report).absolute()
    junit = config.getoption("xmlpath", None)
    is_pytests = junit and Path(junit).resolve() == (folder / "junit.xml").resolve()
    return ReportFolder(folder, ["junit.xml"] if is_pytests else [])


def _snapshot_update(config: pytest.Config) -> SnapshotUpdate:
    """What syrupy's options ask for, so that one flag updates a project's snapshots and ours."""
    if config.getoption("update_snapshots", False):
        return "all"
    return "new" if config.getoption("update_new_snapshots_only", False) else "none"
