"""How an agent is written: `Agent`, `@agentic` and `@capability`."""

import functools
import inspect
import traceback
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, TypeVar, overload

from tracemark._support.values import JsonObject
from tracemark.agents.ambient import HOST, RUNTIME
from tracemark.agents.errors import AgentDefinitionError, UnboundError
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params

if TYPE_CHECKING:
    from tracemark.agents.signatures import Signature

# Attributes of a function, so that they survive `functools.wraps` and go with an alias.
AGENTIC = "__tracemark_agentic__"
CAPABILITY = "__tracemark_capability__"

_P = ParamSpec("_P")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class AgenticSpec:
    function: Callable[..., Any]
    max_cells: int
    max_retries: int
    fuel: int | None
    params: Mapping[str, JsonObject]
    returns: JsonObject | None


@dataclass
class ClassFacts:
    """What the runtime keeps for one agent class."""

    # For annotations that name a class defined beside the agent, inside a function.
    names: dict[str, Any] = field(default_factory=dict)
    capabilities: dict[str, str] = field(default_factory=dict)
    signatures: dict[object, "Signature"] = field(default_factory=dict)
    policies: list[str] = field(default_factory=list)
    field_types: dict[str, str] = field(default_factory=dict)


class Agent:
    """Fields are state, methods are capabilities, and the docstring is the system prompt.

    `policies` holds `deny` and `before` policies. A subclass's add to those of its bases.
    """

    policies: ClassVar[str] = ""
    __tracemark__: ClassVar[ClassFacts] = ClassFacts()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        facts = cls.__tracemark__ = ClassFacts()
        for base in reversed(cls.__mro__):
            members = vars(base)
            facts.names |= members["__tracemark__"].names if issubclass(base, Agent) else {}
            facts.names |= {name: v for name, v in members.items() if isinstance(v, type)}
            if members.get("policies") and base is not Agent:
                facts.policies.append(members["policies"])
            for name, member in members.items():
                named = getattr(_function_of(member), CAPABILITY, None)
                if named and facts.capabilities.setdefault(name, named) != named:
                    raise AgentDefinitionError(
                        f"{cls.__name__}.{name} overrides a method of the capability "
                        f"{facts.capabilities[name]}, so it cannot be {named}"
                    )
        facts.names = _locals_around(cls) | facts.names | {cls.__name__: cls}
        _guard_overrides(cls, facts.capabilities)


def _function_of(member: object) -> object:
    is_wrapper = isinstance(member, staticmethod | classmethod)
    return getattr(member, "__func__", None) if is_wrapper else member


def _locals_around(cls: type) -> dict[str, Any]:
    owner = cls.__qualname__.rpartition(".<locals>.")[0]
    for frame, _ in traceback.walk_stack(inspect.currentframe()) if owner else ():
        if frame.f_code.co_qualname == owner:
            return dict(frame.f_locals)
    return {}


def _guard_overrides(cls: type, capabilities: dict[str, str]) -> None:
    """An override keeps the capability of what it overrides, under each of its names."""
    members = {name: v for base in reversed(cls.__mro__) for name, v in vars(base).items()}
    for name, named in list(capabilities.items()):
        member = members[name]
        function: Any = _function_of(member)
        if member is None or hasattr(function, CAPABILITY):
            continue
        guarded = capability(named)(member)
        for alias in (alias for alias, other in members.items() if other is member):
            setattr(cls, alias, guarded)
            capabilities[alias] = named


def _owner(args: tuple[object, ...]) -> object:
    return args[0] if args else None


def capability(name: str) -> Callable[[_F], _F]:
    """Say which capability a method provides, so that the agent's policies guard it."""
    if not isinstance(name, str) or name not in CATALOG:
        raise AgentDefinitionError(
            f"unknown capability {name!r}; {did_you_mean(str(name), CATALOG)}"
        )

    def decorate(function: Any) -> Any:
        if isinstance(function, staticmethod | classmethod):
            return type(function)(decorate(function.__func__))
        if not callable(function):
            raise AgentDefinitionError(f"only a method can provide {name}, not {function!r}")
        signature = inspect.signature(function)
        for parameter in required_params(CATALOG[name]):
            if parameter not in signature.parameters:
                raise AgentDefinitionError(
                    f"{function.__qualname__} provides {name}, so it must take `{parameter}`"
                )

        def prepared(args: Any, kwargs: Any) -> tuple[object, str, str, Mapping[str, Any], Any]:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            call = functools.partial(function, *args, **kwargs)
            return _owner(args), function.__name__, name, bound.arguments, call

        # A cell may reach the method through another one, a property or a partial.
        def plain(*args: Any, **kwargs: Any) -> Any:
            if (host := HOST.get()) is None or not host.guards(_owner(args)):
                return function(*args, **kwargs)
            return host.call_inner_now(*prepared(args, kwargs))

        async def waiting(*args: Any, **kwargs: Any) -> Any:
            if (host := HOST.get()) is None or not host.guards(_owner(args)):
                return await function(*args, **kwargs)
            return await host.call_inner(*prepared(args, kwargs))

        is_async = inspect.iscoroutinefunction(function)
        guarded = functools.wraps(function)(waiting if is_async else plain)
        setattr(guarded, CAPABILITY, name)
        return guarded

    return decorate


_Method = Callable[_P, Coroutine[Any, Any, _R]]


@overload
def agentic(function: _Method[_P, _R], /) -> _Method[_P, _R]: ...
@overload
def agentic(
    *,
    max_cells: int = 16,
    max_retries: int = 2,
    fuel: int | None = None,
    params: Mapping[str, JsonObject] | None = None,
    returns: JsonObject | None = None,
) -> Callable[[_Method[_P, _R]], _Method[_P, _R]]: ...
def agentic(
    function: Any = None,
    /,
    *,
    max_cells: int = 16,
    max_retries: int = 2,
    fuel: int | None = None,
    params: Mapping[str, JsonObject] | None = None,
    returns: JsonObject | None = None,
) -> Any:
    """Have a model carry out this method. Its docstring is the task, and its body never runs.

    `params` and `returns` give JSON Schemas, in the place of annotations or on top of them.
    """
    for option, value, least in (
        ("max_cells", max_cells, 1),
        ("max_retries", max_retries, 0),
        ("fuel", 0 if fuel is None else fuel, 0),
    ):
        if type(value) is not int or value < least:
            raise AgentDefinitionError(f"{option} must be an integer from {least}, got {value!r}")

    def decorate(function: Any) -> Any:
        if not inspect.isfunction(function):
            raise AgentDefinitionError(f"@agentic goes on a method, not on {function!r}")
        taken = list(inspect.signature(function).parameters)[1:]
        for name in params or ():
            if name not in taken:
                raise AgentDefinitionError(
                    f"{function.__qualname__} has no parameter {name!r}; "
                    + did_you_mean(name, taken)
                )
        spec = AgenticSpec(function, max_cells, max_retries, fuel, params or {}, returns)

        @functools.wraps(function)
        async def method(self: Agent, /, *args: object, **kwargs: object) -> Any:
            if (runtime := RUNTIME.get()) is None:
                raise UnboundError(
                    f"{function.__qualname__} has no runtime; call it under "
                    "`with runtime.bind():`, or use `runtime.run`"
                )
            return await runtime.carry_out(self, spec, args, kwargs)

        setattr(method, AGENTIC, spec)
        # This wrapper never runs the function, so a guard below it would be lost.
        named = getattr(function, CAPABILITY, None)
        return capability(named)(method) if named else method

    return decorate if function is None else decorate(function)
