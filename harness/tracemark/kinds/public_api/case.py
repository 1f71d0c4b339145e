"""A case that asks one question about each of several names."""

from typing import Annotated, Literal

from pydantic import Field

from tracemark._support.values import JsonObject
from tracemark.judge.endings import check_output
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import PublicApiJob
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Plan
from tracemark.suite.expect import Check, Expectations
from tracemark.suite.script import Script


class Answers(Expectations):
    """What the runtime must say."""

    output: Annotated[JsonObject, Check(check_output)] = Field(
        min_length=1, description="The answer for each name. The backend is asked about these."
    )


class PublicApiCase(Case):
    """A question from a closed set, so that a suite can call nothing else."""

    public_api: Literal["capability", "is_runtime_error", "is_read_only"]
    expect: Answers

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return {"read-only-types"} if self.public_api == "is_read_only" else set()

    def plan(self, protocol: ActionProtocol) -> Plan | str:
        body: PublicApiJob = {"question": self.public_api, "names": list(self.expect.output)}
        return Plan(Job("public_api", body), Script())
