"""An agent as a cell sees it: its public fields, and its methods with their signatures."""

import inspect
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from types import MethodType
from typing import Any, get_origin, get_type_hints

from tracemark.agents.contracts import Contract
from tracemark.agents.declaration import AGENTIC, CAPABILITY, Agent, AgenticSpec
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.signatures import Signature
from tracemark.cells.data import encode
from tracemark.cells.reflection import EncodingBridge

_HIDDEN = frozenset({"policies"})
_ANY = Contract().text
_RESERVED = ("let", "if", "else", "while", "for", "in", "return", "true", "false", "null")


class Members:
    """The members of one agent. `public` are those that a cell can reach."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.info = type(agent).__tracemark__

    @cached_property
    def public(self) -> EncodingBridge:
        """Reads fields and finds methods for a cell."""
        return EncodingBridge(self.agent, _HIDDEN)

    def signature(self, method: Callable[..., Any]) -> Signature:
        """The signature of a method of the agent, or of a function that it holds."""
        is_own = type(method) is MethodType and method.__self__ is self.agent
        key = getattr(method, "__func__", None)
        if is_own and (kept := self.info.signatures.get(key)):
            return kept
        spec: AgenticSpec | None = getattr(method, AGENTIC, None)
        schemas = (spec.params, spec.returns) if spec else ({}, None)
        signature = Signature(method, self.info.names, *schemas)
        if is_own:
            self.info.signatures[key] = signature
        return signature

    def agentic_signature(self, spec: AgenticSpec) -> Signature:
        """The signature of an agentic method, whichever wrappers it has."""
        if (kept := self.info.signatures.get(spec)) is None:
            method = MethodType(spec.function, self.agent)
            kept = Signature(method, self.info.names, spec.params, spec.returns)
            self.info.signatures[spec] = kept
        return kept

    def capability(self, name: str, method: object) -> str | None:
        """By name first, so that a method replaced on the instance stays guarded."""
        named = self.info.capabilities.get(name) or getattr(method, CAPABILITY, None)
        return named if isinstance(named, str) else None

    def providers(self) -> Mapping[str, str]:
        """The capability of each method that names one, private methods included."""
        own = getattr(self.agent, "__dict__", {})
        found = {name: self.capability(name, member) for name, member in own.items()}
        return self.info.capabilities | {name: named for name, named in found.items() if named}

    def annotation(self, name: str) -> Any:
        """The resolved annotation of a field, or None."""
        if name not in self.info.annotations:
            self.info.annotations[name] = self._resolve_annotation(name)
        return self.info.annotations[name]

    def _resolve_annotation(self, name: str) -> Any:
        for base in type(self.agent).__mro__:
            if name in (written := inspect.get_annotations(base)):
                members = {"__annotations__": {name: written[name]}, "__module__": base.__module__}
                try:
                    return get_type_hints(type("Field", (), members), None, self.info.names)[name]
                except (NameError, AttributeError, TypeError):
                    return None
        return None

    def is_computed(self, name: str) -> bool:
        """Whether reading the field would run the agent's code."""
        declared = inspect.getattr_static(self.agent, name, None)
        return hasattr(declared, "__get__") and not inspect.ismemberdescriptor(declared)

    def describe_fields(self) -> Iterator[str]:
        """The name and type of each field that a cell can read. It runs no property."""
        for name in filter(is_cell_name, self.public.field_names()):
            if name not in self.info.field_types:
                declared = inspect.getattr_static(self.agent, name, None)
                self.info.field_types[name] = self._field_type(name, declared)
            kind = self.info.field_types[name]
            # Only its annotation can say that a property gives data.
            if kind not in (None, "", _ANY) if self.is_computed(name) else self._holds_data(name):
                yield f"self.{name}: {kind}" if kind else f"self.{name}"

    def describe_methods(self) -> Iterator[str]:
        """The signature and docstring of each method that a cell can call."""
        for name, method in self.public.methods().items():
            if is_cell_name(name) and (text := self.signature(method).text) is not None:
                doc = inspect.getdoc(method) if inspect.isroutine(method) else None
                summary = " ".join((doc or "").split())
                yield f"self.{name}{text}" + (f"  # {summary}" if summary else "")

    def system_prompt(self) -> str:
        """The docstring of the nearest agent class that has one."""
        for base in type(self.agent).__mro__:
            doc = base.__doc__ if issubclass(base, Agent) and base is not Agent else None
            # A dataclass without a docstring is given its signature as one.
            if doc and not doc.startswith(f"{base.__name__}("):
                return inspect.cleandoc(doc)
        return ""

    def _holds_data(self, name: str) -> bool:
        try:
            encode(getattr(self.agent, name))
        except Exception:  # A model's serializer may raise anything, as it would for a cell.
            return False
        return True

    def _field_type(self, name: str, declared: object) -> str | None:
        """Empty if the field has no annotation, and None if that describes no data."""
        hint = self.annotation(name)
        if isinstance(declared, property | cached_property):
            getter = declared.fget if isinstance(declared, property) else declared.func
            if getter is None:
                return None
            with suppress(NameError, AttributeError, TypeError):
                hint = get_type_hints(getter, None, self.info.names).get("return")
        if hint is None:
            return ""
        try:
            contract = Contract(hint, None, self.info.names)
        except AgentDefinitionError:
            return None
        is_lazy = (get_origin(hint) or hint) in (Iterator, Generator)
        return None if is_lazy or contract.holds_bytes else contract.text


def is_cell_name(name: str) -> bool:
    """Whether a cell can spell `name`, as a variable or after `self.`."""
    return name.isascii() and name.isidentifier() and name not in _RESERVED
