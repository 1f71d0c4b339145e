"""JSON and YAML files, read as data that can still say on which line a part stands."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tracemark._support.documents import Document, load_document, parse_document
from tracemark._support.files import read_text
from tracemark._support.values import MAX_DEPTH, Json, JsonObject
from tracemark.errors import InputError
from tracemark.ir.faults import LineOf

DATA_SUFFIXES = (".json", ".yaml", ".yml")


class Data(NamedTuple):
    """A parsed file. `line_of(*route)` gives the line of a part."""

    value: Json
    line_of: LineOf


def read_data(file: Path) -> Data:
    """JSON has its own parser: YAML's refuses some JSON strings, and changes U+0085 in others."""
    if file.suffix.lower() != ".json":
        document = load_document(file)
        return Data(document.value, document.line)
    text = read_text(file)
    outline = cache(lambda: _outline(text, file))
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {_slip(text, error.pos) or error.msg}"
        raise InputError(cause, file=file, line=error.lineno) from None
    except (KeyError, ValueError, RecursionError) as error:
        found = outline()
        line = found.line if isinstance(found, InputError) else None
        raise InputError(_cause(error), file=file, line=line) from None

    def line_of(*route: str | int) -> int | None:
        found = outline()
        return found.line(*route) if isinstance(found, Document) else None

    return Data(value, line_of)


def _slip(text: str, offset: int) -> str | None:
    """The usual mistake, if it is one, that stops the parser at `offset`."""
    if not text.strip():
        return "the file is empty"
    if text.startswith(("//", "/*", "#"), offset):
        return "JSON has no comments"
    if text.startswith("```", offset):
        return "remove the Markdown fence around it"
    # Newer Pythons stop at the comma, and say so themselves.
    if text.startswith(("]", "}"), offset) and text[:offset].rstrip().endswith(","):
        return "a trailing comma stands before this bracket"
    return None


def _without_repeats(pairs: list[tuple[str, Json]]) -> JsonObject:
    members = {}
    for key, value in pairs:
        if key in members:
            raise KeyError(key)
        members[key] = value
    return members


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"the key {error.args[0]!r} is repeated"
    if isinstance(error, RecursionError):
        return f"nested deeper than the limit of {MAX_DEPTH} levels"
    return "an integer has more digits than any double"


def _outline(text: str, file: Path) -> Document | InputError:
    """The JSON text as YAML, for its lines alone. What YAML would trip on is blanked out."""
    plain = text.encode("ascii", "replace").replace(b"\t", b" ").replace(b"\x7f", b"?")
    try:
        return parse_document(plain.replace(b"\\u", b"\\t"), file)
    except InputError as error:
        return error
