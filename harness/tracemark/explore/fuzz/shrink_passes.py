"""Shrink passes: each gives smaller versions of a draft, the largest reductions first.

Many versions are invalid, which the reference finds out before a backend is asked.
"""

import json
import re
from collections.abc import Callable, Iterator
from string import ascii_letters
from typing import Literal, cast

from tracemark._support.values import Json
from tracemark.explore.strategies.drafts import Draft
from tracemark.explore.strategies.sources import TOKEN
from tracemark.ir.catalog import BASE_TYPES

_SOURCE_KEYS: tuple[Literal["workflow", "source"], ...] = ("workflow", "source")
_CODE_KEYS = (*_SOURCE_KEYS, "cells")
# The most tokens that one step removes: enough for a comparison or an argument.
_MAX_TOKENS = 8
_DECLARED = re.compile(
    r"(?m)^\s*(?:workflow|stage(?: @\w+)?) (\w+)|^\s*(\w+): (?:string|bool|path|number|json)\b"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PLAIN_OPERANDS = ("1", '"a"', "[]")
ShrinkPass = Callable[[Draft], Iterator[Draft]]


def _parts(value: Json) -> Iterator[Json]:
    """`value` with one item left out, at any depth, the outer ones first."""
    if isinstance(value, dict):
        keys = [key for key in value if key not in _CODE_KEYS]
        yield from ({k: v for k, v in value.items() if k != key} for key in keys)
        yield from (value | {key: part} for key in value for part in _parts(value[key]))
    elif isinstance(value, list):
        yield from (value[:index] + value[index + 1 :] for index in range(len(value)))
        for index, item in enumerate(value):
            yield from ([*value[:index], part, *value[index + 1 :]] for part in _parts(item))
    elif type(value) is int and value > 0:
        yield value // 2


def _without_a_part(draft: Draft) -> Iterator[Draft]:
    # Every key of a draft is optional, so it stays one whatever is left out.
    return cast(Iterator[Draft], _parts(cast(Json, draft)))


def _with_source(draft: Draft, text: str) -> Draft:
    return draft | {"workflow": text} if "workflow" in draft else draft | {"source": text}


def _in_code(shrink: Callable[[str], Iterator[str]]) -> ShrinkPass:
    def shrink_pass(draft: Draft) -> Iterator[Draft]:
        for key in filter(draft.__contains__, _SOURCE_KEYS):
            yield from (_with_source(draft, text) for text in shrink(draft[key]))
        for index, code in enumerate(cells := draft.get("cells", ())):
            for text in shrink(code):
                yield draft | {"cells": [*cells[:index], text, *cells[index + 1 :]]}

    return shrink_pass


def _block_end(lines: list[str], start: int) -> int:
    """The index after the line `start` and the block that it opens."""
    depth = 0
    for index in range(start, len(lines)):
        depth += lines[index].rstrip().endswith("{") - lines[index].lstrip().startswith("}")
        if depth <= 0:
            return index + 1
    return start + 1


def _declared(text: str) -> list[str]:
    return list(dict.fromkeys(head or field for head, field in _DECLARED.findall(text)))


def _names(text: str) -> Iterator[str]:
    """Without a stage or a field, and without every line that mentions it."""
    lines = text.splitlines(keepends=True)
    for name in reversed(_declared(text)[1:]):
        gone = {
            index
            for start, line in enumerate(lines)
            if name in TOKEN.findall(line)
            for index in range(start, _block_end(lines, start))
        }
        yield "".join(line for index, line in enumerate(lines) if index not in gone)


def _lines(text: str) -> Iterator[str]:
    lines = text.splitlines(keepends=True)
    for start, line in enumerate(lines):
        before, end = "".join(lines[:start]), _block_end(lines, start)
        yield before + "".join(lines[end:])
        if line.lstrip().startswith("exec:"):
            yield before + re.sub(r"exec:.*", 'prompt: "a"', line) + "".join(lines[end:])
        if line.lstrip().startswith("transition if"):
            yield before + re.sub(r"if .* =>", "else =>", line) + "".join(lines[end:])


def _groups(text: str) -> list[tuple[int, int]]:
    """The spans of brackets on one line, each with the name that it calls, the widest first."""
    spans, opened = [], list[tuple[str, int]]()
    for token in TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            callee = re.search(r"[\w.]*\Z", text[max(token.start() - 30, 0) : token.start()])
            opened.append((token[0], token.start() - len(callee[0] if callee else "")))
        elif opened and token[0] == _CLOSERS[opened[-1][0]]:
            spans.append((opened.pop()[1], token.end()))
    return sorted((s for s in spans if "\n" not in text[s[0] : s[1]]), key=lambda s: s[0] - s[1])


def _brackets(text: str) -> Iterator[str]:
    spans = _groups(text)
    for start, end in spans:
        inner = [text[a:b] for a, b in spans if start < a and b < end]
        content = re.sub(r"\A[\w.]*.|.\Z", "", text[start:end])
        for new in dict.fromkeys([*_PLAIN_OPERANDS, *inner, content, *content.split(", ")]):
            yield text[:start] + new + text[end:]


def _joined(head: str, tail: str) -> str:
    """Without the blank that a removal leaves over."""
    if head.rstrip(" ")[-1:] in ("", "\n", "(", "[", "{"):
        return head + tail.lstrip(" ")
    return (head.rstrip(" ") if tail[:1] in " \n,)];" else head) + tail


def _plain_token(token: str) -> str:
    if token[0] == '"':
        return '"a"'
    if token[0].isdigit() or (len(token) == 1 and token.islower()):
        return "1"
    return "bool" if token in BASE_TYPES else token


def _tokens(text: str) -> Iterator[str]:
    tokens = list(TOKEN.finditer(text))
    for index, token in enumerate(tokens):
        start = token.start()
        for last in reversed(tokens[index : index + _MAX_TOKENS]):
            if "\n" not in text[start : last.end()]:
                yield _joined(text[:start], text[last.end() :])
        if (plain := _plain_token(token[0])) != token[0]:
            yield text[:start] + plain + text[token.end() :]


def _merged_cells(draft: Draft) -> Iterator[Draft]:
    if len(cells := draft.get("cells", ())) > 1:
        yield draft | {"cells": ["\n".join(cell.rstrip() for cell in cells)]}


def _renamings(draft: Draft) -> Iterator[Draft]:
    """One name made plain, in the code and wherever the answers use it as a key."""
    for key in filter(draft.__contains__, _SOURCE_KEYS):
        text = draft[key]
        words = set(TOKEN.findall(text))
        for name in (name for name in _declared(text) if len(name) > 1):
            is_field = not re.search(rf"(workflow|stage|@\w+) {name}\b", text)
            letters = ascii_letters if is_field else ascii_letters.swapcase()
            fresh = next(letter for letter in letters if letter not in words)
            renamed = json.dumps(_with_source(draft, "")).replace(f'"{name}":', f'"{fresh}":')
            # A name that is also a word of the language must stay where it is that word.
            for pattern in (
                rf"\b{name}\b",
                rf"\b{name}\b(?=: (?:string|bool|path|number|json)| {{)",
            ):
                yield _with_source(json.loads(renamed), re.sub(pattern, fresh, text))


PASSES: tuple[ShrinkPass, ...] = (
    _in_code(_names),
    _in_code(_lines),
    _without_a_part,
    _merged_cells,
    _renamings,
    _in_code(_brackets),
    _in_code(_tokens),
)
