"""The closed set of capabilities and their parameters. A `?` marks an optional one."""

from collections.abc import Callable

from tracemark._support.values import Json

CATALOG: dict[str, dict[str, str]] = {
    "fs.read": {"path": "path"},
    "fs.write": {"path": "path", "content": "string"},
    "os.shell": {"command": "string"},
    "user.elicit": {"question": "string"},
    "user.confirm": {"message": "string"},
    "http.fetch": {"url": "string", "method": "string", "headers": "json?", "body": "json?"},
    "browser.storage.read": {"key": "string"},
    "browser.storage.write": {"key": "string", "value": "json"},
    "browser.js.run": {"code": "string", "input": "json"},
    "browser.js.sandbox": {"code": "string", "input": "json"},
}

CONFIRM = "user.confirm"
BASE_TYPES = ("string", "bool", "path", "number", "json")
TYPES = tuple(base + array for base in BASE_TYPES for array in ("", "[]"))


def required_params(params: dict[str, str]) -> dict[str, str]:
    """Those of `params` that are not optional."""
    return {name: kind for name, kind in params.items() if not kind.endswith("?")}


def is_type(name: str) -> bool:
    """Whether `name` is a base type or an array of one."""
    return name in TYPES


def acceptor(kind: str) -> Callable[[Json], bool]:
    """The test for plain JSON of a known type such as `number`, `string[]` or `json?`."""
    if kind.endswith("?"):
        present = acceptor(kind[:-1])
        return lambda value: value is None or present(value)
    if kind.endswith("[]"):
        item = acceptor(kind[:-2])
        return lambda value: type(value) is list and all(map(item, value))
    return _ACCEPTS[kind]


_ACCEPTS: dict[str, Callable[[Json], bool]] = {
    "string": lambda value: type(value) is str,
    "path": lambda value: type(value) is str,
    "bool": lambda value: type(value) is bool,
    "number": lambda value: type(value) is int or type(value) is float,
    "json": lambda value: True,
}
