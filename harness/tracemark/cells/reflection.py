"""What `self` means in a cell: a bridge, by default over an object's public members."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from types import MemberDescriptorType
from typing import Any, Protocol

from tracemark._support.values import Json
from tracemark.cells.data import Encoded, encode
from tracemark.errors import TracemarkError

_MISSING = object()
# What these packages' base classes add is machinery, such as `model_dump`, and not the host's own.
_FRAMEWORKS = frozenset({"abc", "builtins", "pydantic", "typing"})


class Bridge(Protocol):
    """Answers `self.name` and `self.name(args)`. An exception becomes the cell's host error."""

    def field(self, name: str) -> object:
        """The value of `self.name`."""

    def call(self, name: str, args: list[Json]) -> object:
        """The result of `self.name(args)`."""


class HostError(TracemarkError):
    """A refusal that the cell reads as `host error: TEXT`."""


class ObjectBridge:
    """The public fields, properties and methods of `host`, inherited ones included.

    Names in `hidden` or with a leading underscore do not exist for a cell. A mapping's
    members are its items.
    """

    def __init__(self, host: object, hidden: Collection[str] = ()) -> None:
        self._host = host
        self._hidden = {*hidden, *_pydantic_names(type(host))}
        self._items: Mapping[str, Any] | None = host if isinstance(host, Mapping) else None
        self._classes = [
            vars(base)
            for base in type(host).__mro__
            if base.__module__.partition(".")[0] not in _FRAMEWORKS and self._items is None
        ]

    def field_names(self) -> list[str]:
        """The names that a cell can read as `self.name`."""
        return [name for name in self._names() if _is_field(self._declared(name))]

    def methods(self) -> dict[str, Callable[..., Any]]:
        """The methods that a cell can call, by name."""
        names = self._names()
        return {name: self._read(name) for name in names if _is_method(self._declared(name))}

    def field(self, name: str) -> object:
        """The value of a field. Raises `HostError` if a cell cannot see it."""
        if not _is_field(self._declared(name)):
            raise HostError(f"unknown state field '{name}'")
        return self._read(name)

    def method(self, name: str) -> Callable[..., Any]:
        """A bound method. Raises `HostError` if a cell cannot see it."""
        if not _is_method(self._declared(name)):
            raise HostError(f"unknown capability '{name}'")
        method: Callable[..., Any] = self._read(name)
        return method

    def call(self, name: str, args: list[Json]) -> object:
        """The result of a method. Raises `HostError` if a cell cannot see it."""
        return self.method(name)(*args)

    def _own(self) -> Mapping[str, Any]:
        return getattr(self._host, "__dict__", {}) if self._items is None else self._items

    def _names(self) -> list[str]:
        scopes = (self._own(), *self._classes)
        return list(dict.fromkeys(n for scope in scopes for n in scope if isinstance(n, str)))

    def _read(self, name: str) -> Any:
        return getattr(self._host, name) if self._items is None else self._items[name]

    def _declared(self, name: str) -> object:
        """The member as it was declared, found without running a property."""
        if name.startswith("_") or name in self._hidden:
            return _MISSING
        if name in (own := self._own()):
            return own[name]
        for scope in self._classes:
            if name in scope:
                member = scope[name]
                if isinstance(member, MemberDescriptorType):
                    return getattr(self._host, name, _MISSING)
                return member
        return _MISSING


class EncodingBridge(ObjectBridge):
    """Turns a stored field into JSON once, for as long as none of the host's code runs.

    A loop over `self.rows[i]` reads all the rows in each pass, and fuel cannot know how slow
    they are to convert. Call `forget` between cells.
    """

    def __init__(self, host: object, hidden: Collection[str] = ()) -> None:
        super().__init__(host, hidden)
        self._known: dict[str, Encoded] = {}

    def forget(self) -> None:
        """Convert each field afresh at its next read."""
        self._known.clear()

    def field(self, name: str) -> object:
        if name not in self._known:
            value = super().field(name)
            if type(self._own()) is not dict or value is not self._declared(name):
                self.forget()  # It was computed.
                return value
            self._known[name] = Encoded(encode(value))
        return self._known[name]

    def method(self, name: str) -> Callable[..., Any]:
        self.forget()
        return super().method(name)


def _pydantic_names(kind: type) -> list[str]:
    """A model's settings and hooks, which stay machinery when a subclass overrides them."""
    bases = (base for base in kind.__mro__ if base.__module__ == "pydantic.main")
    return [name for base in bases for name in vars(base) if name.startswith("model_")]


def _is_method(member: object) -> bool:
    if callable(member):
        return not isinstance(member, type)
    return inspect.ismethoddescriptor(member) and not isinstance(member, cached_property)


def _is_field(member: object) -> bool:
    return not (member is _MISSING or isinstance(member, type) or _is_method(member))
