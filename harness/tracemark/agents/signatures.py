"""A method's parameters and result, each with its contract."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from inspect import BoundArguments, Parameter
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar, get_type_hints

from tracemark._support.values import Json, JsonObject, show
from tracemark.agents.contracts import Contract, Violation
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.wording import MAX_PROBLEMS

_T = TypeVar("_T")
_Convert: TypeAlias = Callable[[Any, str], Any]
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_ANYTHING = inspect.Signature([Parameter("args", Parameter.VAR_POSITIONAL)])


class Signature:
    """The signature of a bound method. A dict as an annotation is a JSON Schema.

    Contracts are built on first use, so one odd method does not break a whole agent.
    """

    def __init__(
        self,
        method: Callable[..., Any],
        names: Mapping[str, Any],
        params: Mapping[str, JsonObject],
        returns: JsonObject | None,
    ) -> None:
        try:
            self._python = inspect.signature(method)
        except ValueError:  # Some builtins have none.
            self._python = _ANYTHING
        self._label = getattr(method, "__qualname__", type(method).__name__)
        self._globals = getattr(inspect.unwrap(method), "__globals__", {})
        self._names, self._schemas, self._returns = names, params, returns
        declared = self._python.parameters.values()
        self._rest = next((p.name for p in declared if p.kind is p.VAR_POSITIONAL), None)
        self._more = next((p.name for p in declared if p.kind is p.VAR_KEYWORD), None)
        # A cell has no keyword arguments, so it fills keyword-only parameters in order too.
        kinds = _POSITIONAL if self._rest else (*_POSITIONAL, Parameter.KEYWORD_ONLY)
        self._in_order = [p.name for p in declared if p.kind in kinds]
        self._required = [
            p.name for p in declared if p.default is p.empty and p.name in self._named
        ]
        self._is_plain = all(p.kind in _POSITIONAL for p in declared)

    @cached_property
    def _named(self) -> list[str]:
        return [name for name in self._python.parameters if name not in (self._rest, self._more)]

    @cached_property
    def params(self) -> dict[str, Contract]:
        """The contract of each parameter."""
        return {name: self.param(name) for name in self._python.parameters}

    def param(self, name: str) -> Contract:
        """A new contract for one parameter, whatever the others are."""
        annotation = self._python.parameters[name].annotation
        return self._contract(name, annotation, self._schemas.get(name))

    @cached_property
    def result(self) -> Contract:
        """The contract of the return value."""
        return self._contract("the result", self._python.return_annotation, self._returns)

    def variables(self, args: Sequence[object], kwargs: Mapping[str, object]) -> JsonObject:
        """A Python caller's arguments as a cell's variables, with defaults. Raises `Violation`."""
        checks = _Checks()
        if self._is_plain and not kwargs and len(args) == len(self._in_order):
            given = zip(self._in_order, args, strict=True)
            return checks.done({n: checks.make(self.params[n].data, v, n) for n, v in given})
        try:
            bound = self._python.bind(*args, **kwargs)
        except TypeError as error:
            raise Violation(str(error)) from None
        passed = set(bound.arguments)
        bound.apply_defaults()
        variables: JsonObject = {}
        for name, value in bound.arguments.items():
            # As in Python, a default need not fit its annotation.
            data = (self.params[name] if name in passed else Contract()).data
            variables[name] = self._convert(checks, data, name, value)
        return checks.done(variables)

    def by_name(self, args: list[Json]) -> JsonObject:
        """A cell's arguments under the names of their parameters."""
        named = dict(zip(self._in_order, args, strict=False))
        if len(args) > len(named):
            if self._rest is None:
                raise Violation(f"expected at most {len(named)} arguments, got {len(args)}")
            named[self._rest] = args[len(named) :]
        return named

    def bind(self, named: JsonObject, *, from_cell: bool = True) -> BoundArguments:
        """The given arguments as their annotated types. Raises `Violation`."""
        checks = _Checks()
        for name in self._required:
            if name not in named:
                checks.violations.append(f"missing required argument {show(name)}")
        values: Any = {}
        for name, value in named.items():
            if (contract := self.params.get(name)) is None:
                raise Violation(f"unknown argument {show(name)}")
            convert = contract.instance if from_cell else contract.exact_instance
            values[name] = self._convert(checks, convert, name, value)
        return BoundArguments(self._python, checks.done(values))

    def _convert(self, checks: "_Checks", convert: _Convert, name: str, value: Any) -> Any:
        if name == self._rest:
            return [checks.make(convert, item, f"{name}[{i}]") for i, item in enumerate(value)]
        if name == self._more:
            return {key: checks.make(convert, item, key) for key, item in value.items()}
        return checks.make(convert, value, name)

    @cached_property
    def text(self) -> str | None:
        """Such as `(id: string, limit?: integer) -> boolean`. None if no cell can call it."""
        try:
            shown = [
                f"{name}{'?' * (name not in self._required)}: {self.params[name].text}"
                for name in self._in_order
            ]
            if self._rest:
                shown.append(f"...{self._rest}: {self.params[self._rest].text}")
        except AgentDefinitionError:
            return None
        try:
            result = self.result.text
        except AgentDefinitionError:
            result = "any"
        return f"({', '.join(shown)}) -> {result}"

    def _contract(self, name: str, annotation: Any, schema: JsonObject | None) -> Contract:
        if isinstance(annotation, dict):
            annotation, schema = Any, annotation
        try:
            holder = SimpleNamespace(__annotations__={name: annotation})
            hint = get_type_hints(holder, self._globals, self._names, include_extras=True)[name]
            return Contract(Any if hint is Parameter.empty else hint, schema, self._names)
        except (TypeError, NameError, AttributeError, SyntaxError) as error:
            raise AgentDefinitionError(f"{self._label}, {name}: {error}") from None


class _Checks:
    """Gathers the violations of several arguments, so that one message names them all."""

    def __init__(self) -> None:
        self.violations: list[str] = []

    def make(self, convert: _Convert, value: object, name: str) -> Any:
        try:
            return convert(value, name)
        except Violation as violation:
            self.violations.append(str(violation))
            return None

    def done(self, values: _T) -> _T:
        if self.violations:
            raise Violation("; ".join(self.violations[:MAX_PROBLEMS]))
        return values
