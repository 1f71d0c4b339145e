"""Find the one JSON object that a model's reply holds. docs/replies.md gives the rules."""

# ruff: noqa: RUF001  (models write these look-alike characters)

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import orjson

from tracemark._support.values import (
    MAX_DEPTH,
    Json,
    JsonObject,
    NotJsonError,
    equal,
    show,
    to_json,
    type_name,
)
from tracemark.reference.disclaimers import announces_a_call, retracts
from tracemark.reference.markup import split_answer
from tracemark.reference.prose import is_draft, stands_alone, undecorated
from tracemark.reference.repair import repair
from tracemark.reference.reply_tokens import CUT_SHORT, UnreadableReply, Written, scan_object

__all__ = ["MAX_REPLY_CHARS", "UnreadableReply", "parse_json", "parse_reply"]

MAX_REPLY_CHARS = 2_000_000

_STRAY_PIECES = "The reply has pieces of JSON outside its object."
# Makes every digit a 0 and every opening bracket a brace, so that plain searches find them.
_OUTLINE = bytes.maketrans(b"123456789[", b"000000000{")
_PAST_64_BITS = b"0" * 19
_PLACEHOLDER = re.compile(r"\{[\w$]++\}")
_JSON_IN_PROSE = re.compile(r"""\{[\w$]++\}|[\[\]}]|["'”’]\s*+:""")
_SPARE_BRACES = re.compile(r"(?>(?:\s*+\})*)")
# After an object: a comma and the start of a field, or a line of nothing but JSON's tokens.
_LEFT_OVER = re.compile(
    r"""
      \s*+,\s*+(?:["'“‘]|\w++:)
    | [\s,]*+ (?>(?: [\ \t]*+
        (?: "[^"\n]*+"? | '[^'\n]*+'? | -?\d[\d.eE+-]*+ | true | false | null | [\[\],:]
          | [a-z_]\w*+:(?!\s*+\Z) )
      )+) \s*?(?:\n|\Z)
    """,
    re.VERBOSE,
)


def parse_reply(text: str, complete: Callable[[JsonObject], bool] | None = None) -> JsonObject:
    """The object that the model wrote, as plain JSON. Raises `UnreadableReply` if in doubt.

    `complete(object)` says whether the object has every field that it may have. Only then is a
    last brace supplied where the reply may have been cut.
    """
    if len(text) > MAX_REPLY_CHARS:
        raise UnreadableReply(f"The reply is longer than {MAX_REPLY_CHARS:,} characters.")
    try:
        # repair.strict-first
        value = parse_json(text)
    except json.JSONDecodeError:
        return _only_answer(text, complete)
    if not isinstance(value, dict):
        # repair.no-object
        raise UnreadableReply(f"The reply is a JSON {type_name(value)}, not an object.")
    return value


def parse_json(source: str) -> Json:
    """Strict JSON that a model wrote, with exact integers.

    Raises `json.JSONDecodeError` for other text, and `UnreadableReply` for a key with two values
    or for what JSON cannot hold.
    """
    # orjson is several times quicker, but rounds past 64 bits and keeps the last of two like keys.
    try:
        value: Json = orjson.loads(source)
    except orjson.JSONDecodeError:
        pass
    else:
        outline = source.encode().translate(_OUTLINE)
        # A field that was dropped takes its colon along, unless an escape spells one.
        if (
            outline.count(b"{") <= MAX_DEPTH
            and outline.find(_PAST_64_BITS) < 0
            and "\\u003" not in source
            and orjson.dumps(value).count(b":") == outline.count(b":")
        ):
            return value
    try:
        return to_json(_DECODER.decode(source))
    except json.JSONDecodeError:
        raise
    except NotJsonError as error:
        # repair.not-json
        cause = str(error)
    except RecursionError:
        cause = f"the value is nested more than {MAX_DEPTH} levels deep"
    except ValueError:
        cause = "an integer is larger than any double"
    raise UnreadableReply(f"The reply is not usable: {cause}.")


def _one_value_each(pairs: list[tuple[str, Json]]) -> JsonObject:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if not equal(value, fields[key]):
                # repair.one-value
                raise UnreadableReply(f"The reply gives the key {show(key, 60)} two values.")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_one_value_each)


