"""Masking credentials in what we write: credential headers, and passwords and keys in URLs.

A credential is recognized by where it stands, in data or spelled out in text. Once recognized, it
is masked wherever else it occurs, such as in the input that it came from, in a cut value, or
across the pieces of a reply's `stream`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import TypeVar, cast

import orjson

MASK = "***"
Value = TypeVar("Value")

# A shorter secret is masked only where it is recognized: elsewhere it may be an ordinary word.
_MIN_SECRET = 6
# The shortest and the longest part of a secret that is looked for beside a cut.
_MIN_PART, _MAX_PART = 4, 512
# Text with none of these holds nothing to recognize, which spares most values the patterns.
_HINTS = (
    "://", "auth", "cookie", "headers", "bearer", "curl ", "-key", "-token", "-secret", "-password"
)  # fmt: skip
_STREAM_KEY = '"stream":['
_SENSITIVE = "auth(?!or(?!i))|cookie|key|token|secret|passw|credential|signature|session|jwt"
_SENSITIVE_NAME = re.compile(_SENSITIVE, re.I)
_HEADER_ANYWHERE = re.compile(
    r"proxy-authorization|set-cookie|private-token|[\w-]*(?:api|subscription)-key"
    r"|x-[\w-]*(?:key|token|secret|auth|authorization|password)",
    re.I,
)
_SCHEME = re.compile(r"(?:bearer|basic|digest|token|negotiate|apikey|bot) +(?=\S)", re.I)
_QUOTE = r"""\\{0,15}["']"""
_TEXT = r"""[^"'\\\n]{1,8192}+"""
_NAMED = re.compile(
    rf"(?<![\w-])(?=[\w-]{{0,60}}?(?:{_SENSITIVE}))(?P<name>[\w-]{{3,80}}+)(?="
    # As a mismatch has it, as JSON and Python spell it, and as a line of a request. The value is
    # only looked at, since that of an ordinary name may itself spell a header.
    rf": expected (?:{_QUOTE}(?P<a>{_TEXT}){_QUOTE}|\w+)(?:, got {_QUOTE}(?P<b>{_TEXT}))?"
    rf"|(?:{_QUOTE})?\s{{0,8}}[:=,]\s{{0,8}}\[?{_QUOTE}(?P<c>{_TEXT})"
    rf"|: {{0,8}}+(?P<d>{_TEXT}))",
    re.I,
)
_IN_HEADERS = re.compile(r"""headers\W{0,20}?(?:\.|[{\[][^}]*|[:=] ?\\*["'])\Z""")
_BEFORE_HEADERS = "headers={"
_QUERY = r"[?&#](?i:api[_-]?key|(?:access_|auth_)?token|passw(?:or)?d|(?:client_)?secret)="
_KEY, _SIGNATURE = "[?&](?i:key)=", "[?&](?i:sig|(?:x-amz-|x-goog-)?signature)="
_QUERY_KEY = re.compile(f"{_QUERY}|{_KEY}|{_SIGNATURE}")
_USER = r"""://[^\s/:@"'\\\[]{0,256}+:"""
_USER_OR_EMAIL = r"""://[^\s/:"'\\\[]{0,256}+:"""
_BY_PLACE = re.compile(
    # After the colon, digits that end the host are a port.
    rf"""{_USER_OR_EMAIL}(?!\d+[?#,])([^\s/"'\\]{{1,2048}})(?=@)"""
    # A password that was not percent-encoded. What could be a port, or stand for one, is none.
    rf"""|{_USER}(?!\d*[/?#,']|[{{$<%])((?:[^\s"\\@]|\\{{1,15}}'){{1,256}})(?=@)"""
    rf"""|{_USER}(?!\d*…)([^\s/"'\\@…]{{1,2048}})(?=…)"""
    r"|://([\w-]{20,2048}+)(?=@)"
    rf"""|{_QUERY}([^\s&#"'\\]+)"""
    r"|\bBearer (?=[\w.~+/-]{0,200}\d)([\w.~+/=-]{8,})"
    # `key` often names an ordinary thing, so its value must look random.
    rf"|{_KEY}(AIza[\w-]{{20,}}+|[0-9a-f]{{32,}}+|(?=[A-Za-z]{{0,64}}\d)[A-Za-z\d]{{24,}}+)(?![\w./-])"
    rf"|{_SIGNATURE}([\w%+/=-]{{16,}}+)"
)
# Other commands take `-u 1000:1000`. With no password, a long user name is the key.
_CURL_USER = re.compile(
    r"\bcurl(?= )(?:(?!curl )[^\n|;&]|&(?!&)|(?<=\\)\n){0,1000}?"
    rf"\s(?:-[fLsSkv]{{0,4}}u ?|--(?:proxy-)?user )(?:{_QUOTE})?"
    r"""(?:[^\s:"'\\]{0,256}+:(?![{$<%])([^\s"'\\]+)|([\w-]{20,2048}+):)"""
)


def mask(value: Value, *context: object) -> Value:
    """Text or JSON with its credentials masked, those that `context` gives away included."""
    return Masker(*context)(value)


def may_hold_credentials(text: str) -> bool:
    """False if `text` has nothing by which a credential is recognized."""
    lowered = text.lower()
    if any(map(lowered.__contains__, _HINTS)):
        return True
    # The pattern is slow to search for, and starts with one of these.
    return ("?" in text or "&" in text or "#" in text) and bool(_QUERY_KEY.search(lowered))


class Masker:
    """Masks several values, and remembers the credentials of each, and of `context`."""

    def __init__(self, *context: object) -> None:
        self.secrets: set[str] = set()
        self._pattern: re.Pattern[str] | None = None
        self._joined = ""
        self.found_any = False
        for value in context:
            self.learn(value)

    def learn(self, value: object) -> None:
        """Remember the credentials in `value`."""
        # What orjson cannot write, such as a lone surrogate, gets the full walk.
        with suppress(TypeError):
            text = value if isinstance(value, str) else orjson.dumps(value).decode()
            if _STREAM_KEY not in text and not may_hold_credentials(text):
                return
        count = len(self.secrets)
        self._walk(value, in_headers=False)
        if len(self.secrets) > count:
            self.remember(self.secrets)

    def remember(self, secrets: Iterable[str]) -> None:
        """Mask `secrets` wherever they occur."""
        self.secrets |= set(filter(None, secrets))
        if self.secrets:
            self.found_any = True
            longest_first = sorted(self.secrets, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(re.escape, longest_first)))
            self._joined = "\0".join(["", *longest_first, ""])

    def __call__(self, value: Value) -> Value:
        """`value` masked. It is itself left as it is."""
        self.learn(value)
        if not self.found_any:
            return value
        return cast(Value, self._walk(value, in_headers=False))

    def _walk(self, value: object, *, in_headers: bool) -> object:
        if isinstance(value, str):
            # Headers that are spelled out are recognized by what stands before them.
            before = _BEFORE_HEADERS if in_headers else ""
            return self._recognized(before + self._remembered(value))[len(before) :]
        if isinstance(value, list | tuple):
            name = value[0] if in_headers and len(value) == 2 else None
            if isinstance(name, str) and ":" not in name:
                return [name, self._named(name, value[1], in_headers)]
            return [self._walk(item, in_headers=in_headers) for item in value]
        if not isinstance(value, dict):
            return value
        if isinstance(pieces := value.get("stream"), list):
            value = value | {"stream": list(self._joined_where_split(pieces))}
        # Some APIs list headers as objects with a `name` and a `value`.
        names = {"value": value.get("name", value.get("key"))} if "value" in value else {}
        return {
            self._recognized(key) if isinstance(key, str) else key: self._named(
                str(names.get(key) or key), item, in_headers and not (names and key == "key")
            )
            for key, item in value.items()
        }

    def _joined_where_split(self, pieces: list[object]) -> Iterator[object]:
        """A stream's pieces, with those of one channel joined if they split a credential."""
        for others, group in groupby(pieces, _beside_text):
            alike = list(group)
            if others is not None:
                texts = [p["text"] if isinstance(p, dict) else str(p) for p in alike]
                whole = "".join(texts)
                masked = self._text(whole)
                if masked != whole and masked != "".join(map(self._text, texts)):
                    alike = [others | {"text": masked} if others else masked]
            yield from alike

    def _text(self, text: str) -> str:
        return self._recognized(self._remembered(text))

    def _named(self, name: str, value: object, in_headers: bool) -> object:
        if isinstance(value, str | int) and _is_credential(name, str(value), in_headers):
            return self._hide(str(value))
        if isinstance(value, list) and _SENSITIVE_NAME.search(name):
            return [self._named(name, item, in_headers) for item in value]
        return self._walk(value, in_headers=name.lower().endswith("headers"))

    def _hide(self, value: str) -> str:
        scheme = found[0] if (found := _SCHEME.match(value)) else ""
        secret = value[len(scheme) :].removesuffix("…")
        if secret == MASK:
            return value
        self.found_any = True
        if len(secret) >= _MIN_SECRET and MASK not in secret:
            self.secrets |= {secret, json.dumps(secret)[1:-1]}
        return scheme + MASK

    def _recognized(self, text: str) -> str:
        if not may_hold_credentials(text):
            return text
        text = self._hide_spans(text, _named_spans(text))
        for place in (_BY_PLACE, _CURL_USER):
            text = self._hide_spans(text, (m.span(m.lastindex or 0) for m in place.finditer(text)))
        return text

    def _hide_spans(self, text: str, spans: Iterable[tuple[int, int]]) -> str:
        parts, done = [], 0
        for start, end in spans:
            if start >= done:
                parts += [text[done:start], self._hide(text[start:end])]
                done = end
        return "".join(parts) + text[done:]

    def _remembered(self, text: str) -> str:
        if self._pattern is None:
            return text
        pieces = self._pattern.sub(MASK, text).split("…")
        for index, piece in enumerate(pieces if len(pieces) > 1 else ()):
            is_first, is_last = index == 0, index == len(pieces) - 1
            if not (is_first or is_last) and len(piece) >= _MIN_PART and piece in self._joined:
                piece = MASK
            sizes = range(min(len(piece), _MAX_PART), _MIN_PART - 1, -1)
            if not is_first and piece[:_MIN_PART] in self._joined:
                size = next((n for n in sizes if f"{piece[:n]}\0" in self._joined), 0)
                piece = MASK * bool(size) + piece[size:]
            if not is_last and piece[-_MIN_PART:] in self._joined:
                size = next((n for n in sizes if f"\0{piece[-n:]}" in self._joined), 0)
                piece = piece[:-size] + MASK if size else piece
            pieces[index] = piece
        return "…".join(pieces)


def _beside_text(piece: object) -> dict[str, object] | None:
    """What a piece of a stream says beside its text. None if it is no such piece."""
    if isinstance(piece, dict) and isinstance(piece.get("text"), str):
        return {k: v for k, v in piece.items() if k != "text" and v != "assistant"}
    return {} if isinstance(piece, str) else None


def _named_spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _NAMED.finditer(text):
        before = text[max(found.start() - 1000, 0) : found.start()].lower()
        in_headers = bool(_IN_HEADERS.match(before, max(before.rfind("headers"), 0)))
        for group in "abcd":
            if _is_credential(found["name"], found[group] or "", in_headers):
                yield found.span(group)


def _is_credential(name: str, value: str, in_headers: bool) -> bool:
    """Away from headers, `authorization: granted` and `cookie: ginger` are ordinary data."""
    if not value or not _SENSITIVE_NAME.search(name):
        return False
    if in_headers or _HEADER_ANYWHERE.fullmatch(name):
        return True
    if name.lower() == "authorization":
        return bool(_SCHEME.match(value) or re.fullmatch(r"(?=\D*\d)\S{12,}", value))
    return name.lower() == "cookie" and "=" in value
