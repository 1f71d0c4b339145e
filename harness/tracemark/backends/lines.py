"""The lines of the backend protocol: the channel that carries them, and their spelling."""

import json
import math
from collections.abc import Mapping
from typing import Protocol

from pydantic import ValidationError

from tracemark._support.values import MAX_EXACT_INTEGER, Json, show
from tracemark.backends.base import BackendFault
from tracemark.errors import did_you_mean
from tracemark.protocol import messages
from tracemark.protocol.events import Event, event_fields
from tracemark.protocol.trace import depth_fault


class Channel(Protocol):
    """Deadlines are on `time.monotonic()`. Each method may raise `BackendFault`."""

    def send(self, line: bytes, deadline: float) -> None:
        """Write one line, as `encode` gives it."""

    def receive(self, deadline: float) -> bytes:
        """Wait for the backend's next line."""

    def log(self) -> str:
        """The end of what the backend has logged since this was last asked."""

    def close(self, *, gently: bool) -> bytes:
        """End the backend and all that it started, and return what it sent unread."""


def encode(message: Mapping[str, object]) -> bytes:
    """`message` as a line of the protocol."""
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def _double(text: str) -> Json:
    """What is not finite becomes text, which equals no number and stays JSON."""
    number = float(text)
    if not math.isfinite(number):
        return f"<{number}>"
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT_INTEGER else number


def _integer(text: str) -> Json:
    return int(text) if math.isfinite(float(text)) else _double(text)


_parse = json.JSONDecoder(parse_float=_double, parse_int=_integer, parse_constant=_double).decode


def decode(line: bytes) -> messages.FromBackend:
    """The message on `line`. Raises `BackendFault`, with the cause, if there is none."""
    try:
        text = line.decode()
        value = _parse(text)
        if not (cause := depth_fault(text, value)):
            return messages.FROM_BACKEND.validate_python(value)
    except ValidationError as error:
        cause = _invalid(error)
    except (ValueError, RecursionError):
        cause = "it is not JSON; logs belong on stderr"
    raise BackendFault("protocol-error", f"it sent {quote(line)}: {cause}")


def _invalid(error: ValidationError) -> str:
    # A misspelt field also makes a required one missing, so it goes first.
    fault = max(error.errors(), key=lambda fault: fault["type"] == "extra_forbidden")
    route = list(map(str, fault["loc"]))
    if fault["type"] == "union_tag_invalid":
        return f"unknown {'event kind' if route else 'type'} {fault['ctx']['tag']!r}"
    if fault["type"] != "extra_forbidden":
        return f"{'.'.join(route) or 'the message'}: {fault['msg']}"
    *_, owner, field = route
    hint = did_you_mean(field, event_fields(Event).get(owner, ()))
    return f"{owner} has no field {field!r}" + (f"; {hint}" if hint else "")


def quote(line: bytes) -> str:
    """The start of `line`, for a message."""
    return show(line[:400].decode(errors="replace"))
