"""What an application's code returns, checked and turned into what the reference takes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast, get_args

from pydantic_core import to_jsonable_python

from tracemark._support.values import JsonObject, to_json
from tracemark.errors import InputError
from tracemark.protocol.exchange import Delta, Finish, Reply, ToolCall
from tracemark.reference.unicode import well_formed

_FINISHES = get_args(Finish)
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


def as_reply(answer: object) -> Reply:
    """An adapter's answer as a well-typed `Reply`. Raises `TypeError` or `ValueError`."""
    if not isinstance(answer, Reply):
        if isinstance(answer, str):
            return Reply(answer)
        raise TypeError(f"an adapter must give a Reply or a str, not {type(answer).__name__}")
    if answer.finish not in _FINISHES:
        raise ValueError(f"a Reply's finish is one of {_FINISHES}, not {answer.finish!r}")
    if type(answer.text) is not str or type(answer.calls) not in (tuple, list):
        # SDKs give None for no text and for no calls.
        text = _optional_text(answer.text, "a Reply's text")
        answer = replace(answer, text=text, calls=tuple(answer.calls or ()))
    for call in answer.calls:
        if not isinstance(call, ToolCall):
            raise TypeError("each of a Reply's calls must be a ToolCall")
        if not isinstance(call.tool, str):
            raise TypeError(f"a ToolCall's tool must be a str, not {type(call.tool).__name__}")
        _optional_text(call.id, "a ToolCall's id").encode()
        _optional_text(call.raw_args, "a ToolCall's raw_args")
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


def _optional_text(value: object, what: str) -> str:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {type(value).__name__}")
    return value or ""
