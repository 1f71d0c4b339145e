"""The turns of one visit, each rendered once however many requests show it."""

from tracemark._support.values import JsonObject
from tracemark._support.watched import Watch
from tracemark.reference.prompts import (
    RefusedReply,
    Turn,
    envelope_messages,
    native_messages,
    refusal_messages,
)
from tracemark.reference.task import Task


class History:
    """Refused replies and tool rounds, oldest first (prompt.order)."""

    __slots__ = ("_ends", "_enveloped", "_ids", "_messages", "_task", "_watch", "turns")

    def __init__(self, task: Task, enveloped: bool) -> None:
        self.turns: list[Turn] = []
        self._task, self._enveloped = task, enveloped
        self._ids: set[str] = set()
        self._start_rendering()

    def unused_id(self, wanted: str) -> str:
        """An id for a call. Some providers repeat one, and others refuse a history that does."""
        chosen = wanted
        while not chosen or chosen in self._ids:  # prompt.paired
            chosen = f"{chosen or 'call'}_{len(self._ids)}"
        self._ids.add(chosen)
        return chosen

    def messages(self, turn_count: int) -> list[JsonObject]:
        """A new list of the messages of the first `turn_count` turns.

        Requests share the messages themselves, until a caller changes one.
        """
        if self._watch.changed:
            self._start_rendering()
        for turn in self.turns[len(self._ends) - 1 : turn_count]:
            self._messages += map(self._watch.copy, self._render(turn))
            self._ends.append(len(self._messages))
        return self._messages[: self._ends[turn_count]]

    def _start_rendering(self) -> None:
        self._watch = Watch()
        self._messages: list[JsonObject] = []
        # How many messages the first 0, 1, 2, ... turns make.
        self._ends = [0]

    def _render(self, turn: Turn) -> list[JsonObject]:
        if isinstance(turn, RefusedReply):
            return refusal_messages(turn)
        if self._enveloped:
            return envelope_messages(turn[0])
        return native_messages(turn, self._task.offered)