@dataclass(frozen=True, slots=True)
class _Candidate:
    """An object's text, and its tokens unless that text is strict JSON."""

    source: str
    written: Written | None = None


def _only_answer(text: str, complete: Callable[[JsonObject], bool] | None) -> JsonObject:
    # repair.fences, repair.surroundings
    prose, candidates = split_answer(text, r"\{", _ObjectFinder().read)
    if not candidates:
        # repair.no-object
        raise UnreadableReply("The reply holds no JSON object.")
    prose = [undecorated(piece) for piece in prose]
    _refuse_stray_json(prose)
    # repair.one-answer
    distinct = {candidate.source: candidate for candidate in candidates}
    values = (_value_of(candidate, complete) for candidate in distinct.values())
    answer = next(values)
    if not all(equal(answer, other) for other in values):
        raise UnreadableReply("The reply holds two different JSON objects.")
    # repair.mention
    alone = [around for around in set(pairwise(prose)) if stands_alone(*around)]
    if not alone:
        raise UnreadableReply("The JSON object is in the middle of a sentence. Write it alone.")
    # repair.disowned
    meant = [before for before, after in alone if not is_draft(before, after)]
    if not meant or retracts(prose[-1]):
        raise UnreadableReply("The JSON object reads as a draft or an example. Write it alone.")
    # An envelope says for itself that it is a call.
    if answer.get("kind") != "tool_call" and all(map(announces_a_call, meant)):
        raise UnreadableReply("The JSON object reads as part of a tool call. No call was made.")
    return answer


class _ObjectFinder:
    """Finds where each object of one reply ends."""

    def __init__(self) -> None:
        # A failed strict parse counts the lines before it, so failing once keeps time linear.
        self._all_strict = True

    def read(self, text: str, start: int) -> tuple[_Candidate | None, int]:
        if placeholder := _PLACEHOLDER.match(text, start):
            return None, placeholder.end()
        written = end = None
        if self._all_strict:
            with contextlib.suppress(ValueError, RecursionError):
                _, end = json.JSONDecoder().raw_decode(text, start)
        if end is None:
            self._all_strict = False
            written = scan_object(text, start)
            end = written.end
        spare = _SPARE_BRACES.match(text, end)
        return _Candidate(text[start:end], written), spare.end() if spare else end


def _refuse_stray_json(prose: list[str]) -> None:
    """repair.no-guessing: JSON around the object may be a part of the answer."""
    open_brackets = 0
    for index, piece in enumerate(prose):
        if index and open_brackets:
            raise UnreadableReply("The reply is a JSON array, not an object.")
        if index and _LEFT_OVER.match(piece):
            raise UnreadableReply(_STRAY_PIECES)
        for mark in _JSON_IN_PROSE.findall(piece):
            if mark == "[":
                open_brackets += 1
            elif mark == "]" and open_brackets:
                open_brackets -= 1
            elif not mark.startswith("{"):
                raise UnreadableReply(_STRAY_PIECES)


def _value_of(candidate: _Candidate, complete: Callable[[JsonObject], bool] | None) -> JsonObject:
    written = candidate.written
    try:
        value = parse_json(repair(written) if written else candidate.source)
    except json.JSONDecodeError as error:
        raise UnreadableReply(f"The reply is not valid JSON: {error.msg}.") from None
    assert isinstance(value, dict)
    if written and written.missing_closers:
        # repair.brackets, repair.cut
        depths = _depths_that_may_close_earlier(value)
        needs_every_field = written.may_be_cut or bool(depths)
        if depths - {1} or (needs_every_field and not (complete and complete(value))):
            raise UnreadableReply(CUT_SHORT)
    return value


def _depths_that_may_close_earlier(value: Json) -> set[int]:
    """In `{"a": {"b": 1, "c": 2}` the object at depth 1 may have ended before `"c"`."""
    depths = set()
    depth = 0
    while isinstance(value, dict | list) and value:
        last = value[next(reversed(value))] if isinstance(value, dict) else value[-1]
        depth += 1
        if isinstance(last, dict | list) and type(last) is type(value) and len(last) > 1:
            depths.add(depth)
        value = last
    return depths
