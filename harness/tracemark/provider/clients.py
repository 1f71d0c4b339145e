"""The provider's clients: how they find it, and how they name stages and outputs."""

import os
import re

from tracemark.provider.request import ProviderRequest

DUMMY_KEY = "tracemark-dummy-key"
# The official SDKs' variables, and then LiteLLM's and LangChain's.
_URLS = (
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "OPENAI_API_BASE",
    "ANTHROPIC_API_BASE",
    "ANTHROPIC_API_URL",
)
# NemoIR's prompts, and the reference's.
_STAGE = re.compile(r"^Stage: (\S+)$|^You carry out the step (\S+) of a workflow", re.M)


def client_environment(url: str) -> dict[str, str]:
    """The variables that point the SDKs at `url`, with dummy keys and past any proxy."""
    variables = dict.fromkeys(_URLS, url)
    variables |= dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), DUMMY_KEY)
    # The Agents SDK would upload each run to OpenAI, whatever the base URL.
    variables["OPENAI_AGENTS_DISABLE_TRACING"] = "1"
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if direct != "*":
        hosts = f"{direct},127.0.0.1" if direct else "127.0.0.1"
        variables |= {"NO_PROXY": hosts, "no_proxy": hosts}
    return variables


def stage_named_in(request: ProviderRequest) -> str:
    """The stage that the request's first message names, or "" if it names none."""
    found = _STAGE.search(str(request.messages[0]["content"])) if request.messages else None
    return found[1] or found[2] if found else ""


def usual_output_tool(request: ProviderRequest) -> str | None:
    """The tool that takes a structured output: Pydantic AI's `final_result`, or a forced one."""
    if any(tool.name == "final_result" for tool in request.offered):
        return "final_result"
    return request.forced_tool
