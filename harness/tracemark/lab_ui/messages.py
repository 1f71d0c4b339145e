"""What passes between the page and the harness, as in `browser-lab/src/lab-ui/messages.ts`."""

from typing import Annotated, Literal, NotRequired, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from typing_extensions import TypedDict

MAX_MESSAGE_BYTES = 2**20

RunMode: TypeAlias = Literal["scripted", "steered", "real"]


class _FromPage(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Show(_FromPage):
    """Read a case's file again, and describe the case."""

    type: Literal["show"]
    file: str
    name: str


class Run(_FromPage):
    """Run a case. `inputs` are as typed, for a workflow that was opened by itself."""

    type: Literal["run"]
    file: str
    name: str
    mode: RunMode
    model: str = Field("", max_length=1000)
    inputs: dict[str, str] = {}


class Stop(_FromPage):
    """End this page's run, or take it out of the queue."""

    type: Literal["stop"]


FROM_PAGE: TypeAdapter[Show | Run | Stop] = TypeAdapter(
    Annotated[Show | Run | Stop, Field(discriminator="type")]
)


class CaseEntry(TypedDict):
    """A line of the list. A file that cannot be read has one, with no modes."""

    file: str
    name: str
    line: int
    modes: list[RunMode]


class InputField(TypedDict):
    """An input of a workflow, and the text that `--input` gave it, if any."""

    name: str
    type: str
    given: str | None


class CaseView(TypedDict):
    """A case as its file has it now. `cases` are the file's, unless it cannot be read."""

    type: Literal["case"]
    file: str
    name: str
    cases: NotRequired[list[CaseEntry]]
    inputs: NotRequired[list[InputField]]
    source: str
    error: str


class Question(TypedDict):
    """A request to the model."""

    stage: str
    prompt: str
    constrained: bool


class EventField(TypedDict):
    """A field of an event, and whether the other trace has another value there."""

    name: str
    value: str
    differs: bool


class EventCell(TypedDict):
    """An event. `wording` is its free text, which is not compared."""

    number: int
    kind: str
    fields: list[EventField]
    wording: str


class TraceRow(TypedDict):
    """Events of the two traces that correspond."""

    browser: EventCell | None
    reference: EventCell | None
    same: bool


class Ending(TypedDict):
    """How a run ended. `text` is its whole output, or its error's message."""

    status: str
    title: str
    text: str


class Done(TypedDict):
    """The end of a run. One that gave no outcome has none of the optional keys."""

    type: Literal["done"]
    verdict: str
    headline: str
    detail: str
    ending: NotRequired[Ending]
    reference_ending: NotRequired[Ending]
    comparison: NotRequired[str]
    rows: NotRequired[list[TraceRow]]
    platform: NotRequired[str]
