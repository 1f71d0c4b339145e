"""What the model loop is to get done: a workflow's model stage, or a user's message."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tracemark._support.values import JsonObject
from tracemark.protocol.exchange import ActionProtocol, ToolSpec
from tracemark.reference.prompts import instructions, user_message
from tracemark.reference.shapes import Shape
from tracemark.reference.tools import BoundTool


@dataclass
class Task:
    """A prompt, the tools on offer, and the form of the answer."""

    # The stage's name. Empty outside a workflow.
    id: str
    prompt: str
    # The tools that the model may call, by name.
    offered: Mapping[str, BoundTool]
    # The fields of the answer, or None if the answer is plain text.
    outputs: Shape | None
    # Whether a validator must accept the answer.
    validated: bool = False

    def __post_init__(self) -> None:
        self._instructions: dict[ActionProtocol, str] = {}

    def uses_envelopes(self, protocol: ActionProtocol) -> bool:
        """Whether replies come in envelopes (protocol.envelope.tool-less)."""
        return protocol == "envelope" and bool(self.offered)

    def opening(self, context: JsonObject, protocol: ActionProtocol) -> list[JsonObject]:
        """The first messages of a visit. One that ends in plain text has no system message."""
        user: JsonObject = {"role": "user", "content": user_message(self.prompt, context)}
        if self.outputs is None:
            return [user]
        if protocol not in self._instructions:
            tools = self.offered.values() if self.uses_envelopes(protocol) else ()
            self._instructions[protocol] = instructions(self.id, self.outputs, tools)
        return [{"role": "system", "content": self._instructions[protocol]}, user]

    def output_schema(self) -> JsonObject | None:
        """A new copy of the schema to constrain decoding with (schema.tool-less)."""
        return self.outputs.json_schema() if self.outputs else None

    def tool_specs(self, copy: Callable[[Any], Any] = dict) -> list[ToolSpec]:
        """New copies of the tools, each with the JSON Schema of its arguments."""
        return [
            replace(
                tool.spec,
                params=copy(dict(tool.spec.params)),
                schema=copy(tool.params.json_schema()),
            )
            for tool in self.offered.values()
        ]
