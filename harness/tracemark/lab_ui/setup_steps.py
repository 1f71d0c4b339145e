"""The steps of a first installation or build, which every part announces on stderr."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from typing import TextIO, cast

_ANNOUNCEMENT = re.compile(r"^tracemark: (.+) …$", re.M)


@contextmanager
def reporting_steps(report: Callable[[str], None]) -> Iterator[None]:
    """Give `report` the title of each step that starts, in any thread. stderr still gets it."""
    with redirect_stderr(cast(TextIO, _Tee(sys.stderr, report))):
        yield


class _Tee:
    def __init__(self, stream: TextIO, report: Callable[[str], None]) -> None:
        self._stream, self._report = stream, report

    def write(self, text: str) -> int:
        for title in _ANNOUNCEMENT.findall(text):
            self._report(title)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)
