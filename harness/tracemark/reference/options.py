"""The limits and settings of a run."""

from dataclasses import dataclass, fields, replace
from os import PathLike, fspath
from typing import Any, Self, get_args

from tracemark.errors import InputError, did_you_mean
from tracemark.protocol.exchange import ActionProtocol, Generation

_GENERATION_KEYS = {field.name for field in fields(Generation)}


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The options of docs/semantics.md. A wrong value raises `InputError`."""

    max_steps: int = 64  # run.step-limit-default
    max_model_retries: int = 3  # retry.default
    max_tool_rounds: int | None = 32  # rounds.default
    protocol: ActionProtocol = "native"
    # False opts every stage out; a mapping decides for the stages that it names.
    constrained_decoding: bool | dict[str, bool] = True
    # Where relative paths start. None leaves it to the inputs.
    base_dir: str | None = None
    generation: Generation = Generation()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        if self.protocol not in (protocols := get_args(ActionProtocol)):
            hint = did_you_mean(str(self.protocol), protocols)
            raise InputError(f"unknown protocol {self.protocol!r}", hint=hint)
        for name in ("max_steps", "max_model_retries", "max_tool_rounds"):
            limit = getattr(self, name)
            unlimited = limit is None and name == "max_tool_rounds"
            if not unlimited and (type(limit) is not int or limit < 0):
                raise InputError(f"{name} must be a whole number from 0 up, got {limit!r}")
        if not isinstance(self.constrained_decoding, bool | dict):
            raise InputError("constrained_decoding must be a bool, or a dict of them by stage")
        if not isinstance(self.base_dir, str | None):
            raise InputError(f"base_dir must be a path, got {self.base_dir!r}")

    def updated(self, **changes: Any) -> Self:
        """These options with `changes`, which may name generation parameters directly."""
        known = _GENERATION_KEYS | {field.name for field in fields(self)}
        for unknown in changes.keys() - known:
            raise InputError(f"unknown option {unknown!r}", hint=did_you_mean(unknown, known))
        if isinstance(changes.get("base_dir"), PathLike):
            changes["base_dir"] = fspath(changes["base_dir"])
        sampling = {key: changes.pop(key) for key in _GENERATION_KEYS & changes.keys()}
        generation = replace(changes.pop("generation", self.generation), **sampling)
        return replace(self, generation=generation, **changes)

    def constrains(self, stage: str) -> bool:
        """Whether `stage` has not opted out of constrained decoding (schema.opt-out)."""
        setting = self.constrained_decoding
        return setting if isinstance(setting, bool) else setting.get(stage, True)
