"""Read what a model wrote in one JSON-like object, refusing whatever has two readings."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import re
from dataclasses import dataclass, field

from tracemark._support.values import MAX_DEPTH, show

CUT_SHORT = "The reply ends before its JSON object does."
# Zero-width spaces and joiners, direction marks, and the byte-order mark.
INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

# Groups are atomic, not possessive: before Python 3.11.5 a possessive group could match too much.
_TOKEN = re.compile(
    r"""
    (?P<gap>(?>(?: [\s~]++ | (?<=[\s,{])(?://|\#\ )[^\n]*+ | /\*.*?\*/ )*))
    (?: (?P<open>[{\[]) | (?P<close>[}\]]) | (?P<comma>[,，])
      | (?P<quoted> "(?>(?:[^"\\]++|\\.)*)" | '(?>(?:[^'\\]++|\\.)*)'
          | [“”](?>(?:[^“”"\\]++|\\.)*)” | [‘’](?>(?:[^‘’\\]++|(?<=\w)’(?=\w)|\\.)*)’ )
        (?P<quoted_key>[\s~]*+[:：])?
      | (?P<bare_key>[\w$][\w$.-]*+)[\s~]*+[:：]
      | (?P<number>(?>[-+−]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?))
        (?![\w.])
      | (?P<constant>(?ai:true|false|null)|None)(?![\w.-])
      | (?P<words>[^\W\d][\w-]*+(?>(?:\ [\w-]++)*))(?=[ \t~]*+[,}\]\r\n])
      | (?P<end>(?<=\n)```(?!\S)|\Z)
      | (?P<other>.)
    )
    """.replace("~", INVISIBLE),
    re.VERBOSE | re.DOTALL,
)
_BARE_POINT = re.compile(r"(?<![0-9])\.|\.(?![0-9])")
_NEEDS_RESPELLING = re.compile(r'\\.|["\x00-\x1f]', re.DOTALL)
_RESPELLED = {"\\'": "'", '"': '\\"'} | {chr(code): f"\\u{code:04x}" for code in range(32)}
# Without quotes, these words are more likely a misspelt constant than text.
_NOT_TEXT = re.compile(
    r"nan|inf|infinity|undefined|nil|none?|null?|true?|fals?e?", flags=re.IGNORECASE
)
_CLOSERS = {"{": "}", "[": "]"}
_ENDS_A_VALUE = frozenset({"close", "quoted", "number", "constant", "words"})
_KEYS = frozenset({"quoted_key", "bare_key"})


class UnreadableReply(Exception):
    """A reply holds no object of certain value. The message is feedback for the model."""


@dataclass(slots=True)
class Written:
    """An object's punctuation, apart from its keys and scalars.

    In `shape`, the scalar `literals[7]` stands as `7`, and the key `literals[7]` as `"7":`.
    Literals are spelled as in JSON. Commas are as the model wrote them.
    """

    shape: list[str] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)
    missing_closers: str = ""
    may_be_cut: bool = False
    """The reply ends with the object open, and nothing shows that the model had finished."""
    end: int = 0


def scan_object(text: str, start: int) -> Written:
    """Read the object that opens at `text[start]`. Raises `UnreadableReply` if in doubt."""
    written = Written()
    shape, literals = written.shape, written.literals
    closers: list[str] = []
    previous = "start"
    for token in _TOKEN.finditer(text, start):
        kind = token.lastgroup or "other"
        if kind == "end":
            _refuse_if_cut(token, previous, len(closers))
            written.missing_closers = "".join(reversed(closers))
            written.may_be_cut = not token["end"]
            break
        in_object = closers[-1:] == ["}"]
        if kind == "comma" and in_object and previous in ("open", "comma"):
            continue  # repair.spellings. In an array it might stand for a missing item.
        if kind == "other" or not _may_follow(previous, kind, token, in_object):
            raise _unreadable_at(token)
        if kind == "comma":
            shape.append(",")
        elif kind == "open":
            if len(closers) == MAX_DEPTH:
                raise UnreadableReply(f"The reply is nested more than {MAX_DEPTH} levels deep.")
            shape.append(token[kind])
            closers.append(_CLOSERS[token[kind]])
        elif kind == "close":
            if _implies_closer(token[kind], closers, shape):
                shape.append(closers.pop())
            if closers.pop() != token[kind]:
                raise _unreadable_at(token)
            shape.append(token[kind])
            if not closers:
                break
        else:
            shape.append(f'"{len(literals)}":' if kind in _KEYS else str(len(literals)))
            literals.append(_spell_as_json(token, kind, in_array=not in_object))
        previous = kind
    written.end = token.end()
    return written


def _may_follow(previous: str, kind: str, token: re.Match[str], in_object: bool) -> bool:
    """repair.missing-commas, repair.trailing-commas, repair.no-guessing."""
    if kind == "comma":
        return previous in _ENDS_A_VALUE
    if kind == "close":
        return previous not in _KEYS
    # json-repair would guess at an unpaired key or value, and can take very long over it.
    if (kind in _KEYS) != (in_object and previous not in _KEYS):
        return False
    if previous not in _ENDS_A_VALUE:
        return True
    # A comma is missing, or else this is one value: `"say "hi" now"`, `2027-01-02`, `3 days`.
    if token["gap"].strip(INVISIBLE):
        if kind == "number":
            return not token[kind].startswith("+")
        return kind != "words" and not (kind == "bare_key" and token[kind][0].isdigit())
    return kind == "quoted_key" or (previous == "close" and token["open"] == "{")


def _implies_closer(bracket: str, closers: list[str], shape: list[str]) -> bool:
    """In `{"xs": [1, 2}` the brace ends the array. In `{"xs": [[1, 2]}` it may have been `[1]`."""
    last = shape[-2] if shape[-1] == "," else shape[-1]
    return closers[-1] not in (bracket, last) and closers[-2:-1] == [bracket]


def _spell_as_json(token: re.Match[str], kind: str, in_array: bool) -> str:
    if kind == "number":
        # repair.spellings
        number = token[kind].lstrip("+").replace("−", "-")
        return _BARE_POINT.sub(_with_zero, number) if "." in number else number
    if kind == "constant":
        # repair.python-literals
        return "null" if token[kind] == "None" else token[kind].lower()
    if token["quoted"]:
        # repair.quotes, repair.keeps-value
        body = token["quoted"][1:-1]
        return '"' + _NEEDS_RESPELLING.sub(lambda hit: _RESPELLED.get(hit[0], hit[0]), body) + '"'
    # `[dark red]` may be one item or two.
    if kind == "words" and (_NOT_TEXT.fullmatch(token[kind]) or (in_array and " " in token[kind])):
        raise _unreadable_at(token)
    return f'"{token[kind]}"'


def _with_zero(point: re.Match[str]) -> str:
    return ".0" if point.string[: point.start()].lstrip("-") else "0."


def _refuse_if_cut(end: re.Match[str], previous: str, depth: int) -> None:
    """repair.cut."""
    if end["end"]:
        # The model went on to close its code fence, so nothing stopped it.
        whole = previous in _ENDS_A_VALUE
    else:
        # Digits, bare words and inner containers could all have gone on.
        whole = depth == 1 and previous in ("close", "quoted", "constant")
    # A comment here may have swallowed the rest of the object.
    if not whole or "/" in end["gap"] or "#" in end["gap"]:
        raise UnreadableReply(CUT_SHORT)


def _unreadable_at(token: re.Match[str]) -> UnreadableReply:
    place = token.end("gap")
    excerpt = show(token.string[place : place + 30])
    if token["other"] in ('"', "'"):
        return UnreadableReply(f"The string that starts at {excerpt} is never closed.")
    return UnreadableReply(f"The reply is not valid JSON at {excerpt}.")
