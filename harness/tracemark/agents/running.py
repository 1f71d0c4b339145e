"""Whose policies guard a capability that is called without the context of an agentic call.

An executor, a thread, a worker task or a process gets no context from the code that hands it work,
so nothing says for which call it works. It is held to the policies of each call that it may be.
"""

import asyncio
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import isfunction
from typing import Any

from tracemark.agents.declaration import CAPABILITY, Agent
from tracemark.agents.host import Host, policies_of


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

    def add(self, host: Host) -> None:
        """Note that a call starts."""
        self._hosts[id(host)] = host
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
        del self._hosts[id(host)]

    def callers_of(self, owner: object) -> list[Host]:
        """The running calls that may have caused a call of `owner`'s capability, likeliest last.

        They are the calls on `owner` or on an agent that holds it in a field. Failing those, if it
        has no policies of its own, they are all that wait in other threads for their agent's code.
        """
        hosts = list(self._hosts.values())
        found = [host for host in hosts if host.agent is owner]
        found += [host for host in hosts if host.is_busy and _holds(host.agent, owner)]
        found = found or [host for host in hosts if _holds(host.agent, owner)]
        if not found and not policies_of(owner):
            found = self._busy_elsewhere()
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

    def guardians_of(self, owner: object) -> list[Agent]:
        """The agents whose policies guard `owner` although no running call is known to use it."""
        itself = [owner] if isinstance(owner, Agent) else []
        if (used := self._used.get(id(owner))) and used.may_be_left_work():
            agents = [*(a for a in used.holders.values() if a is not owner), *itself]
        else:
            agents = itself if self._busy_elsewhere() else []
        return list(filter(policies_of, agents))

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
    return any(value is owner for value in list(vars(agent).values()))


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
    if isinstance(reduced, str) or not (RUNNING.callers_of(agent) or RUNNING.guardians_of(agent)):
        return reduced
    return _guarded_copy, reduced[:2], *reduced[2:]


def _guarded_copy(make: Callable[..., Agent], args: tuple[object, ...]) -> Agent:
    agent = make(*args)
    RUNNING._mark(agent, None)
    return agent
