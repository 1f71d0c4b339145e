"""Which guarded agents may have left work in a thread or an event loop.

Work that a method hands to a thread or an older task may run after its call has ended, and may then
use a function or an object that no field ties to the agent.
"""

import asyncio
import threading
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tracemark.agents.declaration import Agent
from tracemark.agents.host import Host
from tracemark.agents.waiting import running_loop

# An attribute of the thread or loop, since an agent in a weak-key mapping might keep its key alive.
_MARK = "__tracemark_leftovers__"


@dataclass
class _Place:
    """The agents whose calls ended while one thread or event loop ran."""

    agents: "weakref.WeakValueDictionary[int, Agent]" = field(
        default_factory=weakref.WeakValueDictionary
    )
    # The work may be all that is left of an agent, so these stay alive.
    starters: list[Agent] = field(default_factory=list)
    latest: list[Agent] = field(default_factory=list)
    # The tasks that made such calls are the application's.
    callers: "weakref.WeakSet[asyncio.Task[Any]]" = field(default_factory=weakref.WeakSet)


# The agents that left a thread behind, which may have started others before it ended.
_ENDED_THREADS = _Place()


def note_end(host: Host, older: list[threading.Thread]) -> None:
    """Note where a guarded call may have left work. `older` are the threads that it found."""
    agents = [guarded.agent for guarded in host.guarded]
    by_id = {id(agent): agent for agent in agents}
    places = []
    for thread in threading.enumerate():
        is_ours = thread.name.startswith("tracemark ")
        if not is_ours and thread not in (host.thread, threading.main_thread()):
            places.append(place := _place(thread))
            if thread not in older:
                place.starters += agents
                _ENDED_THREADS.agents.update(by_id)
    if host.task:
        places.append(place := _place(host.task.get_loop()))
        place.callers.add(host.task)
    for place in places:
        place.agents.update(by_id)
        place.latest = agents


def suspects() -> list[Agent]:
    """The agents whose ended calls may have left the work that runs here and now."""
    loop, thread = running_loop(), threading.current_thread()
    places = _places([loop])
    if places and asyncio.current_task() in places[0].callers:
        return []
    if not places and thread is not threading.main_thread():
        # A thread that no call has seen may have been started by any other.
        places = _places([thread]) or [_ENDED_THREADS, *_places(threading.enumerate())]
    # Unlike `values`, `valuerefs` copies in one step, while other threads may add agents.
    found = (reference() for place in places for reference in place.agents.valuerefs())
    return list({id(agent): agent for agent in found if agent is not None}.values())


def _places(runners: Iterable[object]) -> list[_Place]:
    return [place for runner in runners if (place := getattr(runner, _MARK, None))]


def _place(runner: object) -> _Place:
    place: _Place = vars(runner).get(_MARK) or vars(runner).setdefault(_MARK, _Place())
    return place
