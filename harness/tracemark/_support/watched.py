"""Dicts and lists that note when someone changes them.

A copy of the conversation for each request would cost time quadratic in its length. So requests
share these, and their owner makes new ones once `Changes.latest` is no longer what it was.
"""

from collections.abc import Callable
from typing import Any

from tracemark._support.values import Json


class Changes:
    """Changes are rare, so one token serves all containers, and none needs to know its owner."""

    latest = object()


class WatchedDict(dict[str, Any]):
    """A dict whose changes are noted. Its copies are plain."""

    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)


class WatchedList(list[Any]):
    """A list whose changes are noted. Its copies are plain."""

    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)


def watched_copy(value: Json) -> Any:
    """A copy of `value` in which every object and array is watched."""
    if isinstance(value, dict):
        return WatchedDict({key: watched_copy(item) for key, item in value.items()})
    return WatchedList(map(watched_copy, value)) if isinstance(value, list) else value


def _noting(method: Callable[..., object]) -> Callable[..., object]:
    def change(*args: object, **kwargs: object) -> object:
        try:
            return method(*args, **kwargs)
        finally:
            Changes.latest = object()

    return change


for _container, _names in (
    (WatchedDict, "__ior__ popitem setdefault update"),
    (WatchedList, "__iadd__ __imul__ append extend insert remove reverse sort"),
):
    for _name in ("__setitem__", "__delitem__", "clear", "pop", *_names.split()):
        setattr(_container, _name, _noting(getattr(_container, _name)))
