"""What the model loop is to get done: a workflow's model stage, or a user's message."""

from collections.abc import Mapping
from dataclasses import dataclass

from tracemark.protocol.exchange import ActionProtocol
from tracemark.reference.prompts import instructions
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

    def instructions(self, protocol: ActionProtocol) -> str:
        """The system message, written once. A task whose answer is plain text has none."""
        if protocol not in self._instructions:
            tools = self.offered.values() if self.uses_envelopes(protocol) else ()
            text = instructions(self.id, self.outputs, tools) if self.outputs else ""
            self._instructions[protocol] = text
        return self._instructions[protocol]
