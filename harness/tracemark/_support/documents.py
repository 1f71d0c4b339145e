"""YAML 1.2 and JSON documents that remember the line of every key and item."""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, get_args, get_type_hints

import yaml
from pydantic import BaseModel, ValidationError

from tracemark._support.files import read_bytes
from tracemark._support.values import MAX_DEPTH, Json, NotJsonError, show, to_json
from tracemark.errors import InputError, did_you_mean

MAX_ALIAS_EXPANSION = 4_000_000

# pydantic's names for a fault in a model, and for the same in a dataclass.
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_NO_MAPPING = ("model_type", "dataclass_type")

Route: TypeAlias = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Document:
    """A parsed file."""

    file: Path
    value: Json = None
    # By id() of each mapping and list: the line of each of its keys or indexes.
    lines: dict[int, dict[str | int, int]] = field(default_factory=dict)

    def line(self, *route: str | int) -> int:
        """The line of the deepest part of `route` that exists. Other steps are passed over."""
        value: Any = self.value  # `lines` knows its shape.
        line = 1
        for step in route:
            if step in self.lines.get(id(value), ()):
                line, value = self.lines[id(value)][step], value[step]
        return line

    def error(self, cause: str, *route: str | int, hint: str = "") -> InputError:
        """An error at the line of `route`."""
        return InputError(cause, file=self.file, line=self.line(*route), hint=hint)

    def validate(self, model: type[Model], value: Json, *route: str | int) -> Model:
        """`value`, which stands at `route`, as a `model`; or an error with its line."""
        try:
            return model.model_validate(value)
        except ValidationError as error:
            cause, inner, hint = explain(error, model)
            raise self.error(cause, *route, *inner, hint=hint) from None


def explain(error: ValidationError, model: type) -> tuple[str, Route, str]:
    """The cause, place and hint of the most telling fault that pydantic found."""
    faults = error.errors(include_url=False)
    # A mistyped key also makes a required one missing, so it goes first.
    fault = max(faults, key=lambda f: (f["type"] in _UNKNOWN_KEY, len(f["loc"])))
    # A step in angle brackets is the tag of a union's member, which no file writes.
    route = tuple(step for step in fault["loc"] if not re.fullmatch(r"<\w+>", str(step)))
    if fault["type"] in _UNKNOWN_KEY:
        key = str(route[-1])
        return f"unknown key {key!r}", route, did_you_mean(key, _keys_at(model, route[:-1]))
    if fault["type"] == "missing":
        return f"the key {route[-1]!r} is missing", route, ""
    name = ".".join(str(step) for step in route)
    if fault["type"] == "value_error":
        cause = fault["msg"].removeprefix("Value error, ")
    else:
        cause = fault["msg"].removeprefix("Input ")
        cause = "should be a valid dictionary" if fault["type"] in _NO_MAPPING else cause
        cause += f", got {show(fault['input'], 60)}"
    return f"{name}: {cause}" if name else cause, route, ""


def _keys_at(model: type, route: Route) -> set[str]:
    models = [model]
    for step in route:
        types = [_fields_of(m).get(str(step)) for m in models]
        models = [inner for annotation in types for inner in _models_in(annotation)] or models
    return {key for m in models for key in _fields_of(m)}


def _fields_of(model: type[Any]) -> dict[str, Any]:
    """The type of each key that a file may write."""
    if issubclass(model, BaseModel):
        return {
            str(f.validation_alias or key): f.annotation for key, f in model.model_fields.items()
        }
    types = get_type_hints(model)
    return {each.name: types[each.name] for each in fields(model)}


def _models_in(annotation: Any) -> list[type]:
    if inner := get_args(annotation):
        return [model for part in inner for model in _models_in(part)]
    if not isinstance(annotation, type):
        return []
    return [annotation] if issubclass(annotation, BaseModel) or is_dataclass(annotation) else []


