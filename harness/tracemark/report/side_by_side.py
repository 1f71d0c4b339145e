"""Two traces beside each other on the terminal."""

import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tracemark._support.masking import Masker
from tracemark._support.values import printable
from tracemark.judge.diff import TraceDiff
from tracemark.protocol.events import Event
from tracemark.report.timeline import describe_pair

_PIPED_WIDTH = 160
_MAX_VALUE = 80


def print_diff(
    found: TraceDiff, traces: tuple[Sequence[Event], Sequence[Event]], titles: tuple[str, str]
) -> None:
    """Print the rows of `found`, with credentials masked and long values cut where they differ."""
    masker = Masker(*traces)
    headline = f"The traces part at event {found.first + 1}"
    if field := found.field:
        headline += f", in {field.where[1:]}: {field.expected} against {field.actual}"
    table = Table(box=box.SIMPLE_HEAD, expand=True, pad_edge=False)
    table.add_column()
    for title in titles:
        table.add_column(justify="right")
        table.add_column(Text(printable(title)), ratio=1, overflow="fold")
    for *indexes, same in found.rows:
        cells = [Text("" if same else "≠")]
        left, right = (
            None if index is None else events[index]
            for index, events in zip(indexes, traces, strict=True)
        )
        for index, text in zip(indexes, describe_pair(left, right, _MAX_VALUE), strict=True):
            cells += [Text("" if index is None else str(index + 1)), Text(masker(text))]
        table.add_row(*cells, style="dim" if same else "yellow")
    print(printable(masker(headline)) + ".")
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)
