"""The limits and settings of a run."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from tracemark.protocol.exchange import ActionProtocol, Generation

GENERATION_KEYS = {field.name for field in fields(Generation)}


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The options of docs/semantics.md."""

    max_steps: int = 64  # run.step-limit-default
    max_model_retries: int = 3  # retry.default
    max_tool_rounds: int | None = 32  # rounds.default
    protocol: ActionProtocol = "native"
    # False opts every stage out; a mapping decides for the stages that it names.
    constrained_decoding: bool | dict[str, bool] = True
    # Where relative paths start. None leaves it to the inputs.
    base_dir: str | None = None
    generation: Generation = Generation()  # noqa: RUF009 (frozen)

    def updated(self, **changes: Any) -> Self:
        """These options with `changes`, which name generation parameters directly."""
        sampling = {key: changes.pop(key) for key in GENERATION_KEYS & changes.keys()}
        return replace(self, generation=replace(self.generation, **sampling), **changes)

    def constrains(self, stage: str) -> bool:
        """Whether `stage` has not opted out of constrained decoding (schema.opt-out)."""
        setting = self.constrained_decoding
        return setting if isinstance(setting, bool) else setting.get(stage, True)
