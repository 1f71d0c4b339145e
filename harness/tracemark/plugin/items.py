"""A suite file as a pytest collector, and each case on each backend as an item."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from warnings import WarningMessage

import pytest

from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.errors import InputError
from tracemark.kinds.foreign import left_out_note, load_found_suite
from tracemark.kinds.loading import load_suite
from tracemark.plugin.garbage import MANY_CASES, collect_seldom, collection_paused
from tracemark.plugin.run import RECORD, GateRun
from tracemark.suite.case import Case


class SuiteFile(pytest.File):
    """A `*.suite.yaml`. Another tool's is left out with a warning, unless the user names it."""

    def collect(self) -> Iterator[pytest.Item]:
        load = load_suite if self.session.isinitpath(self.path) else load_found_suite
        try:
            with collection_paused():
                cases = load(self.path)
                if len(cases or ()) > MANY_CASES:
                    collect_seldom(self.config)
        except InputError as error:
            raise self.CollectError(printable(mask(str(error)))) from None
        if cases is None:
            self._warn_left_out()
            return
        run = GateRun.of(self.config)
        for case in cases:
            # `::` parts a node id.
            name = printable(case.name).replace("\n", "\\n").replace("::", ":\\:")
            for backend in run.gate.backends:
                suffix = f"[{backend}]" if len(run.gate.backends) > 1 else ""
                yield CaseItem.from_parent(self, name=name + suffix, case=case, backend=backend)

    def _warn_left_out(self) -> None:
        # Not through `warnings.warn`, which a project's filters may hide or turn into an error.
        warning = pytest.PytestCollectionWarning(
            printable(f"tracemark {left_out_note(self.nodeid)}")
        )
        message = WarningMessage(warning, type(warning), str(self.path), 1)
        arguments = {"when": "collect", "nodeid": self.nodeid, "location": None}
        self.ihook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": message, **arguments}
        )


class CaseItem(pytest.Item):
    """A case on one backend. It is skipped if unsupported, and xfails as a known failure."""

    def __init__(self, *, case: Case, backend: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case, self.case_id, self.backend = case, case.id, backend
        self.extra_keyword_matches.update(case.covers)

    def runtest(self) -> None:
        try:
            result, record = GateRun.of(self.config).gate.check(self.case, self.backend)
        except InputError as error:
            # xdist would show `pytest.exit` as a crashed worker, without the message.
            self.session.shouldstop = "a backend cannot be set up"
            raise _CaseFailed(printable(str(error))) from None
        self.stash[RECORD] = record
        if coverage := self.config.pluginmanager.get_plugin("tracemark-coverage"):
            coverage.reached.add(result)
        if record.verdict == "unsupported":
            reason = printable(f"unsupported on {self.backend}: {record.reason}")
            raise pytest.skip.Exception(reason, _use_item_location=True)
        if record.verdict == "known":
            pytest.xfail(printable(record.reason))
        # With --runxfail, a known failure gets here.
        if record.verdict != "pass":
            raise _CaseFailed(record.detail)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _CaseFailed | pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.origin.line() - 1, self.name


class _CaseFailed(Exception):
    """Holds the failure as people read it; a traceback would add nothing."""
