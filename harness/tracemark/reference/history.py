"""The turns of one visit, and what its requests show, rendered once however many they are."""

from tracemark._support.values import JsonObject
from tracemark._support.watched import Changes, watched_copy
from tracemark.protocol.exchange import ActionProtocol, ToolSpec
from tracemark.reference.prompts import (
    RefusedReply,
    Turn,
    envelope_messages,
    native_messages,
    refusal_messages,
)
from tracemark.reference.task import Task


class History:
    """Refused replies and tool rounds, oldest first (prompt.order).

    The requests of a visit share what is rendered here, until a caller changes any of it.
    """

    def __init__(self, task: Task, context: JsonObject, protocol: ActionProtocol) -> None:
        self.turns: list[Turn] = []
        self._task, self._context, self._protocol = task, context, protocol
        self._enveloped = task.uses_envelopes(protocol)
        self._ids: set[str] = set()
        self._token: object = None

    def unused_id(self, wanted: str) -> str:
        """An id for a call. Some providers repeat one, and others refuse a history that does."""
        chosen = wanted
        while not chosen or chosen in self._ids:  # prompt.paired
            chosen = f"{chosen or 'call'}_{len(self._ids)}"
        self._ids.add(chosen)
        return chosen

    def messages(self, turn_count: int) -> list[JsonObject]:
        """A new list of the messages up to the end of the first `turn_count` turns."""
        if self._token is not Changes.latest:
            self._start_rendering()
        messages, ends = self._messages, self._ends
        while len(ends) <= turn_count:
            turn = self.turns[len(ends) - 1]
            if isinstance(turn, RefusedReply):
                messages += refusal_messages(turn)
            elif self._enveloped:
                messages += envelope_messages(turn[0])
            else:
                messages += native_messages(turn, self._task.offered)
            ends.append(len(messages))
        return messages[: ends[turn_count]]

    def tool_specs(self) -> list[ToolSpec]:
        """A new list of the tools on offer."""
        if self._token is not Changes.latest:
            self._start_rendering()
        return self._tools.copy()

    def output_schema(self) -> JsonObject | None:
        """The JSON Schema of the output, if the task has one."""
        if self._token is not Changes.latest:
            self._start_rendering()
        return self._schema

    def _start_rendering(self) -> None:
        self._token = Changes.latest
        opening = self._task.opening(self._context, self._protocol)
        self._messages: list[JsonObject] = [watched_copy(message) for message in opening]
        # How many messages there are after 0, 1, 2, ... turns.
        self._ends = [len(opening)]
        self._tools = self._task.tool_specs(watched_copy)
        self._schema: JsonObject | None = watched_copy(self._task.output_schema())