def load_document(file: Path) -> Document:
    """Read and parse `file`. Raises `InputError` if either fails."""
    return parse_document(read_bytes(file), file)


def parse_document(data: bytes | str, file: Path) -> Document:
    """The one document in `data`. Raises `InputError`, with `file` and the line, if it is none."""
    builder = _Builder(Document(file))
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
        text = _join_surrogates(text)
        builder.take(iter(yaml.CSafeLoader(text).get_event, None))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        cause = " ".join(filter(None, ("not valid YAML:", error.problem, error.context)))
        raise InputError(cause, file=file, line=mark.line + 1 if mark else None) from None
    except UnicodeDecodeError as error:
        raise _unreadable(file, error.object[: error.start], error.reason) from None
    except yaml.reader.ReaderError as error:
        raise _unreadable(file, text.encode()[: error.position], error.reason) from None
    return builder.document


def _unreadable(file: Path, before: bytes, cause: str) -> InputError:
    line = before.count(b"\n") + 1
    return InputError(f"not readable text: {cause}", file=file, line=line, hint="save it as UTF-8")


_SURROGATE_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_ESCAPE = re.compile(rf"({_SURROGATE_PAIR.pattern})|\\.")


def _join_surrogates(text: str) -> str:
    """Respell JSON's surrogate pairs, which libyaml refuses, as YAML's one long escape."""
    if not _SURROGATE_PAIR.search(text):
        return text

    def respell(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[0]
        character = json.loads(f'"{escape[1]}"')
        return f"\\U{ord(character):08X}"

    # Only double-quoted scalars have escapes. They are found in a copy of the same length.
    scannable = _SURROGATE_PAIR.sub(lambda _: "\\u0020" * 2, text)
    parts: list[str] = []
    done = 0
    for token in yaml.scan(scannable, Loader=yaml.CSafeLoader):
        if isinstance(token, yaml.ScalarToken) and token.style == '"':
            assert token.start_mark is not None
            assert token.end_mark is not None
            start, end = token.start_mark.index, token.end_mark.index
            parts += text[done:start], _ESCAPE.sub(respell, text[start:end])
            done = end
    return "".join(parts) + text[done:]


_WORDS: dict[str, Json] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<integer>[-+]?[0-9]{1,400})|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
_MERGE = "<<"


@lru_cache(maxsize=4096)
def plain_scalar(text: str) -> Json:
    """What unquoted `text` means in YAML 1.2's core schema."""
    if text in _WORDS:
        return _WORDS[text]
    if not (number := _NUMBER.fullmatch(text)):
        return text
    if number.lastgroup == "special":
        raise NotJsonError("a number is not finite")
    if number.lastgroup == "float":
        return to_json(float(text))
    return to_json(int(text, 10 if number.lastgroup == "integer" else 0))


@dataclass(slots=True)
class _Open:
    """A mapping or list whose end has not been read yet."""

    value: Any
    lines: dict[str | int, int]
    anchor: str | None
    line: int
    wants_key: bool
    key: str | None = None
    merging: bool = False
    merged: list[Json] = field(default_factory=list)
    size: int = 1
    depth: int = 1


