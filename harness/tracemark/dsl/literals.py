"""The values of string and number literals."""

import math
from decimal import Decimal

from tracemark._support.values import MAX_EXACT_INTEGER, Json
from tracemark.dsl.syntax import SourceFault, in_place_of, offset_of
from tracemark.ir.models import LiteralExpr

# Unicode's White_Space. `str.strip()` would also take the separators U+001C to U+001F.
_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


def text_of(token: str) -> str:
    """The text of a string token, of either kind."""
    return token[3:-3] if token.startswith('"""') else token[1:-1].replace('\\"', '"')


def prompt_of(token: str) -> str:
    """The text of a string token, with each line and the whole trimmed."""
    if "\n" in (text := text_of(token)):
        text = "\n".join(line.strip(_SPACE) for line in text.split("\n"))
    return text.strip(_SPACE)


def json_text_of(token: str) -> str:
    """The text of a string in a JSON literal. Raises `SourceFault` for an unknown escape."""
    if (index := token.replace('\\"', "  ").find("\\")) >= 0:
        message = 'the only escape in a JSON string of an exec argument is \\"'
        hint = "write the character itself, or pass the value through a `json` input"
        raise SourceFault("syntax.json-escapes", message, offset_of(token) + index, hint)
    return text_of(token)


def number_of(token: str) -> float:
    """The double that `token` names, as an `int` if it is whole."""
    number = float(token)
    digits, exponent_mark, _ = token.lower().partition("e")
    if math.isinf(number) or (number == 0 and digits.strip("-0.")):
        changed = True
    elif abs(number) < MAX_EXACT_INTEGER:
        return int(number) if number.is_integer() else number
    else:
        changed = not exponent_mark and Decimal(digits) != Decimal(number)
    if changed:
        message = f"no double holds this number; it would become {number!r}"
        hint = f"numbers are doubles, and whole ones are exact up to {MAX_EXACT_INTEGER}"
        raise SourceFault("syntax.exact-numbers", message, token, hint)
    # As a double it would stand for its shortest spelling, which is another integer.
    return number if exponent_mark or not number.is_integer() else int(number)


def literal(kind: str, value: Json, at: str) -> LiteralExpr:
    """An IR literal. Its type is a token, so that a fault in it can be placed."""
    return LiteralExpr(in_place_of(at, kind), value)
