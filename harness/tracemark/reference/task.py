"""What the model loop is to get done: a workflow's model stage, or a user's message."""

from collections.abc import Mapping
from typing import Protocol

from tracemark.reference.shapes import Shape
from tracemark.reference.tools import BoundTool


class Task(Protocol):
    """A prompt, the tools on offer, and the form of the answer."""

    @property
    def id(self) -> str:
        """The stage's name. Empty outside a workflow."""

    @property
    def prompt(self) -> str:
        """What the model is asked."""

    @property
    def offered(self) -> Mapping[str, BoundTool]:
        """The tools that the model may call, by name."""

    @property
    def outputs(self) -> Shape | None:
        """The fields of the answer, or None if the answer is plain text."""

    @property
    def validated(self) -> bool:
        """Whether a validator must accept the answer."""
