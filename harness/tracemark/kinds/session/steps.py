"""The steps of a session case, and what each of them reports."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Discriminator, Field, Tag, model_validator

from tracemark._support.values import Json, JsonObject
from tracemark.kinds.session.app_steps import Configuration, Diagnose, Pretence
from tracemark.protocol.events import event_fields
from tracemark.protocol.session_events import SessionEvent
from tracemark.suite.model import SuiteModel, Times

Artifact: TypeAlias = Literal["config", "library", "tokenizer", "index", "weights"]
Name: TypeAlias = Annotated[str, Field(pattern=r"^[\w.-]+$")]
Bytes: TypeAlias = Annotated[int, Field(ge=2, le=2**22)]
MAX_SAID = 100_000
APP_KINDS = ("configure", "pretend", "inspect", "advise", "diagnose", "download")

SESSION_EVENTS = event_fields(SessionEvent)


class CaseModel(SuiteModel):
    """A copy of the steering model at a URL of its own, under a record that says this of it."""

    id: Name
    source: Name | None = Field(None, description="The model source that mirrors it.")
    vram_mb: float | None = Field(None, gt=0)
    buffer_mb: int | None = Field(None, gt=0)
    low_resource: bool = False
    features: list[str] = Field([], description="WebGPU features that it requires.")
    integrity: Literal["right", "wrong"] | None = Field(None, description="The library's hash.")

    @property
    def name(self) -> str:
        """The id by which steps and the session know it."""
        return f"{self.id}@{self.source}" if self.source else self.id


class Retry(SuiteModel):
    """Load a model again after a failure."""

    model: str
    clean_cache: bool = False
    fresh_worker: bool = False


class Loading(Retry):
    """A load, and how it is asked for. Only a retry cleans the cache or takes a fresh worker."""

    by: Literal["load", "switch", "retry"] = "load"
    cancel: Literal["before", "midway"] | None = None
    during: str | None = Field(default=None, description="A model whose load has just started.")

    @model_validator(mode="after")
    def _recovers_only_by_retry(self) -> Self:
        if self.by != "retry" and (self.clean_cache or self.fresh_worker):
            raise ValueError("clean_cache and fresh_worker need `by: retry`")
        return self


ModelOrLoading: TypeAlias = Annotated[
    Annotated[str, Tag("<model>")] | Annotated[Loading, Tag("<loading>")],
    Discriminator(lambda load: "<model>" if isinstance(load, str) else "<loading>"),
]


class Spoil(SuiteModel):
    """Have the server answer wrongly for one of a model's files."""

    model: str
    file: Artifact
    by: Literal["not-found", "cut", "html", "drop"]


class DescribedDevice(SuiteModel):
    """A device as a case describes it, whatever the real one is."""

    software: bool = False
    f16: bool = True
    buffer_mb: int = Field(default=1024, gt=0)
    storage_mb: int = Field(default=100_000, ge=0)
    unknown: list[Literal["name", "f16", "storage"]] = Field(
        default=[], description="What the probe could not find out."
    )


class FitQuestion(SuiteModel):
    """Ask how well a model fits a device."""

    model: str
    cached: bool = False
    device: DescribedDevice = DescribedDevice()


class Ask(SuiteModel):
    """Request one reply."""

    say: str = Field(description="What the model is steered to say.")
    times: Times = 1
    output_schema: JsonObject | None = None
    temperature: float | None = None
    max_tokens: Times | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    whole: bool = Field(False, description="Ask for the whole reply, and not for a stream.")
    cancel: Literal["before", "at-start", "first-piece", "after"] | None = None

    @model_validator(mode="after")
    def _is_short_enough(self) -> Self:
        if len(self.say) * self.times > MAX_SAID:
            raise ValueError(f"a steered reply has at most {MAX_SAID} characters")
        return self

    @property
    def generation(self) -> dict[str, Any]:
        """The generation parameters that the step sets."""
        keys = {"temperature", "max_tokens", "frequency_penalty", "presence_penalty"}
        return self.model_dump(include=keys, exclude_none=True)


class Code(SuiteModel):
    """JavaScript to run, as the body of a function of `input`."""

    nullable = ("input",)

    code: str
    input: Json = None
    probe: bool = Field(False, description="The input is the `url` and `channel` that are watched.")
    code_bytes: Bytes | None = Field(None, description="A comment pads the code to this size.")
    input_bytes: Bytes | None = Field(None, description="The input is a string of this JSON size.")
    input_source: str | None = Field(None, description="The input, as a JavaScript expression.")
    cancel: Literal[True, False, "before"] = Field(False, description="`true`: once the code runs.")
    outlast: bool = Field(False, description="Once the code runs, the page's timers all end.")

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if sum(map(self.gives, ("input", "probe", "input_bytes", "input_source"))) > 1:
            raise ValueError("give at most one of input, probe, input_bytes, input_source")
        if sum(map(bool, (self.cancel, self.outlast, self.code_bytes))) > 1:
            raise ValueError("give at most one of cancel, outlast, code_bytes")
        if self.code_bytes and self.code_bytes < len(f"{self.code}\n//".encode()):
            raise ValueError("the code is too long to be padded to code_bytes")
        return self


class Read(SuiteModel):
    """Read from a workflow's storage."""

    key: str
    workflow: Name = "W"


class Write(Read):
    """Write to a workflow's storage."""

    nullable = ("value",)

    value: Json


class Step(SuiteModel):
    """One action. It must succeed unless `expect` says `ok: false`."""

    load: ModelOrLoading | None = None
    retry: Retry | None = None
    spoil: Spoil | None = None
    heal: Literal[True] | None = None
    lock: str | None = None
    delete: str | None = None
    delete_all: Literal[True] | None = None
    look: Literal[True] | None = None
    catalog: Literal[True] | None = None
    reopen: Literal[True] | None = None
    close: Literal[True] | None = None
    probe: Literal[True] | None = None
    fit: FitQuestion | None = None
    ask: Ask | None = None
    run: Code | None = None
    sandbox: Code | None = None
    read: Read | None = None
    write: Write | None = None
    idle: Literal[True] | None = None
    imports: Literal[True] | None = None
    configure: Configuration | None = None
    pretend: Pretence | None = None
    inspect: Literal[True] | None = None
    advise: str | None = None
    diagnose: Diagnose | None = None
    download: Name | None = None
    expect: JsonObject = Field({}, description="Fields of the step's event.")

    @model_validator(mode="after")
    def _is_one_action(self) -> Self:
        self.require_one_of(*SESSION_EVENTS)
        return self

    @property
    def kind(self) -> str:
        """The name of the action, which is also the kind of its event."""
        return next(filter(self.gives, SESSION_EVENTS))

    @property
    def models(self) -> list[str]:
        """The models that the action names."""
        match action := getattr(self, self.kind):
            case Configuration():
                return [*action.download_mb, *action.embeddings]
            case Loading(during=str(earlier)):
                return [action.model, earlier]
            case str():
                return [] if self.download else [action]
        return [action.model] if hasattr(action, "model") else []

    @property
    def is_in_app(self) -> bool:
        """Whether only a session in an app's own page can take the step."""
        code = self.run or self.sandbox
        is_unknown = self.fit and self.fit.device.unknown
        return self.kind in APP_KINDS or bool(is_unknown or (code and code.input_source))
