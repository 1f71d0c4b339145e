"""What an application's code returns, checked and turned into what the reference takes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast, get_args

from pydantic_core import to_jsonable_python

from tracemark._support.surrogates import well_formed
from tracemark._support.values import Json, JsonObject, copy_if_plain, to_json
from tracemark.errors import InputError
from tracemark.protocol.exchange import Delta, Finish, Reply, ToolCall

_FINISHES = get_args(Finish)
_TEXT_OR_NONE = (str, type(None))
_SCALARS = frozenset({str, bool, int, float, type(None)})


def plain(value: object) -> object:
    """Paths, dataclasses, pydantic models and the like as JSON; the core refuses what is left."""
    if type(value) in _SCALARS:
        return value
    try:
        return to_jsonable_python(value)
    except ValueError:
        return value


def copy_object(value: JsonObject) -> JsonObject:
    """A copy that an application may change, and no stage's output with it."""
    if _SCALARS.issuperset(map(type, value.values())):
        return value.copy()
    return cast("JsonObject", to_json(value))


def as_result(value: object) -> Json:
    """What a tool returned, as our own copy in JSON. Raises `NotJsonError`."""
    return value if type(value) is bool else copy_if_plain(value) or to_json(plain(value))


def as_reply(answer: object) -> Reply:
    """An adapter's answer as a well-typed `Reply`. Raises `TypeError` or `ValueError`."""
    if not isinstance(answer, Reply):
        if isinstance(answer, str):
            return Reply(answer)
        raise TypeError(f"an adapter must give a Reply or a str, not {type(answer).__name__}")
    if answer.finish not in _FINISHES:
        raise ValueError(f"a Reply's finish is one of {_FINISHES}, not {answer.finish!r}")
    if type(answer.text) is not str or not isinstance(answer.calls, (tuple, list)):
        # SDKs give None for no text and for no calls.
        if not isinstance(answer.text, _TEXT_OR_NONE):
            raise TypeError(f"a Reply's text must be a str, not {type(answer.text).__name__}")
        answer = replace(answer, text=answer.text or "", calls=tuple(answer.calls or ()))
    for call in answer.calls:
        if not isinstance(call, ToolCall):
            raise TypeError("each of a Reply's calls must be a ToolCall")
        if not (isinstance(call.tool, str) and isinstance(call.raw_args, _TEXT_OR_NONE)):
            raise TypeError(f"a ToolCall's tool and raw_args must each be a str: {call!r}")
        if call.id and not (isinstance(call.id, str) and call.id.isprintable()):
            raise TypeError(f"a ToolCall's id must be printable text, not {call.id!r}")
    return answer


def as_piece(piece: object) -> Delta | Reply:
    """What a stream yielded, well-typed. Raises `TypeError` or `ValueError`."""
    if isinstance(piece, Reply):
        return as_reply(piece)
    if not isinstance(piece, Delta):
        raise TypeError(f"a stream yields each Delta and then a Reply, not {type(piece).__name__}")
    if not (isinstance(piece.text, str) and isinstance(piece.channel, str)):
        raise TypeError(f"a Delta's text and channel must each be a str, not as in {piece!r}")
    return piece if type(piece) is Delta else Delta(piece.text, piece.channel)


def as_objection(stage: str, verdict: object) -> str | None:
    """A validator's verdict as one text, or None if it accepts. Raises `InputError`."""
    if verdict is None:
        return None
    many = isinstance(verdict, Iterable) and not isinstance(verdict, str)
    objections = list(cast("Iterable[object]", verdict)) if many else [verdict]
    if not all(isinstance(objection, str) for objection in objections):
        hint = "return None to accept the output, or what is wrong with it as text"
        raise InputError(f"the validator of {stage} returned {verdict!r}", hint=hint)
    return well_formed("; ".join(map(str, objections))) or None


def describe(error: Exception) -> str:
    """An exception as text that can be stored and sent."""
    return well_formed(f"{type(error).__name__}: {error}")
