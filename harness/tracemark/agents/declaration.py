"""How an agent is written: `Agent`, `@agentic` and `@capability`."""

import functools
import inspect
import traceback
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, ParamSpec, TypeVar, overload

from tracemark._support.values import JsonObject
from tracemark.agents.ambient import RUNTIME, CapabilityCall, enforcer_for
from tracemark.agents.errors import AgentDefinitionError, UnboundError
from tracemark.agents.signatures import Signature
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, required_params

# Attributes of a function, so that they survive `functools.wraps` and go with an alias.
AGENTIC = "__tracemark_agentic__"
CAPABILITY = "__tracemark_capability__"

_P = ParamSpec("_P")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class AgenticSpec:
    """An agentic method's function, and the options of its decorator."""

    function: Callable[..., Any]
    max_cells: int
    max_retries: int
    fuel: int | None
    params: Mapping[str, JsonObject]
    returns: JsonObject | None


@dataclass
class ClassInfo:
    """What the runtime keeps for one agent class."""

    # For annotations that name a class defined beside the agent, inside a function.
    names: dict[str, Any] = field(default_factory=dict)
    capabilities: dict[str, str] = field(default_factory=dict)
    signatures: dict[object, Signature] = field(default_factory=dict)
    policies: list[str] = field(default_factory=list)
    annotations: dict[str, Any] = field(default_factory=dict)
    # No method touches a file, so policies take paths as text and leave the file system alone.
    has_mocked_files: bool = False
    # None for a field whose annotation describes nothing that a cell can read.
    field_types: dict[str, str | None] = field(default_factory=dict)


class Agent:
    """The base class of agents. Cells use its public members, and its docstring opens each prompt.

    `policies` holds `deny` and `before` policies. A subclass's add to those of its bases. Their
    relative paths start at the attribute `base_dir`, else `cwd`, else the only path field.
    """

    policies: ClassVar[str] = ""
    __tracemark__: ClassVar[ClassInfo] = ClassInfo()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        info = cls.__tracemark__ = ClassInfo()
        for base in reversed(cls.__mro__):
            members = vars(base)
            info.names |= members["__tracemark__"].names if issubclass(base, Agent) else {}
            info.names |= {name: v for name, v in members.items() if isinstance(v, type)}
            if members.get("policies") and base is not Agent:
                info.policies.append(members["policies"])
            for name, member in members.items():
                named = getattr(_function_of(member), CAPABILITY, None)
                if named and info.capabilities.setdefault(name, named) != named:
                    raise AgentDefinitionError(
                        f"{cls.__name__}.{name} overrides a method of the capability "
                        f"{info.capabilities[name]}, so it cannot be {named}"
                    )
        info.names = _locals_around(cls) | info.names | {cls.__name__: cls}
        _guard_overrides(cls, info.capabilities)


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
    """Say which capability a method provides, so that the agent's policies guard it.

    Raises `AgentDefinitionError` if there is no capability `name`, or the method lacks one of its
    required parameters.
    """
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

        def described(args: Any, kwargs: Any) -> CapabilityCall:
            bound = signature.bind(*args, **kwargs)
            return CapabilityCall(_owner(args), function.__name__, name, function, bound)

        # A cell may reach the method through another one, a property, a partial or a thread.
        def plain(*args: Any, **kwargs: Any) -> Any:
            if (enforcer := enforcer_for(_owner(args))) is None:
                return function(*args, **kwargs)
            return enforcer.call_now(described(args, kwargs))

        async def waiting(*args: Any, **kwargs: Any) -> Any:
            if (enforcer := enforcer_for(_owner(args))) is None:
                return await function(*args, **kwargs)
            return await enforcer.call(described(args, kwargs))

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

    A call may run `max_cells` cells with `fuel` each, and is told of `max_retries` results that
    break the contract. `params` and `returns` give JSON Schemas, in the place of annotations or on
    top of them. Raises `AgentDefinitionError` for a bad option.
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
