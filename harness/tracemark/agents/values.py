"""Python values as data for policies and traces, which can hold what a cell cannot."""

import json

from tracemark._support.values import Json
from tracemark.cells.data import encode


def exact_data(value: object) -> Json:
    """`value` as JSON, with integers of any size. Raises `NotJsonError` if it is no data."""
    if type(value) is str and value.isascii():
        return value
    data: Json = json.loads(encode(value, big_integers=True))
    return data
