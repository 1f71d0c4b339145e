"""Named ways to corrupt a valid reply, call, result or set of inputs."""

import json
from collections.abc import Callable, Mapping

from tracemark._support.values import Json, JsonObject

Types = Mapping[str, str]
_OTHER_TYPE: dict[str, Json] = {"string": 1, "path": 1, "number": "1", "bool": "true"}


def _mistyped(types: Types, valid: JsonObject) -> JsonObject:
    name = next((name for name in types if types[name].removesuffix("?") != "json"), None)
    if name is None:
        return valid
    return valid | {name: _OTHER_TYPE.get(types[name].removesuffix("?"), [[]])}


def _wrapped(types: Types, valid: JsonObject) -> JsonObject:
    return valid | {name: [valid[name]] for name in list(valid)[:1]}


def _without_first(types: Types, valid: JsonObject) -> JsonObject:
    return dict(list(valid.items())[1:])


# For anything that is an object of typed fields.
FIELD_CORRUPTIONS: dict[str, Callable[[Types, JsonObject], JsonObject]] = {
    "mistyped field": _mistyped,
    "field inside an array": _wrapped,
    "missing field": _without_first,
    "null field": lambda types, valid: valid | dict.fromkeys(list(types)[:1]),
    "unknown field": lambda types, valid: valid | {"surplus": 1},
}

Write = Callable[[JsonObject], str]


def _last_value(raw: str, *kinds: str) -> Callable[[Types, JsonObject, Write], str]:
    """Writes `raw` as the value of a field that could hold what it seems to mean."""

    def corrupt(types: Types, valid: JsonObject, write: Write) -> str:
        fitting = [name for name, kind in types.items() if kind.removesuffix("?") in kinds]
        name = next(iter(fitting or types), "surplus")
        others = {key: value for key, value in valid.items() if key != name}
        head, _, tail = write(others | {name: "@@"}).rpartition('"@@"')
        return head + raw.removesuffix("…") + ("" if raw.endswith("…") else tail)

    return corrupt


def _other_answer(valid: JsonObject) -> JsonObject:
    others: dict[type, Json] = {str: "other", int: 7, float: 7, list: []}
    return {k: not v if type(v) is bool else others.get(type(v), v) for k, v in valid.items()}


def _text(change: Callable[[str], str]) -> Callable[[Types, JsonObject, Write], str]:
    return lambda types, valid, write: change(write(valid))


# `write` renders an output for the protocol in use.
TEXT_CORRUPTIONS: dict[str, Callable[[Types, JsonObject, Write], str]] = {
    "prose": _text(lambda text: "I cannot do that."),
    "empty": _text(lambda text: ""),
    "blank": _text(lambda text: " \n"),
    "padded": _text(lambda text: f"\n {text}\n"),
    "array": _text(lambda text: f"[{text}]"),
    "quoted": _text(json.dumps),
    "fenced": _text(lambda text: f"```json\n{text}\n```"),
    "in prose": _text(lambda text: f"Here it is: {text} Done."),
    "trailing comma": _text(lambda text: text[:-1] + ",}"),
    "single quotes": _text(lambda text: text.replace('"', "'")),
    "cut in half": _text(lambda text: text[: len(text) // 2]),
    "cut in a number": _last_value("12…", "number", "json"),
    "cut in a string": _last_value('"ab…', "string", "json"),
    "arithmetic": _last_value("2*3", "number", "json"),
    "NaN": _last_value("NaN", "number", "json"),
    "overflow": _last_value("1e999", "number", "json"),
    "long integer": _last_value("9007199254740993", "number", "json"),
    "lone surrogate": _last_value('"\\ud800"', "string", "json"),
    "two answers": lambda types, valid, write: f"{write(_other_answer(valid))}\n{write(valid)}",
    "think block": lambda types, valid, write: (
        f"<think>{write(_other_answer(valid))}</think>{write(valid)}"
    ),
    "bare output": lambda types, valid, write: json.dumps(valid),
}

# These change how a valid reply's text arrives.
DELIVERY_CORRUPTIONS: dict[str, Callable[[str], JsonObject]] = {
    "token limit": lambda text: {"text": text, "finish": "length"},
    "provider error": lambda text: {"error": "down"},
    "unreadable": lambda text: {"malformed": "garbled"},
    "stream": lambda text: {"stream": [text[:1], text[1:]]},
    "stream with reasoning": lambda text: {
        "stream": [{"text": "hm", "channel": "reasoning"}, text]
    },
    "stream that fails": lambda text: {"stream": [text[:1]], "error": "down"},
}

RESULT_CORRUPTIONS: dict[str, Callable[[JsonObject], JsonObject]] = {
    "failure": lambda valid: {"error": "broken"},
    "null": lambda valid: {"value": None},
    "bare value": lambda valid: {"value": next(iter(valid.values()), 1)},
}

APPROVAL_CORRUPTIONS: dict[str, JsonObject] = {
    "refusal": {"value": False},
    "failure": {"error": "broken"},
    "null": {"value": None},
    "text": {"value": "no"},
    "number": {"value": 1},
}
