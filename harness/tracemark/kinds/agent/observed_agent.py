"""An instance of the user's class whose calls the harness sees, and answers if they are mocked."""

import functools
import inspect
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path, PurePath
from typing import Any

from tracemark._support.values import Json, JsonObject, NotJsonError
from tracemark.agents import Agent, AgentDefinitionError
from tracemark.agents.contracts import Contract, Violation
from tracemark.agents.declaration import AGENTIC
from tracemark.agents.members import Members
from tracemark.agents.signatures import Signature
from tracemark.agents.values import exact_data
from tracemark.cells import HostError
from tracemark.errors import did_you_mean
from tracemark.kinds.agent.user_class import import_class, methods_of
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure
from tracemark.protocol.job_bodies import JobAgentClass
from tracemark.protocol.jobs import Harness

# The call that the trace has just announced. It has paths as they were written.
_ANNOUNCED: ContextVar[tuple[str, Json] | None] = ContextVar("announced", default=None)


class ObservedAgent:
    """Builds the agent of one run, as an instance of a subclass that overrides its methods.

    Mocks, capabilities and public methods report each call, whoever makes it.
    """

    def __init__(self, source: JobAgentClass, harness: Harness) -> None:
        self._source, self._harness = source, harness
        # Why a mock's result did not fit the method that it stands for, if one did not.
        self.bad_result = ""
        self._agent: Agent | None = None
        self._overridden: set[str] = set()

    def construct(self) -> Agent:
        """The agent, with the case's arguments and fields. Raises what its constructor does."""
        base = import_class(self._source["target"], Path(self._source["folder"]))
        kind = self._subclass(base)
        try:
            agent = self._agent = kind(**self._init_arguments(base))
            for name in self._source["mocks"]:
                vars(agent).pop(name, None)  # The constructor may have bound the name anew.
            for name, value in self._source["fields"].items():
                _set_field(agent, name, value)
        except Violation as violation:
            raise ValueError(
                f"the case's agent does not fit {base.__name__}: {violation}"
            ) from None
        return agent

    def emit(self, event: Event) -> None:
        """Pass an event of the run on to the harness."""
        self._harness.emit(event)
        if event["kind"] == "tool_call_started":
            _ANNOUNCED.set((event["tool"], event["args"]))
            if self._is_unobserved(event["tool"]):
                self._harness.tool(event["tool"], event["args"])

    def _is_unobserved(self, name: str) -> bool:
        """Whether this member can be called but has no override, as a function in a field."""
        member = inspect.getattr_static(self._agent, name, None)
        if self._agent is None or member is None or hasattr(member, AGENTIC):
            return False
        return name in vars(self._agent) or name not in self._overridden

    def _subclass(self, base: type[Agent]) -> type[Agent]:
        mocks, capabilities = self._source["mocks"], base.__tracemark__.capabilities
        methods = {name: (member, function) for name, member, function in methods_of(base)}
        # A mock stands in under every name of its method, or an alias would reach the real one.
        mock_of = {id(methods[name][1]): name for name in mocks}
        own: dict[str, Any] = {key: getattr(base, key) for key in ("__module__", "__qualname__")}
        real_files = False
        for name, (member, function) in methods.items():
            mock = name if name in mocks else mock_of.get(id(function))
            real_files |= not mock and capabilities.get(name, "").startswith("fs.")
            is_seen = mock or name in capabilities or not name.startswith("_")
            if is_seen and not hasattr(function, AGENTIC):
                is_static = isinstance(member, staticmethod)
                override = self._override(base, mock or name, function, bool(mock), is_static)
                own[name] = override if member is function else type(member)(override)
        self._overridden = set(own)
        metaclass: Callable[..., type[Agent]] = type(base)
        kind = metaclass(base.__name__, (base,), own)
        kind.__tracemark__.has_mocked_files = not real_files
        return kind

    def _override(self, base: type[Agent], name: str, real: Any, mocked: bool, static: bool) -> Any:
        signature = inspect.signature(real)

        def report(args: Any, kwargs: Any) -> Json | Failure:
            given = list(signature.bind(*args, **kwargs).arguments.items())[0 if static else 1 :]
            named = {key: _as_data(value) for key, value in given}
            tool, written = _ANNOUNCED.get() or ("", None)
            _ANNOUNCED.set(None)
            if tool == name and isinstance(written, dict) and "path" in written:
                named["path"] = written["path"]
            return self._harness.tool(name, named)

        def plain(*args: Any, **kwargs: Any) -> Any:
            result = report(args, kwargs)
            return self._as_result(base, name, real, result) if mocked else real(*args, **kwargs)

        async def waiting(*args: Any, **kwargs: Any) -> Any:
            result = plain(*args, **kwargs)
            return result if mocked else await result

        # Without the real method's attributes, the subclass guards this as it does any override.
        wrapper = waiting if inspect.iscoroutinefunction(real) else plain
        return functools.wraps(real, updated=())(wrapper)

    def _as_result(self, base: type[Agent], name: str, real: Any, result: Json | Failure) -> Any:
        """A mock's result as the method's annotated type, which the code that calls it expects."""
        if isinstance(result, Failure):
            raise HostError(result.message)
        try:
            contract = Signature(real, base.__tracemark__.names, {}, None).result
        except AgentDefinitionError:
            contract = Contract()
        try:
            return contract.exact_instance(result, "$")
        except Violation as violation:
            self.bad_result = f"the mock {name} must give {contract.text}: {violation}"
            raise HostError(self.bad_result) from None

    def _init_arguments(self, base: type[Agent]) -> JsonObject:
        given = self._source["init"]
        # A model's constructor takes data as it is.
        if not given or not inspect.isfunction(base.__init__) or hasattr(base, "model_fields"):
            return given
        signature = Signature(base.__init__, base.__tracemark__.names, {}, None)
        declared = inspect.signature(base.__init__).parameters
        return {
            name: signature.param(name).exact_instance(value, name) if name in declared else value
            for name, value in given.items()
        }


def _set_field(agent: Agent, name: str, value: Json) -> None:
    members = Members(agent)
    if not hasattr(agent, name) and members.annotation(name) is None:
        raise Violation(f"it has no field {name!r}; {did_you_mean(name, vars(agent))}")
    # A policy takes a field for a path by its type.
    held = getattr(agent, name, None)
    hint = members.annotation(name) or (Path if isinstance(held, PurePath) else Any)
    setattr(agent, name, Contract(hint, None, members.info.names).exact_instance(value, name))


def _as_data(value: object) -> Json:
    try:
        return exact_data(value)
    except NotJsonError:
        return f"<{type(value).__name__}>"
