"""The frameworks, and the packages of each that `--package` replaces."""

# The framework's own comes first. A name has the extras that the app needs.
PYTHON_FRAMEWORKS = {
    "langchain": (
        "langchain",
        "langchain-core",
        "langchain-openai",
        "langchain-anthropic",
        "langgraph",
        "langgraph-prebuilt",
        "openai",
        "anthropic",
    ),
    "pydantic-ai": ("pydantic-ai-slim[openai]", "pydantic-graph", "openai"),
    "openai-agents": ("openai-agents", "openai"),
    "strands": ("strands-agents[openai,anthropic]", "openai", "anthropic"),
    "agent-framework": (
        "agent-framework-core",
        "agent-framework-openai",
        "agent-framework-anthropic",
        "openai",
        "anthropic",
    ),
}
VERCEL_AI = ("ai", "@ai-sdk/openai", "@ai-sdk/anthropic", "zod")
# A framework imports and compiles much during its first case.
CASE_SECONDS = 60.0


def package_name(requirement: str) -> str:
    """The name without its extras."""
    return requirement.partition("[")[0]


FRAMEWORK_PACKAGES = {
    name: tuple(map(package_name, requirements))
    for name, requirements in (PYTHON_FRAMEWORKS | {"vercel-ai": VERCEL_AI}).items()
}
