"""Undoing what a recorder did to the values of a run, as far as the vault allows.

A recorder replaces a secret by a marker, a path under an alias by `$alias/rest`, and any other
absolute path by `path-N`. It leaves paths inside longer text alone, so a reply may spell out the
path that its stage's output shows as a token. One run needs one spelling: we pair each token with
such text where there is some, and else make up a stand-in that `is_hidden` recognizes.

The Python recorder also takes every string for a path from its working directory. If that lies
under an alias, all text gets the alias in front and loses its doubled slashes.
"""

import json
import posixpath
import re
from collections.abc import Collection
from contextlib import suppress

from tracemark._support.values import Json, JsonObject
from tracemark.explore.archives.reading import Archive, as_object, as_objects, redacted_type
from tracemark.ir.models import LiteralExpr, ToolExecution, Workflow
from tracemark.reference.paths import find_base
from tracemark.reference.replies import UnreadableReply, parse_reply

HIDDEN = "[hidden]"
_ALIASED = re.compile(r"(\$[A-Za-z_][\w.-]*)(?:/(.*))?", re.DOTALL)
_NUMBERED = re.compile(r"path-[1-9]\d*")
_SHORTENED_SCHEME = re.compile(r"\b([a-z][a-z0-9+.-]{1,20}:/)(?!/)")
_CONTEXT = "\nReadable context:\n"
_STAND_INS: JsonObject = {"number": 0, "boolean": False, "array": [HIDDEN], "object": {}}
# A shorter value may be an ordinary word elsewhere in the run.
_MIN_SECRET = 6


def is_hidden(value: Json) -> bool:
    """Whether `value` is a stand-in, or a path that starts with one."""
    return isinstance(value, str) and (HIDDEN in value or value.startswith("/$"))