class _Builder:
    """Builds values from parser events without recursion, so that limits hold on the way."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.stack: list[_Open] = []
        self.anchors: dict[str | None, tuple[Json, int, int]] = {}
        self.expansion = 0
        self.line = 1

    def fault(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, file=self.document.file, line=self.line, hint=hint)

    def take(self, events: Iterable[Any]) -> None:
        for event in events:
            kind = type(event)
            if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self.close()
                continue
            self.line = event.start_mark.line + 1
            if kind is yaml.ScalarEvent:
                self.scalar(event)
            elif kind is yaml.MappingStartEvent:
                self.open(event, {})
            elif kind is yaml.SequenceStartEvent:
                self.open(event, [])
            elif kind is yaml.AliasEvent:
                self.alias(event.anchor)

    def too_deep(self) -> InputError:
        return self.fault(f"nested deeper than the limit of {MAX_DEPTH} levels")

    def open(self, event: Any, value: Json) -> None:
        if event.tag:
            raise self.fault(f"the tag {event.tag} is not supported")
        if len(self.stack) == MAX_DEPTH:
            raise self.too_deep()
        self.stack.append(_Open(value, {}, event.anchor, self.line, type(value) is dict))

    def scalar(self, event: Any) -> None:
        value = text = event.value
        if (tag := event.tag) and tag != "tag:yaml.org,2002:str":
            raise self.fault(f"the tag {tag} is not supported")
        plain = not event.style and not tag
        if self.stack and (parent := self.stack[-1]).wants_key:
            # A suite has a few keys, many times over.
            value = sys.intern(text)
            parent.merging = plain and text == _MERGE
        elif plain:
            try:
                value = plain_scalar(text)
            except NotJsonError as error:
                raise self.fault(str(error), "quote it if it is text") from None
        self.add(value, event.anchor, 1 + len(text) // 64, 0)

    def alias(self, anchor: str) -> None:
        if anchor not in self.anchors:
            raise self.fault(f"the alias *{anchor} has no finished anchor before it")
        value, size, depth = self.anchors[anchor]
        self.expansion += size
        if self.expansion > MAX_ALIAS_EXPANSION:
            raise self.fault(f"aliases expand past the limit of {MAX_ALIAS_EXPANSION:,} values")
        if len(self.stack) + depth > MAX_DEPTH:
            raise self.too_deep()
        self.add(value, None, size, depth)

    def close(self) -> None:
        done = self.stack.pop()
        self.line = done.line
        for source in done.merged:
            if not isinstance(source, dict):
                raise self.fault("`<<` merges a mapping or a list of mappings")
            for key, item in source.items():
                done.value.setdefault(key, item)
                done.lines.setdefault(key, self.document.lines[id(source)][key])
        self.document.lines[id(done.value)] = done.lines
        self.add(done.value, done.anchor, done.size, done.depth)

    def add(self, value: Json, anchor: str | None, size: int, depth: int) -> None:
        if anchor:
            self.anchors[anchor] = value, size, depth
        if not self.stack:
            self.finish(value)
            return
        parent = self.stack[-1]
        parent.size += size
        if depth >= parent.depth:
            parent.depth = depth + 1
        if parent.wants_key:
            self.start_key(parent, value)
        elif parent.key is None:
            parent.lines[len(parent.value)] = self.line
            parent.value.append(value)
        else:
            if parent.merging:
                parent.merged.extend(value if isinstance(value, list) else [value])
            else:
                parent.value[parent.key] = value
            parent.wants_key, parent.merging = True, False

    def start_key(self, parent: _Open, key: Json) -> None:
        if not isinstance(key, str):
            raise self.fault("a key must be text")
        if key in parent.lines:
            raise self.fault(f"the key {key!r} is repeated; it is on line {parent.lines[key]} too")
        parent.key, parent.wants_key = key, False
        if not parent.merging:
            parent.lines[key] = self.line

    def finish(self, value: Json) -> None:
        # An empty document, as a closing `---` makes, holds nothing to lose.
        if value is None:
            return
        if self.document.value is not None:
            raise self.fault("a second YAML document starts here", "keep one document in a file")
        self.document.value = value


class Dumper(yaml.SafeDumper):
    """Writes YAML that reads back the same under 1.2's rules, with no aliases."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Quote what is unprintable or reads as a number, and write several lines as a block."""
        if not text.replace("\n", "").isprintable() or _NUMBER.fullmatch(text):
            style = '"'
        else:
            style = "|" if "\n" in text else ""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style or None)


Dumper.add_representer(str, Dumper.represent_text)


def dump_yaml(value: Json) -> str:
    """YAML that `parse_document` reads back as `value`."""
    return yaml.dump(
        value,
        Dumper=Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=False,
        width=100,
    )
