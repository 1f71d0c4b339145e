"""Tools that are handed to a runtime as they are written, so that they may be ill-formed."""

from typing import Literal, cast

from pydantic import Field

from tracemark._support.values import Json
from tracemark.protocol.job_bodies import JobTool, JobToolFunction
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import SuiteModel


def always(result: Json) -> ScriptedResults:
    """The script of a tool whose every call gives `result`."""
    return ScriptedResults.model_validate({"always": result})


class Signature(SuiteModel):
    """For a runtime that reads a tool's definition off its function."""

    flaw: Literal["not-async", "no-context", "untyped"] | None = Field(
        None, description="`untyped`: its last parameter has no type."
    )
    returns: dict[str, str] | None = Field(None, description="The outputs that it declares.")
    returns_as: Literal["argument", "typed-dict", "dataclass"] | None = Field(
        None, description="It declares them in the decorator's argument, or by its return type."
    )


class ToolDefinition(SuiteModel):
    """A tool that nobody has checked."""

    nullable = ("always",)

    name: str
    capability: str
    params: dict[str, str] = Field({}, description="All its parameters, by type.")
    signature: Signature | None = None
    always: Json = Field(None, description="The result of every call.")

    def for_job(self) -> JobTool:
        """The tool as a job lists it."""
        tool = job_tool(self.name, self.capability, self.params)
        if self.signature:
            tool["signature"] = cast(JobToolFunction, self.signature.model_dump())
        return tool


def job_tool(name: str, capability: str, params: dict[str, str]) -> JobTool:
    """A mock as a job lists it."""
    description = f"The {name} tool"
    return {"name": name, "capability": capability, "params": params, "description": description}
