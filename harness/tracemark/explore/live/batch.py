"""Running live cases, and telling the terminal and the report."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from tracemark import __version__
from tracemark._support.documents import dump_yaml
from tracemark._support.settings import Settings
from tracemark._support.values import printable
from tracemark.backends.base import BackendFault
from tracemark.backends.registry import open_backend
from tracemark.errors import SetupError
from tracemark.explore.interactive import openai_model
from tracemark.explore.live.cases import LiveCase
from tracemark.explore.live.model import BrowserModel, ServedModel
from tracemark.explore.live.runs import DEFAULT_TIMEOUT, LiveRun, LiveRunner, Watcher
from tracemark.explore.live.saving import save_runs
from tracemark.judge.diff import diff_traces
from tracemark.lab.session import WebLLMSession
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.report.results import BackendRecord, CaseRecord, Results
from tracemark.report.side_by_side import print_diff
from tracemark.report.terminal import print_summary
from tracemark.report.timeline import timeline_line
from tracemark.report.write import write_report
from tracemark.suite.writer import check_replaceable

BACKEND = "live"
_COUNTED = {"tool_call_started": "calls", "policy_denied": "denials", "cell_completed": "cells"}


class LiveReport:
    """The report in `folder`, written at once so that a killed run leaves no older, green one."""

    def __init__(self, folder: Path | None) -> None:
        self.backend = BackendRecord(backend=BACKEND)
        self.records: list[CaseRecord] = []
        self._folder = folder
        self.conclude(complete=False)

    def add(self, run: LiveRun, seconds: float) -> None:
        """A live run tests no clause of its case, so it covers none."""
        result, case = run.result, run.case.written
        record = CaseRecord.of(case, result, BACKEND, case.origin.file.resolve(), seconds)
        masker = result.masker()
        record.source = dump_yaml(masker(run.case.shown))
        record.keep_traces(result, run.reference_events if run.evidence else None, masker)
        self.records.append(record)

    def conclude(self, *, complete: bool) -> Results:
        """Write the report of the runs so far, and return its results."""
        results = Results(
            tracemark=__version__, complete=complete, backends=[self.backend], cases=self.records
        )
        if self._folder:
            write_report(results, self._folder)
        return results


def run_cases(
    cases: Sequence[LiveCase],
    model_name: str,
    base_url: str,
    settings: Settings,
    report: LiveReport,
    save: Path | None,
) -> int:
    """The exit status. What has run is saved and reported however the rest ends."""
    if save:
        check_replaceable(save)
    timeout = settings.timeout or DEFAULT_TIMEOUT
    settings = settings.model_copy(update={"timeout": timeout})
    model: ServedModel | BrowserModel
    if served := openai_model(model_name, base_url):
        model = ServedModel(served)
    else:
        model = BrowserModel(WebLLMSession(model_name or None, chromium=settings.chromium))
    runs: list[LiveRun] = []
    complete, described = False, ""
    try:
        with ExitStack() as stack:
            runtime = stack.enter_context(closing(open_backend("browser", settings)))
            stack.enter_context(closing(model))
            runner = LiveRunner(runtime, open_backend("reference", settings), model, timeout)
            runner.watcher = narrator = _Narrator()
            described = model.start()
            report.backend.name = model.name
            report.backend.version = f"{described}; {runtime.start().version}"
            for case in cases:
                _say("" if case.obstacle else f"{case.written.id}\n")
                started = time.perf_counter()
                runs.append(runner.run(case))
                report.add(runs[-1], time.perf_counter() - started)
                narrator.conclude(runs[-1], report.records[-1].seconds)
        complete = True
    except KeyboardInterrupt:
        _say("\n")
    except BackendFault as fault:
        raise SetupError(f"the runtime's page failed: {fault}") from None
    finally:
        results = report.conclude(complete=complete)
        if save:
            _save(save, runs, described)
    print_summary(results)
    return results.exit_status() if complete else 130


def _save(path: Path, runs: Sequence[LiveRun], model: str) -> None:
    if evidence := [run.evidence for run in runs if run.evidence and run.evidence.is_replayable]:
        for warning in save_runs(path, evidence, model):
            _say(f"warning: {warning}\n")
        _say(f"Saved {len(evidence)} of the runs in {path}\n")
    else:
        _say(f"No run can be replayed, so {path} was not written\n")


class _Narrator(Watcher):
    def __init__(self) -> None:
        self._is_mid_line = False

    def asked(self, request: ModelRequest) -> None:
        self._line("    model says ", end="")

    def heard(self, text: str) -> None:
        _say(text.replace("\n", "\\n"))

    def saw(self, event: Event) -> None:
        if event["kind"] not in ("run_started", "model_completed"):
            self._line(f"  {timeline_line(event)}")

    def conclude(self, run: LiveRun, seconds: float) -> None:
        result = run.result
        if run.case.obstacle:
            return
        kinds = Counter[str](event["kind"] for event in result.events)
        counts = [f"{noun} {kinds[kind]}" for kind, noun in _COUNTED.items() if kinds[kind]]
        tally = ", ".join([f"replies {len(result.script.requests)}", *counts, f"{seconds:.1f} s"])
        self._line(f"  {result.verdict} ({result.reason or tally})\n")
        traces = result.events, run.reference_events
        if run.evidence and (found := diff_traces(*traces)):
            print_diff(found, traces, ("browser", "reference"))

    def _line(self, text: str, end: str = "\n") -> None:
        _say("\n" * self._is_mid_line + text + end)
        self._is_mid_line = not end


def _say(text: str) -> None:
    sys.stdout.write(printable(text))
    sys.stdout.flush()
