"""Tool calls put together from the fragments of a stream."""

import json
from dataclasses import dataclass, field


@dataclass
class StreamedCall:
    """A tool call, as far as it has arrived."""

    id: str
    name: str = ""
    fragments: list[str] = field(default_factory=list)

    @property
    def arguments(self) -> str:
        """The text of its arguments, which may be no JSON."""
        return "".join(self.fragments)


@dataclass
class StreamedCalls:
    """Tells calls apart by index, id or name, since servers leave out or repeat each of them."""

    calls: list[StreamedCall] = field(default_factory=list)
    _latest: dict[object, StreamedCall] = field(default_factory=dict)
    _by_id: dict[tuple[object, str], StreamedCall] = field(default_factory=dict)

    def has(self, index: object) -> bool:
        """Whether a call has come under `index`."""
        return index in self._latest

    def add(self, index: object, call_id: str, name: str, arguments: str) -> None:
        """Take one fragment. What it lacks is ""."""
        call = self._by_id.get((index, call_id)) if call_id else self._latest.get(index)
        if call is None or _starts_another(call, name, arguments):
            call = self._by_id[index, call_id] = StreamedCall(call_id)
            self.calls.append(call)
        self._latest[index] = call
        call.name = call.name or name
        call.fragments.append(arguments)


def _starts_another(call: StreamedCall, name: str, arguments: str) -> bool:
    """Whether a fragment with the index and id of `call` is still not a part of it."""
    if not (name and call.name):
        return False
    if name != call.name:
        return True
    if arguments and not arguments.lstrip().startswith("{"):
        return False
    try:
        json.loads(call.arguments)
    except (ValueError, RecursionError):
        return False
    return True
