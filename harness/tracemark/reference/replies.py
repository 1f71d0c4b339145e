"""Find the one JSON object that a model's reply holds. docs/replies.md gives the rules."""

import gc
import re

import orjson

from tracemark._support.values import (
    MAX_DEPTH,
    Json,
    JsonObject,
    NotJsonError,
    equal,
    to_json,
    type_name,
)
from tracemark.reference.repair import repair
from tracemark.reference.reply_tokens import UnreadableReply, scan_object

__all__ = ["MAX_REPLY_CHARS", "UnreadableReply", "parse_reply"]

MAX_REPLY_CHARS = 2_000_000

_TOO_SHORT_TO_BE_DEEP = 2 * MAX_DEPTH
_STRAY_PIECES = "The reply has pieces of JSON outside its object."
# Each branch starts with a literal, which lets `re` skip plain prose quickly.
_LANDMARK = re.compile(
    r"""
      <(?P<think>think(?:ing)?>) | <(?P<think_end>/think(?:ing)?>)
    | \{(?P<placeholder>[\w$]++\}) | \{(?P<object>)
    | \[(?P<bracket>) | \](?P<bracket_end>)
    | \}(?P<brace_end>) | "(?P<key>\s*+:) | '(?P<python_key>\s*+:)
    """,
    re.VERBOSE,
)
_THINK_END = re.compile(r"</think(?:ing)?>")
_SPARE_BRACES = re.compile(r"[\s}]++")
_MORE_MEMBERS = re.compile(r""",\s*+(?:["']|\w++:|\Z)""")


def parse_reply(text: str) -> JsonObject:
    """The object that the model wrote, as plain JSON. Raises `UnreadableReply` if in doubt."""
    if len(text) > MAX_REPLY_CHARS:
        raise UnreadableReply(f"The reply is longer than {MAX_REPLY_CHARS:,} characters.")
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    else:
        return _plain_object(value, text)
    return _only_answer(text)


def _plain_object(value: Json, source: str) -> JsonObject:
    """orjson has refused NaN, infinities and lone surrogates. Depth and big integers remain."""
    if type(value) is not dict:
        raise UnreadableReply(f"The reply is a JSON {type_name(value)}, not an object.")
    if len(source) <= _TOO_SHORT_TO_BE_DEEP or _is_shallow(value):
        try:
            # Serialising is the quickest search for an integer past 2^53.
            orjson.dumps(value, None, orjson.OPT_STRICT_INTEGER)
        except orjson.JSONEncodeError:
            pass
        else:
            return value
    try:
        plain: JsonObject = to_json(value)
    except NotJsonError as error:
        raise UnreadableReply(f"The reply is not usable: {error}.") from None
    return plain


def _is_shallow(value: JsonObject) -> bool:
    level: list[Json] = [value]
    for _ in range(MAX_DEPTH):
        # The collector lists the children of a whole level in one C call.
        level = gc.get_referents(*level)
        if not level:
            return True
    return False


def _only_answer(text: str) -> JsonObject:
    """Walk the prose, reading each object in it. One that cannot be read might be the answer."""
    answer: JsonObject | None = None
    # A doubt waits for the end, since a lone `</think>` makes all before it reasoning.
    doubt = ""
    open_brackets = position = 0
    first = True
    while mark := _LANDMARK.search(text, position):
        position = mark.end()
        match mark.lastgroup:
            case "think":
                position = _end_of_thinking(text, position)
            case "think_end":
                answer, doubt, open_brackets = None, "", 0
            case "bracket":
                open_brackets += 1
            case "bracket_end" if open_brackets:
                open_brackets -= 1
            case "bracket_end" | "brace_end" | "key" | "python_key":
                doubt = _STRAY_PIECES
            case "object":
                found, position = _read_object(text, mark.start(), may_be_alone=first)
                if spare := _SPARE_BRACES.match(text, position):
                    position = spare.end()
                if answer is not None and not equal(answer, found):
                    doubt = "The reply holds two different JSON objects."
                elif open_brackets:
                    doubt = "The reply is a JSON array, not an object."
                elif _MORE_MEMBERS.match(text, position):
                    doubt = _STRAY_PIECES
                answer, first = found, False
    if answer is None:
        raise UnreadableReply("The reply holds no JSON object.")
    if doubt:
        raise UnreadableReply(doubt)
    return answer


def _end_of_thinking(text: str, position: int) -> int:
    end = _THINK_END.search(text, position)
    if end is None:
        raise UnreadableReply("The reply ends inside a <think> block.")
    return end.end()


def _read_object(text: str, start: int, may_be_alone: bool) -> tuple[JsonObject, int]:
    """The object that opens at `start`, and where it ends."""
    if may_be_alone:
        # Sound JSON in a fence or in prose is the common case. Trying it once keeps time linear.
        source = text[start : text.rfind("}") + 1]
        try:
            return _plain_object(orjson.loads(source), source), start + len(source)
        except orjson.JSONDecodeError:
            pass
    written = scan_object(text, start)
    source = repair(written)
    try:
        return _plain_object(orjson.loads(source), source), written.end
    except orjson.JSONDecodeError as error:
        raise UnreadableReply(f"The reply is not valid JSON: {error.msg}.") from None
