"""Scripted tools, validators and cancellation, as a suite writes them."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from tracemark._support.values import Json, JsonObject
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, is_type
from tracemark.protocol.exchange import Failure
from tracemark.protocol.jobs import CancelBy
from tracemark.suite.model import ScriptEntry, SuiteModel
from tracemark.suite.patterns import Pattern


class ScriptedResult(ScriptEntry):
    """What a mock returns or raises. With `stage` or `args`, only such a call takes it."""

    nullable = ("value", "always")

    value: Json = None
    error: str = ""
    always: Json = Field(None, description="The result of every call that fits `stage` and `args`.")
    stage: str | None = Field(None, description="The stage that makes the call.")
    args: JsonObject = Field({}, min_length=1, description="Some of the call's arguments.")

    @model_validator(mode="after")
    def _is_one_result(self) -> Self:
        if not self.gives("always"):
            self.require_one_of("value", "error")
        elif self.model_fields_set - {"stage", "args"} != {"always"} or not self.is_conditional:
            raise ValueError("in `results`, always goes with stage or args, and with nothing else")
        return self

    @property
    def is_conditional(self) -> bool:
        """Whether only some calls take it."""
        return self.stage is not None or bool(self.args)

    def render(self) -> Json | Failure:
        """The result as a runtime gets it."""
        if self.gives("error"):
            return Failure(self.error)
        return self.always if self.gives("always") else self.value


class ScriptedResults(SuiteModel):
    """With neither `always` nor `results`, any call fails the case."""

    nullable = ("always",)

    always: Json = Field(None, description="The result of every call.")
    results: list[ScriptedResult] = Field([], description="The result of each call, in order.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.gives("always") and not all(result.is_conditional for result in self.results):
            raise ValueError("give either always or results, unless each has `stage` or `args`")
        return self


class ScriptedTool(ScriptedResults):
    """A mock that provides a capability of the catalog."""

    capability: str = Field(json_schema_extra={"enum": list(CATALOG)})
    params: dict[str, str] = Field({}, description="Parameters beyond the required ones, by type.")

    @field_validator("capability")
    @classmethod
    def _is_in_the_catalog(cls, name: str) -> str:
        if name not in CATALOG:
            raise ValueError(f"unknown capability {name!r}; {did_you_mean(name, CATALOG)}")
        return name

    @field_validator("params")
    @classmethod
    def _has_known_types(cls, params: dict[str, str]) -> dict[str, str]:
        for kind in params.values():
            if not is_type(kind.removesuffix("?")):
                raise ValueError(f"unknown type {kind!r}")
        return params


class ScriptedVerdict(ScriptEntry):
    """One answer of a stage's validator."""

    accept: Literal[True] = True
    reject: str | None = Field(None, min_length=1, description="What the model is told.")

    @model_validator(mode="after")
    def _is_one_verdict(self) -> Self:
        self.require_one_of("accept", "reject")
        return self


class Cancel(SuiteModel):
    """When and how the run is cancelled."""

    after: Pattern = Field(description="The cancellation lands in the first call after this event.")
    by: CancelBy = Field("signal", description="`close`: the consumer stops reading, mid-stream.")
