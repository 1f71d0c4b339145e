"""The suite file of `tracemark record`, which is kept current while the proxy runs."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import shorten

from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.explore.recorded_loops import loop_case, split_runs, unchecked_case
from tracemark.explore.saving import check_writable, masked, replay_fault
from tracemark.provider.proxy import RecordingProxy, Turn
from tracemark.provider.transcripts import Transcript
from tracemark.suite.writer import write_suite

_COMMENT = "The replies and results were recorded. The expectations are what the reference did."
_NAME_CHARS = 60
# A long recording takes a while to write, and must leave the proxy most of the time.
_REST_FACTOR = 10


class RecordedSuite:
    """Writes a proxy's turns to `path`. Raises `InputError` now if it could not do so later."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        check_writable(path)
        self._path, self._warn = path, warn
        self._saved, self._rests_until = 0, 0.0
        # By a run's first turn: the replies that its case was made of, and the case.
        self._made: dict[Turn, tuple[list[Transcript], JsonObject]] = {}

    def try_saving(self, proxy: RecordingProxy) -> None:
        """Save what is new, so that even a killed process leaves its recording."""
        if proxy.ended == self._saved or (started := time.monotonic()) < self._rests_until:
            return
        self._saved = proxy.ended
        try:
            if cases := self._cases(proxy):
                write_suite(self._path, cases, _COMMENT)
        except InputError as error:
            self._warn(str(error))
        self._rests_until = started + (time.monotonic() - started) * _REST_FACTOR

    def finish(self, proxy: RecordingProxy) -> int:
        """Save everything, and return the number of cases. Warns of those that do not replay."""
        if not (cases := self._cases(proxy)):
            return 0
        try:
            write_suite(self._path, cases, _COMMENT)
        except InputError as error:
            spare = Path(tempfile.mkdtemp(prefix="tracemark-")) / self._path.name
            write_suite(spare, cases, _COMMENT)
            hint = f"the recording is in {spare}"
            raise InputError(error.cause, file=self._path, hint=hint) from None
        for case in cases:
            if fault := replay_fault(case):
                self._warn(f"the case {case['name']!r} needs an edit: {fault}")
        return len(cases)

    def _cases(self, proxy: RecordingProxy) -> list[JsonObject]:
        names = Counter[str]()
        made = [self._case(run) for run in split_runs(list(proxy.turns))]
        cases = []
        # Masked before it is named, since a name cuts the prompt short.
        for case in masked(made, list(proxy.secrets)):
            name = shorten(str(case["prompt"])[: 4 * _NAME_CHARS], _NAME_CHARS, placeholder=" …")
            name = "".join(filter(str.isprintable, name)).strip("… ") or "a run"
            names[name] += 1
            cases.append({"name": name + f" #{names[name]}" * (names[name] > 1), **case})
        return cases

    def _case(self, run: Sequence[Turn]) -> JsonObject:
        heard = [turn.heard for turn in run]
        if run[0] not in self._made or self._made[run[0]][0] != heard:
            try:
                case = loop_case(run)
            except InputError:
                case = unchecked_case(run)
            self._made[run[0]] = heard, case
        return self._made[run[0]][1]
