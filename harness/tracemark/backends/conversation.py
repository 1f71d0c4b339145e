"""One job of the backend protocol, from its `run` to its `done`."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TypeAlias

from tracemark._support.values import JsonObject
from tracemark.backends.base import BackendFault
from tracemark.backends.lines import Channel, decode, encode, quote
from tracemark.kinds.loop.script import LoopPlayer
from tracemark.protocol import messages
from tracemark.protocol.details import Details, OfferedTool
from tracemark.protocol.exchange import ActionProtocol, Failure, Generation, ToolCall, ToolSpec
from tracemark.protocol.jobs import Answer, BackendInfo, Job
from tracemark.suite.script import ScriptPlayer, SeenCall

MAX_EVENTS = 1_000_000
MAX_BYTES_PER_RUN = 256 * 2**20


@dataclass(frozen=True)
class _SeenRequest:
    stage: str
    messages: list[JsonObject]
    tools: Sequence[ToolSpec]
    output_schema: JsonObject | None
    generation: Generation
    protocol: ActionProtocol


# Plays a job's script on a provider and gives its base URL. The callable cancels the run.
Play: TypeAlias = Callable[[Job, ScriptPlayer, Callable[[], object]], AbstractContextManager[str]]


@contextmanager
def play_on_shared_provider(
    job: Job, script: ScriptPlayer, cancel: Callable[[], object]
) -> Iterator[str]:
    """The usual `Play`."""
    # Most backends never need the server.
    from tracemark.backends.provider_link import play_job
    from tracemark.provider import shared_provider

    with play_job(shared_provider(), job, script, cancel) as endpoint:
        yield endpoint.url


class Conversation:
    """Sends `job` as the run `number`, and answers the backend's requests from `script`."""

    def __init__(
        self, channel: Channel, info: BackendInfo, number: int, job: Job, script: ScriptPlayer
    ) -> None:
        self._channel, self._info, self._number = channel, info, number
        self._job, self._script = job, script
        lacked = (name for mode in info.modes if mode.name == job.mode for name in mode.lacks)
        self._details = Details(job.body, info.features.difference(lacked))
        self._places = [
            (word.encode(), json.dumps(place)[1:-1].encode())
            for word, place in job.placeholders.items()
        ]
        self._sending = threading.Lock()
        self._deadline = 0.0

    def hold(self, seconds: float, play: Play) -> tuple[messages.Done, Details]:
        """The backend's last message, and its reports. Raises `BackendFault` after `seconds`."""
        self._deadline, job = time.monotonic() + seconds, self._job
        with self._provider(play) as url:
            order = {"type": "run", "run": self._number, "kind": job.kind, "job": job.body}
            self._send(order | {k: v for k, v in (("mode", job.mode), ("provider_url", url)) if v})
            done = self._answer_until_done()
        ending = replace(self._details, state=done.state, interrupted=done.interrupted)
        return done, replace(ending, console=done.console)

    def _send(self, message: Mapping[str, object]) -> None:
        line = encode(message)
        for word, place in self._places:
            line = line.replace(word, place)
        # A cancellation comes from the provider's thread.
        with self._sending:
            self._channel.send(line, self._deadline)

    def _provider(self, play: Play) -> AbstractContextManager[str]:
        """The base URL under which the provider plays the script, if the job needs one."""
        job = self._job
        asks_for_it = "provider" in self._info.features or "provider" in job.body
        if job.kind != "loop" and not (job.kind == "workflow" and asks_for_it):
            return nullcontext("")
        cancel = partial(self._send, {"type": "cancel", "run": self._number})
        return play(job, self._script, cancel)

    def _answer_until_done(self) -> messages.Done:
        budget, script = MAX_BYTES_PER_RUN, self._script
        real_calls: dict[int, int] = {}
        while True:
            line = self._channel.receive(self._deadline)
            budget -= len(line)
            if budget < 0 or len(script.events) > MAX_EVENTS:
                raise BackendFault("protocol-error", "it sends without end")
            for word, place in self._places:
                line = line.replace(place, word)
            message = decode(line)
            if isinstance(message, messages.Hello) or message.run != self._number:
                raise BackendFault("protocol-error", f"this is not part of the run: {quote(line)}")
            if isinstance(message, messages.Done):
                return message
            if isinstance(message, messages.EventMessage):
                self._details.event_ids.append(message.id)
                script.emit(message.event)
            elif isinstance(message, messages.RealCall | messages.RealResult):
                _record(message, script, real_calls)
            else:
                if isinstance(message, messages.ToolMessage):
                    self._details.contexts.append(message.context)
                asked = time.monotonic()
                answer = _answer(message, script, self._info)
                # Another run may have come in between, on a time limit of its own.
                self._deadline += time.monotonic() - asked
                self._send({"type": "answer", **answer})


def _record(
    message: messages.RealCall | messages.RealResult, script: ScriptPlayer, places: dict[int, int]
) -> None:
    """Put a call of the backend's own tool among the mocks' calls. `places` has the open ones."""
    if isinstance(message, messages.RealCall):
        places[message.id] = len(script.calls)
        unfinished = Failure("the call did not end")
        script.calls.append(SeenCall(message.tool, message.args, unfinished, len(script.events)))
        if script.cancelled_by:
            script.fault(("cancel",), f"tool {message.tool} started after the cancellation")
    elif (place := places.pop(message.id, None)) is None:
        raise BackendFault("protocol-error", f"it sent a result for no real call {message.id}")
    else:
        result = message.value if message.error is None else Failure(message.error)
        script.calls[place] = script.calls[place]._replace(result=result)


def _answer(
    message: messages.ModelMessage
    | messages.ToolMessage
    | messages.ValidateMessage
    | messages.ApproveMessage,
    script: ScriptPlayer,
    info: BackendInfo,
) -> JsonObject:
    if isinstance(message, messages.ValidateMessage):
        return {"reject": script.validate(message.stage, message.output)}
    if isinstance(message, messages.ApproveMessage):
        if not isinstance(script, LoopPlayer):
            raise BackendFault("protocol-error", "it sent `approve` in a job that is no loop")
        return {"approved": script.approve(message.tool, message.args)}
    if isinstance(message, messages.ToolMessage):
        result = script.tool(message.tool, message.args)
        fields: JsonObject = (
            {"error": result.message} if isinstance(result, Failure) else {"value": result}
        )
    else:
        request = _SeenRequest(
            message.stage,
            message.messages,
            [_offered(name, message.tool_schemas.get(name)) for name in message.tools],
            message.output_schema,
            Generation(**message.generation.model_dump()),
            info.protocol,
        )
        fields = _reply_fields(script.model(request, message.adapter))
    return fields | {"cancel": script.cancel}


def _offered(name: str, shown: OfferedTool | None) -> ToolSpec:
    if shown is None:
        return ToolSpec(name, "", {})
    return ToolSpec(name, "", {}, shown["description"], shown["parameters"])


def _reply_fields(answer: Answer) -> JsonObject:
    reply, stream = answer.reply, [asdict(piece) for piece in answer.stream]
    if isinstance(reply, Failure):
        return {"error": reply.message, "malformed": reply.malformed, "stream": stream}
    calls = list(map(_call_fields, reply.calls))
    return {"text": reply.text, "calls": calls, "finish": reply.finish, "stream": stream}


def _call_fields(call: ToolCall) -> JsonObject:
    fields: JsonObject = {"tool": call.tool, "args": call.args}
    if call.id:
        fields["id"] = call.id
    if call.raw_args is not None:
        fields["raw_args"] = call.raw_args
    return fields
