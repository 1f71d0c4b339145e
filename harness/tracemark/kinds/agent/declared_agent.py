"""An agent built from a job's data, whose plain methods are all mocks."""

from inspect import Parameter, Signature
from pathlib import PurePosixPath
from typing import Any

from tracemark._support.values import Json
from tracemark.agents import Agent, agentic, capability
from tracemark.cells import HostError
from tracemark.protocol.exchange import Failure
from tracemark.protocol.job_bodies import JobAgent, JobMethod, JobSignature
from tracemark.protocol.jobs import Harness

_LIMITS = ("max_cells", "max_retries", "fuel")


def build_declared(declared: JobAgent, harness: Harness) -> Agent:
    """The agent that `declared` describes. `harness` answers its plain methods."""
    inherited: dict[str, Any] = {}
    own: dict[str, Any] = {"__doc__": declared["doc"], "policies": declared["policies"]}
    own["__annotations__"] = dict.fromkeys(declared["paths"], PurePosixPath)
    for method in declared["methods"]:
        (inherited if method["inherited"] else own)[method["name"]] = _mock(method, harness)
    for task in declared["agentic"]:
        limits: dict[str, Any] = {k: limit for k in _LIMITS if (limit := task.get(k)) is not None}
        own[task["name"]] = agentic(**limits)(_as_declared(lambda: None, task))
    agent: Agent = type("DeclaredAgent", (type("Base", (Agent,), inherited),), own)()
    agent.__tracemark__.has_mocked_files = True
    vars(agent).update(declared["fields"])
    return agent


def _mock(method: JobMethod, harness: Harness) -> Any:
    names = [param["name"] for param in method["params"]]

    def plain(_agent: Agent, *args: Json) -> Json:
        result = harness.tool(method["name"], dict(zip(names, args, strict=True)))
        if isinstance(result, Failure):
            raise HostError(result.message)
        return result

    async def waiting(agent: Agent, *args: Json) -> Json:
        return plain(agent, *args)

    function = _as_declared(waiting if method["async"] else plain, method)
    return capability(method["capability"])(function) if method["capability"] else function


def _as_declared(function: Any, method: JobSignature) -> Any:
    # Positional-only parameters may have any name, such as `in`. No case can spell the first.
    parameters = [Parameter("__agent", Parameter.POSITIONAL_ONLY)] + [
        Parameter(param["name"], Parameter.POSITIONAL_ONLY, annotation=param["schema"])
        for param in method["params"]
    ]
    function.__signature__ = Signature(parameters, return_annotation=method["returns"])
    function.__name__ = function.__qualname__ = method["name"]
    function.__doc__ = method["doc"]
    return function
