"""The comments of a YAML file, so that rewriting the file can keep them."""

import re
from collections.abc import Iterator

import yaml

_COMMENT = re.compile(r"#[^\r\n]*")


def comments(data: bytes) -> Iterator[tuple[int, str]]:
    """Each comment of valid YAML, and the line that it speaks of: its own, or else the next."""
    if b"#" not in data:
        return
    text = yaml.reader.Reader(data).prefix(len(data)).strip("\ufeff\0")
    end, end_line = 0, 0
    for token in yaml.scan(text, Loader=yaml.CSafeLoader):
        start, stop = token.start_mark, token.end_mark
        assert start is not None
        assert stop is not None
        for found in _COMMENT.finditer(text, end, start.index):
            beside = text[text.rfind("\n", 0, found.start()) + 1 : found.start()].strip()
            yield (end_line if beside else start.line) + 1, found[0].rstrip()
        if getattr(token, "style", None) in ("|", ">"):
            header = text[start.index : stop.index].partition("\n")[0]
            yield from ((start.line + 1, found.rstrip()) for found in _COMMENT.findall(header))
        if stop.index >= end:
            end, end_line = stop.index, stop.line
