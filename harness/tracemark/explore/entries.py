"""What a model, a tool or a validator answered in a real run, as the entries of a script."""

from collections import defaultdict, deque
from collections.abc import Iterable

from tracemark._support.values import Json, JsonObject
from tracemark.explore.recording import Chooser
from tracemark.protocol.exchange import Failure, ModelRequest, ToolCall
from tracemark.protocol.jobs import Answer

# The answer to whatever the reference asks beyond a recording.
END_OF_RECORDING: JsonObject = {"error": "the recording ends here"}


def reply_entry(answer: Answer, *, was_cut: bool = False) -> JsonObject:
    """A reply. One whose reader stopped it, as `was_cut` says, needs its pieces to stop there."""
    reply = answer.reply
    if isinstance(reply, Failure):
        return {"malformed" if reply.malformed else "error": reply.message}
    pieces = [piece.text for piece in answer.stream if piece.channel == "assistant"]
    entry: JsonObject = {"text": reply.text}
    if pieces and (was_cut or reply.finish == "interrupt"):
        entry = {"stream": pieces}
    elif reply.calls:
        entry = {"calls": list(map(_call, reply.calls))} | (entry if reply.text else {})
    if reply.finish == "interrupt":
        return entry if pieces else entry | {"finish": "length"}
    return entry if reply.finish == "stop" else entry | {"finish": reply.finish}


def _call(call: ToolCall) -> JsonObject:
    args: JsonObject = {"args": call.args} if call.raw_args is None else {"raw_args": call.raw_args}
    return {"tool": call.tool} | args


def result_entry(result: Json | Failure) -> JsonObject:
    """What a tool returned or raised."""
    return {"error": result.message} if isinstance(result, Failure) else {"value": result}


def verdict_entry(objection: str | None) -> JsonObject:
    """A validator's answer."""
    return {"reject": objection} if objection else {"accept": True}


class ListedAnswers(Chooser):
    """Gives the entries that were added, in order. Each key is a stage, or for results a tool."""

    def __init__(self) -> None:
        self.replies: defaultdict[str, deque[JsonObject]] = defaultdict(deque)
        self.results: defaultdict[str, deque[JsonObject]] = defaultdict(deque)
        self.verdicts: defaultdict[str, deque[JsonObject]] = defaultdict(deque)

    def reply(self, request: ModelRequest) -> JsonObject:
        """The stage's next reply."""
        return _next(self.replies[request.stage], END_OF_RECORDING)

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        """The tool's next result."""
        return _next(self.results[tool], END_OF_RECORDING)

    def verdict(self, stage: str, output: Json) -> JsonObject:
        """The validator's next verdict."""
        return _next(self.verdicts[stage], verdict_entry(None))


def _next(entries: deque[JsonObject], otherwise: JsonObject) -> JsonObject:
    return entries.popleft() if entries else otherwise


def unfolded(entries: Iterable[JsonObject]) -> deque[JsonObject]:
    """Written entries, with each one that has `times` repeated in its place."""
    repeated: deque[JsonObject] = deque()
    for entry in entries:
        times = entry.get("times", 1)
        once = {key: value for key, value in entry.items() if key != "times"}
        repeated += [once] * (times if isinstance(times, int) else 1)
    return repeated
