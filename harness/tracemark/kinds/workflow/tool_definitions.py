"""Tools that are handed to a runtime as they are written, so that they may be ill-formed."""

from typing import Literal, cast

from pydantic import Field

from tracemark.protocol.job_bodies import JobTool, JobToolFunction
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import SuiteModel

ALWAYS_NULL = ScriptedResults.model_validate({"always": None})


class Signature(SuiteModel):
    """For a runtime that reads a tool's definition off its function."""

    flaw: Literal["not-async", "no-context", "untyped"] | None = Field(
        None, description="`untyped`: its last parameter has no type."
    )
    returns: dict[str, str] | None = Field(None, description="The outputs that it declares.")


class ToolDefinition(SuiteModel):
    """A tool that nobody has checked. Each call of it gives null."""

    name: str
    capability: str
    params: dict[str, str] = Field({}, description="All its parameters, by type.")
    signature: Signature | None = None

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