class Restorer:
    """Gives the values of one archive their original form, or a stand-in."""

    def __init__(self, archive: Archive, workflow: Workflow) -> None:
        # Values that the recorder redacted as credentials, and that other text gives away.
        self.secrets: set[str] = set()
        # Restored text that may not be exactly what the run had.
        self.inexact: set[str] = set()
        # Whether one alias stood for two folders, as it does through a symbolic link.
        self.saw_links = False
        self._roots: dict[str, str] = {}
        self._originals: dict[str, dict[str, None]] = {}
        self._tokens: dict[str, str] = {}
        self._prefix = _text_prefix(archive)
        self._pair_up(archive, workflow)
        self._all_aliases_show = not any(
            "path_ref" in event.args and "root_class" in event.args for event in archive.events
        )
        self._called_paths = {str(event.args.get("path_ref")) for event in archive.events}
        self._base_token = _base_token(archive, workflow)

    @property
    def alias_roots(self) -> list[str]:
        """The folders that hold no `path-N`, since the recorder would have used their alias."""
        return list(self._roots.values()) if self._all_aliases_show else []

    def fields(self, value: Json, paths: Collection[str], *, typed: bool = False) -> JsonObject:
        """An object restored. `paths` names the fields that hold a path."""
        return {
            name: self._path(item)
            if name in paths and isinstance(item, str)
            else self.value(item, typed=typed)
            for name, item in as_object(value).items()
        }

    def inputs(self, value: Json, paths: Collection[str], *, typed: bool = False) -> JsonObject:
        """As `fields`, but a relative path becomes the folder or file that it meant."""
        placed = {
            name: self._token_path(item)
            for name, item in as_object(value).items()
            if name in paths and isinstance(item, str)
        }
        return self.fields(value, paths, typed=typed) | placed

    def value(self, value: Json, *, typed: bool = False) -> Json:
        """`value` restored. A redacted part becomes `HIDDEN`, or if `typed` keeps its type."""
        if kind := redacted_type(value):
            return None if kind == "null" else _STAND_INS.get(kind, HIDDEN) if typed else HIDDEN
        if isinstance(value, dict):
            return {key: self.value(item, typed=typed) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, typed=typed) for item in value]
        return self._text(value) if isinstance(value, str) else value

    def reply_text(self, content: Json, size: int | None) -> str | None:
        """A reply's text, or None if it is lost. `size` is its true length in bytes, if known."""
        text = self.value(content or "")
        if not isinstance(text, str) or is_hidden(text):
            return None
        is_damaged = self._prefix and size is not None and len(text.encode()) != size
        return None if is_damaged else text

    def same_text(self, left: str, right: str) -> bool:
        """Whether the archive cannot tell two strings apart."""
        return self._tokens.get(left, left) == self._tokens.get(right, right)

    def _text(self, text: str) -> str:
        if originals := self._originals.get(text):
            original = next(iter(originals))
            if len(originals) > 1 or (self._prefix and "/" in original):
                self.inexact.add(original)
            return original
        if (plain := self._without_prefix(text)) != text:
            self.inexact.add(plain)
            self._tokens[plain] = text
            return plain
        return self._token_path(text)

    def _path(self, text: str) -> str:
        relative = (path for path in self._originals.get(text, ()) if not path.startswith("/"))
        return next(relative, None) or self._token_path(text)

    def _token_path(self, text: str) -> str:
        if aliased := _ALIASED.fullmatch(text):
            root = self._roots.setdefault(aliased[1], f"/{aliased[1]}")
            path = posixpath.normpath(posixpath.join(root, aliased[2] or ""))
        elif not _NUMBERED.fullmatch(text):
            return text
        elif text in self._originals:
            path = next(iter(self._originals[text]))
        elif self._base_token not in ("", text) and text in self._called_paths:
            # Most policies confine calls to the base, so here the replay is likeliest to go on.
            path = f"{self._token_path(self._base_token)}/{HIDDEN}/{text}"
        else:
            path = f"/{HIDDEN}/{text}"
        self._tokens[path] = text
        return path

    def _without_prefix(self, text: str) -> str:
        if self._prefix and text in (f"{self._prefix}.", self._prefix[:-1]):
            return ""
        if self._prefix and text.startswith(self._prefix):
            return _SHORTENED_SCHEME.sub(r"\1/", text.removeprefix(self._prefix))
        return text

    def _pair_up(self, archive: Archive, workflow: Workflow) -> None:
        """Follow the run, and pair each scrubbed value with the text that spells it out."""
        nodes = {node.id: node for node in workflow.nodes}
        stages = {event.stage_visit_id: event.stage_id for event in archive.events}
        readable: JsonObject = {}
        calls: list[JsonObject] = []
        said: JsonObject = {}
        for record in archive.vault:
            payload, stage = as_object(record.payload), stages.get(record.stage_visit_id, "")
            execution = nodes[stage].execution if stage else None
            match record.record_type:
                case "run_inputs":
                    readable |= {f"input.{name}": value for name, value in payload.items()}
                case "model_request":
                    self._pair_request(as_objects(payload.get("messages")), readable, calls)
                case "model_response":
                    calls = as_objects(payload.get("tool_calls"))
                    said = self._object_in(payload.get("content"))
                case "stage_snapshot":
                    output = as_object(payload.get("output"))
                    readable |= {f"{stage}.{name}": value for name, value in output.items()}
                    self._pair(said.get("output") if said.get("kind") == "final" else said, output)
                    calls, said = [], {}
                case "tool_result" | "policy_evaluation":
                    args = said.get("args")
                    if isinstance(execution, ToolExecution):
                        given = execution.args.items()
                        args = {k: arg.value for k, arg in given if isinstance(arg, LiteralExpr)}
                    self._pair(args, payload.get("args", payload.get("bound")))

    def _pair_request(
        self, messages: list[JsonObject], readable: JsonObject, calls: list[JsonObject]
    ) -> None:
        prompt = messages[1].get("content") if len(messages) == 2 else None
        if isinstance(prompt, str) and _CONTEXT in prompt:
            context = self._without_prefix(prompt).rpartition(_CONTEXT)[2]
            with suppress(ValueError, RecursionError):
                self._pair(json.JSONDecoder().raw_decode(context)[0], readable)
        echoes = (
            message["tool_calls"] for message in reversed(messages) if "tool_calls" in message
        )
        for echo, call in zip(as_objects(next(echoes, None)), calls, strict=False):
            text = as_object(echo.get("function")).get("arguments")
            self._pair(self._object_in(text), call.get("arguments"))

    def _object_in(self, text: Json) -> JsonObject:
        with suppress(UnreadableReply):
            return parse_reply(self._without_prefix(text)) if isinstance(text, str) else {}
        return {}

    def _pair(self, original: Json, scrubbed: Json) -> None:
        if redacted_type(scrubbed):
            if isinstance(original, str) and len(original) >= _MIN_SECRET:
                self.secrets.add(original)
        elif isinstance(original, dict) and isinstance(scrubbed, dict):
            for key in (key for key in original if key in scrubbed):
                self._pair(original[key], scrubbed[key])
        elif isinstance(original, list) and isinstance(scrubbed, list):
            for pair in zip(original, scrubbed, strict=False):
                self._pair(*pair)
        elif isinstance(original, str) and isinstance(scrubbed, str):
            self._pair_text(original, scrubbed)

    def _pair_text(self, original: str, token: str) -> None:
        aliased = _ALIASED.fullmatch(token)
        if not aliased and not _NUMBERED.fullmatch(token):
            return
        self._originals.setdefault(token, {})[original] = None
        self._tokens[original] = token
        if aliased and original.startswith("/"):
            path, rest = posixpath.normpath(original), posixpath.normpath(f"/{aliased[2] or ''}")
            root = path if rest == "/" else path.removesuffix(rest) or "/"
            is_elsewhere = rest != "/" and root == path
            self.saw_links |= is_elsewhere or self._roots.setdefault(aliased[1], root) != root


def path_inputs(workflow: Workflow) -> set[str]:
    """The inputs that hold a path. `cwd` does so whatever its type."""
    return {given.id for given in workflow.inputs if given.type == "path" or given.id == "cwd"}


def _base_token(archive: Archive, workflow: Workflow) -> str:
    """The `path-N` that stands for the folder at which relative paths start, if one does."""
    types = {given.id: given.type for given in workflow.inputs}
    for _, inputs in archive.payloads("run_inputs"):
        base = find_base(None, types, dict.fromkeys(types) | inputs)
        if base and _NUMBERED.fullmatch(base.folder):
            return base.folder
    return ""


def _text_prefix(archive: Archive) -> str:
    """What the recorder has put before all text, as words that we know show."""
    capabilities = {event.tool_call_id: event.capability for event in archive.events}
    known = [
        (capabilities.get(record.tool_call_id, ""), payload.get("capability"))
        for record, payload in archive.payloads("tool_result")
    ]
    for _, payload in archive.payloads("model_request"):
        known += [
            ("system", first.get("role")) for first in as_objects(payload.get("messages"))[:1]
        ]
    for word, text in known:
        if isinstance(text, str) and text.startswith("$") and text.endswith(f"/{word}"):
            return text.removesuffix(word)
    return ""
