"""Whose policies guard a capability that is called without the context of an agentic call.

An executor, a thread, a worker task or a process gets no context from the code that hands it work,
so nothing says for which call it works. It is held to the policies of each call that it may be.
"""

import asyncio
import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import isfunction
from typing import Any

from tracemark.agents.declaration import CAPABILITY, Agent
from tracemark.agents.host import Host, policies_of
from tracemark.agents.leftovers import note_end, suspects

_CONTAINERS = (list, tuple, set, frozenset, deque, dict)


@dataclass
class _Used:
    """An agent, or an object with capabilities, that a finished call may have left work for."""

    # The thread of that call, or None in another process.
    thread: threading.Thread | None
    # The tasks that made such calls, and their event loops.
    tasks: "weakref.WeakSet[asyncio.Task[Any]]" = field(default_factory=weakref.WeakSet)
    loops: "weakref.WeakSet[asyncio.AbstractEventLoop]" = field(default_factory=weakref.WeakSet)
    holders: "weakref.WeakValueDictionary[int, Agent]" = field(
        default_factory=weakref.WeakValueDictionary
    )

    def may_be_left_work(self) -> bool:
        """Whether the current thread or task may be doing such work, and is not the application."""
        if self.thread is None:
            return True
        if threading.current_thread() not in (self.thread, threading.main_thread()):
            return True
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            return False
        return loop in self.loops and asyncio.current_task() not in self.tasks


class RunningCalls:
    """The agentic calls of this process."""

    def __init__(self) -> None:
        # Each use is one dict operation or works on a copy, so threads need no lock.
        self._hosts: dict[int, Host] = {}
        self._used: dict[int, _Used] = {}
        self._older_threads: dict[int, list[threading.Thread]] = {}

    def add(self, host: Host) -> None:
        """Note that a call starts."""
        self._hosts[id(host)] = host
        if host.guarded:
            self._older_threads[id(host)] = threading.enumerate()
        for owner in _owners_in(host):
            if not (host.guarded or policies_of(owner)):
                continue
            used = self._mark(owner, host.thread)
            if host.task:
                used.tasks.add(host.task)
                used.loops.add(host.task.get_loop())
            used.holders.update({id(outer.agent): outer.agent for outer in host.guarded})

    def remove(self, host: Host) -> None:
        """Note that a call has ended."""
        if older := self._older_threads.pop(id(host), None):
            note_end(host, older)
        del self._hosts[id(host)]

    def callers_of(self, owner: object) -> list[Host]:
        """The running calls that may have caused a call of `owner`'s capability, likeliest last.

        They are the calls on `owner`, or on an agent that holds it in a field.
        """
        hosts = list(self._hosts.values())
        found = [host for host in hosts if host.agent is owner]
        found += [host for host in hosts if host.is_busy and _holds(host.agent, owner)]
        found = found or [host for host in hosts if _holds(host.agent, owner)]
        return sorted(found, key=lambda host: (host.is_busy, host.agent is owner))

    def holders_of(self, agent: Agent) -> list[Host]:
        """The policies that an agentic call inherits, if a method made it in another thread."""
        return distinct(
            outer
            for host in self._busy_elsewhere()
            if host.agent is agent or _holds(host.agent, agent)
            for outer in host.guarded
            if outer.agent is not agent
        )

    def guardians_of(self, owner: object) -> tuple[list[Host], list[Agent]]:
        """The running calls and other agents whose policies guard an `owner` that no call holds."""
        busy, used = self._busy_elsewhere(), self._used.get(id(owner))
        hosts = [] if policies_of(owner) else busy
        itself = [owner] if isinstance(owner, Agent) else []
        if used:
            is_left = used.may_be_left_work()
            holders = list(used.holders.values()) if is_left else []
        elif itself:
            holders = [agent for agent in suspects() if _holds(agent, owner)]
            is_left = bool(holders)
        else:
            # Nothing ties it to an agent. Code that is running for a cell is the likeliest caller.
            guarded = [host for host in list(self._hosts.values()) if host.guarded]
            hosts = [host for host in guarded if host.is_busy]
            return (hosts, []) if hosts else (guarded, [] if busy else suspects())
        agents = [agent for agent in holders if agent is not owner] + itself * bool(is_left or busy)
        return hosts, list(filter(policies_of, agents))

    def _busy_elsewhere(self) -> list[Host]:
        return [host for host in list(self._hosts.values()) if host.is_busy and not host.runs_here]

    def _mark(self, owner: object, thread: threading.Thread | None) -> _Used:
        if (used := self._used.get(id(owner))) is None:
            used = self._used[id(owner)] = _Used(thread)
            weakref.finalize(owner, self._used.pop, id(owner), None)
            if isinstance(owner, Agent):
                _guard_copies_of(type(owner))
        elif used.thread is not None:
            used.thread = thread
        return used


RUNNING = RunningCalls()


def distinct(hosts: Iterable[Host]) -> list[Host]:
    """One call for each agent, so that no policy is applied twice."""
    return list({id(host.agent): host for host in hosts}.values())


def _owners_in(host: Host) -> list[object]:
    """The call's agent, and the agents and objects with capabilities in its fields."""
    fields: list[tuple[object, type]] = [(v, type(v)) for v in list(vars(host.agent).values())]
    held = [value for value, kind in fields if isinstance(value, Agent) or _has_capabilities(kind)]
    return [host.agent, *held]


@lru_cache(maxsize=256)
def _has_capabilities(kind: type) -> bool:
    members = (member for base in kind.__mro__ for member in vars(base).values())
    # Without weak references, nothing would say when an instance is gone.
    return bool(kind.__weakrefoffset__) and any(
        isfunction(member) and hasattr(member, CAPABILITY) for member in members
    )


def _holds(agent: Agent, owner: object) -> bool:
    # The "owner" of a static method is its first argument.
    if owner is None or isinstance(owner, str | os.PathLike):
        return False
    fields = list(vars(agent).values())
    lists = [v.values() if isinstance(v, dict) else v for v in fields if isinstance(v, _CONTAINERS)]
    return any(id(owner) in map(id, list(items)) for items in (fields, *lists))


def _guard_copies_of(kind: type[Agent]) -> None:
    """Keep an agent guarded in a process pool. Other pickling does not use this reducer."""
    # The registry keeps a class for good, so leave out those that pickle could not find anyway.
    found: object = sys.modules.get(kind.__module__)
    for name in kind.__qualname__.split("."):
        found = getattr(found, name, None)
    if found is not kind:
        return
    from multiprocessing.reduction import ForkingPickler

    ForkingPickler.register(kind, _reduce)


def _reduce(agent: Agent) -> Any:
    reduced = agent.__reduce_ex__(4)
    is_guarded = RUNNING.callers_of(agent) or any(RUNNING.guardians_of(agent))
    if isinstance(reduced, str) or not is_guarded:
        return reduced
    return _guarded_copy, reduced[:2], *reduced[2:]


def _guarded_copy(make: Callable[..., Agent], args: tuple[object, ...]) -> Agent:
    agent = make(*args)
    RUNNING._mark(agent, None)
    return agent
