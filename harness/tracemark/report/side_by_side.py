"""Two traces beside each other on the terminal."""

import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tracemark._support.values import printable
from tracemark.judge.diff import TraceDiff
from tracemark.protocol.events import Event
from tracemark.protocol.trace import comparable, describe

_PIPED_WIDTH = 160


def print_diff(
    found: TraceDiff, traces: tuple[Sequence[Event], Sequence[Event]], titles: tuple[str, str]
) -> None:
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
        for index, events in zip(indexes, traces, strict=True):
            texts = (
                ("", "") if index is None else (str(index + 1), describe(comparable(events[index])))
            )
            cells += map(Text, texts)
        table.add_row(*cells, style="dim" if same else "yellow")
    print(printable(headline) + ".")
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)
