"""A model's load progress, and how it is shown."""

import sys
from typing import NamedTuple

from tracemark._support.values import printable


class Progress(NamedTuple):
    """One report of a load."""

    model: str
    fraction: float
    """Of the current step: downloading, loading the weights, or compiling the shaders."""
    text: str


class ProgressPrinter:
    """A line on stderr for each quarter of each step."""

    def __init__(self) -> None:
        self._shown: object = None

    def __call__(self, progress: Progress) -> None:
        step = progress.text.partition("[")[0]
        if (state := (step, int(progress.fraction * 4))) != self._shown:
            self._shown = state
            line = f"tracemark: {progress.model}: {step} {progress.fraction:.0%}"
            print(printable(line), file=sys.stderr, flush=True)
