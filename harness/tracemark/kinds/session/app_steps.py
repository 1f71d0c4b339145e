"""The steps that only a session in an app's own page can take. They need the feature `in-app`."""

from typing import Literal

from pydantic import Field

from tracemark.suite.model import SuiteModel, Times

IN_APP = "in-app"


class SandboxLimits(SuiteModel):
    """The sandbox's limits, unchecked. One that is left out keeps its default."""

    milliseconds: float | None = None
    code_bytes: float | None = None
    input_bytes: float | None = None
    result_bytes: float | None = None


class Configuration(SuiteModel):
    """Open a new session and new tools, with these options."""

    cache: Literal["opfs", "indexeddb", "cache"] | None = None
    download_mb: dict[str, int] = Field(default={}, description="The size of a download, by model.")
    embeddings: list[str] = Field(default=[], description="Models that are marked as such.")
    sandbox: SandboxLimits = Field(default=SandboxLimits(), description="Given to the sandbox.")
    tools: SandboxLimits = Field(default=SandboxLimits(), description="Given to its tool.")


class DescribedAdapter(SuiteModel):
    """A WebGPU adapter that can be asked about itself, and computes nothing."""

    name: str = "described"
    f16: bool = True
    buffer_mb: int = Field(default=1024, gt=0)


class Pretence(SuiteModel):
    """Make the page, though not its workers, look like another browser's."""

    lacks: list[
        Literal[
            "webgpu",
            "adapter",
            "storage",
            "estimate",
            "usage",
            "opfs",
            "isolation",
            "object-urls",
            "revoking",
        ]
    ] = Field([], description="What the browser does not have.")
    refuses: list[Literal["adapter", "device", "estimate", "storage"]] = Field(
        [], description="What throws when it is asked for. `device` is that of `adapter`."
    )
    adapter: DescribedAdapter | None = None
    quota_mb: int | None = Field(None, ge=0)
    usage_mb: int = Field(0, ge=0)
    isolated: bool = False


class Diagnose(SuiteModel):
    """Ask what a load that failed with this message says."""

    error: str = Field(max_length=1000)
    times: Times = Field(1, le=1000)
