"""Dicts and lists that tell their owner when someone changes them.

A copy of the conversation for each request would cost time quadratic in its length. So requests
share these, and the owner makes new ones after a change.
"""

from collections.abc import Callable
from typing import Any

from tracemark._support.values import JsonObject


class Watch:
    """`changed` turns true when a container that this watch made is changed."""

    __slots__ = ("changed",)

    def __init__(self) -> None:
        self.changed = False

    def copy(self, value: JsonObject) -> JsonObject:
        """A watched copy of `value`, whose arrays must hold only objects."""
        watched = _Dict(value)
        watched.watch = self
        for key, item in value.items():
            if type(item) is dict:
                _set_item(watched, key, self.copy(item))
            elif type(item) is list:
                items = _List(map(self.copy, item))
                items.watch = self
                _set_item(watched, key, items)
        return watched


class _Dict(dict[str, Any]):
    __slots__ = ("watch",)
    watch: Watch

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)


class _List(list[Any]):
    __slots__ = ("watch",)
    watch: Watch

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)


def _reporting(method: Callable[..., object]) -> Callable[..., object]:
    def report(self: _Dict | _List, /, *args: object, **kwargs: object) -> object:
        # A library may make a container of our class by itself, which nobody watches.
        if hasattr(self, "watch"):
            self.watch.changed = True
        return method(self, *args, **kwargs)

    return report


_set_item = dict.__setitem__
for _container, _names in (
    (_Dict, "__ior__ popitem setdefault update"),
    (_List, "__iadd__ __imul__ append extend insert remove reverse sort"),
):
    for _name in ("__setitem__", "__delitem__", "clear", "pop", *_names.split()):
        setattr(_container, _name, _reporting(getattr(_container, _name)))
