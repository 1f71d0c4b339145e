"""The runtime's events under Tracemark's field names. Values are passed on as they are."""

from collections.abc import Mapping
from typing import Any

from .link import Fields

_FIELDS = {
    "stage_id": "stage",
    "channel": "channel",
    "text": "text",
    "capability": "capability",
    "tool_name": "tool",
    "args": "args",
    "transition_to": "to",
    "error": "message",
}
_METADATA = (
    *("workflow_id", "entry", "category", "attempt", "max_retries", "reason", "priority"),
    *("policy_id", "policy_kind", "denied", "required_capabilities"),
)
_NO_LIMIT = -1


class EventReader:
    """Reads the events of one run, in order."""

    def __init__(self, ir: Fields) -> None:
        self._writes = {node["id"]: node.get("writes", ()) for node in ir["nodes"]}
        self._last_stage = ""

    def read(self, event: Any) -> Fields:
        """`event` as the protocol has it."""
        kind, metadata = event.kind, event.metadata
        if kind == "run_failed":
            return {"kind": kind, "error": metadata.get("reason"), "message": event.error}
        if kind == "run_completed":
            return {"kind": kind, "output": self.output(self._last_stage, event.result.output)}
        read = {"kind": kind}
        for theirs, ours in _FIELDS.items():
            if (value := getattr(event, theirs)) is not None:
                read[ours] = value
        read |= {key: metadata[key] for key in _METADATA if key in metadata}
        if "result_preview" in metadata:
            read["preview"] = metadata["result_preview"]
        if kind == "model_retry":
            self._respell_retry(read)
        elif kind == "stage_completed":
            self._last_stage = event.stage_id
            read["output"] = self.whole(event.stage_id, event.output)
        return read

    @staticmethod
    def _respell_retry(retry: Fields) -> None:
        if retry.get("category") == "model_tool_call_parse":
            retry["category"] = "tool_call_parse"
        if retry.get("max_retries") == _NO_LIMIT:
            retry["max_retries"] = None

    def whole(self, stage: str, output: Mapping[str, Any]) -> Fields:
        """`output` with None for each absent optional field."""
        absent = {write["name"]: None for write in self._writes.get(stage, ()) if write["optional"]}
        return absent | dict(output)

    def output(self, stage: str, output: Any) -> Fields:
        """The output of a result. A typed one has None for the fields of the other exit stages."""
        if isinstance(output, Mapping):
            return self.whole(stage, output)
        own = {write["name"] for write in self._writes.get(stage, ())}
        return {k: value for k, value in vars(output).items() if k in own or value is not None}


def stamp(event: Any) -> Fields:
    """The id of `event`."""
    time = event.timestamp.isoformat()
    return {"run_id": event.run_id, "sequence": event.sequence, "timestamp": time}
