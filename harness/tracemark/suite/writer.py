"""Raw cases as a suite file that people can read, and that never replaces their own work."""

import hashlib
import io
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import yaml

from tracemark._support.documents import Dumper
from tracemark._support.files import read_text, write_atomic
from tracemark._support.values import Json, JsonObject, printable
from tracemark.errors import InputError
from tracemark.suite.discovery import SUFFIXES

_SHARED_KEYS = ("workflow", "target", "options", "inputs", "tools")
_FLOW_WIDTH = 80
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_SEAL = "# Written by Tracemark, which replaces this file only while it is unchanged ({}).\n"


class _CompactDumper(Dumper):
    def represent_data(self, data: Json) -> yaml.Node:
        node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            text = _as_json(data)
            # Quotes are mostly dropped in YAML, and text of several lines reads best as a block.
            is_small = len(text) - text.count('"') <= _FLOW_WIDTH and "\\n" not in text
            is_words = isinstance(data, list) and all(_is_word(item) for item in data)
            node.flow_style = is_small or is_words
        return node


def _is_word(value: Json) -> bool:
    return isinstance(value, str) and value.isidentifier()


def suite_text(cases: Sequence[JsonObject], comment: str = "", *, quick: bool = False) -> str:
    """What most cases give alike stands once, at the top.

    `quick` writes through libyaml, which does not indent lists.
    """
    writer = yaml.CSafeDumper if quick else _CompactDumper
    shared, own = {}, [dict(case) for case in cases]
    for key in (key for key in _SHARED_KEYS if all(key in case for case in cases)):
        texts = [json.dumps(case[key]) for case in cases]
        usual, count = Counter(texts).most_common(1)[0]
        for case, text in zip(own, texts, strict=True):
            if text == usual and (count > 1 or len(cases) == 1):
                shared[key] = case.pop(key)
    heading = "".join(f"# {line}\n" for line in printable(comment).splitlines())
    listed = "".join("  - " + _block(case, "    ", writer).lstrip(" ") for case in own)
    return f"{heading}{_block(shared, '', writer)}cases:\n{listed}"


def _block(mapping: JsonObject, indent: str, writer: type) -> str:
    """`mapping` with a key a line, however small it is."""
    node = _CompactDumper(io.StringIO(), sort_keys=False).represent_data(mapping)
    node.flow_style = False  # type: ignore[attr-defined]
    text = yaml.serialize(node, Dumper=writer, allow_unicode=True, width=96)
    # A block of text that keeps its last blank lines makes PyYAML close the document.
    return re.sub(r"(?m)^(?=.)", indent, re.sub(r"(?m)^\.\.\.\n", "", text)) if mapping else ""


def workflow_reference(workflow: Path, suite: Path) -> JsonObject:
    """The value of `workflow` by which a case in the file `suite` finds the file `workflow`."""
    return {"file": Path(os.path.relpath(workflow.resolve(), suite.resolve().parent)).as_posix()}


def suite_path(out: Path, stem: str) -> Path:
    """The file that `--out` means: `out` or, if that is a folder, `STEM.suite.yaml` in it."""
    return out / f"{stem}.suite.yaml" if out.is_dir() or not out.suffix else out


def check_replaceable(path: Path) -> None:
    """Raise unless `path` is a suite's name, and free or as `write_suite` left it."""
    if not path.name.endswith(SUFFIXES):
        raise InputError("this is no name for a suite", file=path, hint="end it in .suite.yaml")
    if os.path.lexists(path):
        seal, _, text = read_text(path).partition("\n")
        if f"{seal}\n" != _seal(text):
            cause = "the file is not as Tracemark wrote it, so it stays"
            raise InputError(cause, file=path, hint="choose another name, or remove the file")


def write_suite(path: Path, cases: Sequence[JsonObject], comment: str = "") -> None:
    """Write `cases` atomically, under a digest that shows later edits.

    Raises `InputError` as `check_replaceable` does.
    """
    check_replaceable(path)
    text = suite_text(cases, comment)
    write_atomic(path, _seal(text) + text)


def _seal(text: str) -> str:
    return _SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:8])
