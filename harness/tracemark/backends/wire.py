"""The harness's end of the backend protocol, over any channel of lines."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from typing import Protocol

from pydantic import ValidationError

from tracemark._support.values import MAX_EXACT_INTEGER, Json, JsonObject, show
from tracemark.backends.base import BackendFault, Unsupported
from tracemark.errors import did_you_mean
from tracemark.kinds.loop.script import LoopPlayer
from tracemark.protocol import messages
from tracemark.protocol.events import Event, event_fields
from tracemark.protocol.exchange import ActionProtocol, Failure, Generation, ToolCall, ToolSpec
from tracemark.protocol.features import feature_fault
from tracemark.protocol.jobs import Answer, BackendInfo, Job, Mode, Outcome
from tracemark.protocol.trace import depth_fault
from tracemark.suite.script import EndlessRunError, ScriptPlayer, SeenCall

DEFAULT_TIMEOUT = 10.0
MAX_EVENTS = 1_000_000
MAX_BYTES_PER_RUN = 256 * 2**20
_MAX_FAILED_STARTS = 2


class Channel(Protocol):
    """Deadlines are on `time.monotonic()`. Each method may raise `BackendFault`."""

    def send(self, line: bytes, deadline: float) -> None: ...

    def receive(self, deadline: float) -> bytes: ...

    def log(self) -> str:
        """The end of what the backend has logged since this was last asked."""

    def close(self, *, gently: bool) -> bytes:
        """End the backend and all that it started, and return what it sent unread."""


@dataclass(frozen=True)
class _SeenRequest:
    stage: str
    messages: list[JsonObject]
    tools: Sequence[ToolSpec]
    output_schema: JsonObject | None
    generation: Generation
    protocol: ActionProtocol


class WireBackend:
    """`connect` opens a channel, first installing what the backend needs."""

    def __init__(
        self,
        connect: Callable[[], Channel],
        *,
        timeout: float | None = None,
        start_timeout: float | None = None,
    ) -> None:
        self._connect = connect
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._start_timeout = start_timeout or max(self._timeout, DEFAULT_TIMEOUT)
        self._running: tuple[Channel, BackendInfo] | None = None
        self._failed_starts: list[BackendFault] = []
        self._runs = 0

    def start(self) -> BackendInfo:
        if self._running is None:
            if len(self._failed_starts) >= _MAX_FAILED_STARTS:
                raise self._failed_starts[-1].with_traceback(None)
            channel = self._connect()
            try:
                self._running = channel, self._handshake(channel)
            except BackendFault as fault:
                self._failed_starts.append(_abandon(channel, fault, "before its hello, "))
                raise self._failed_starts[-1] from None
            except BaseException:
                channel.close(gently=False)
                raise
            self._failed_starts.clear()
        return self._running[1]

    def run(self, job: Job, script: ScriptPlayer) -> Outcome:
        self.start()
        assert self._running is not None
        (channel, info), self._running = self._running, None
        self._runs += 1
        try:
            done = self._converse(channel, info, job, script)
        except EndlessRunError as error:
            raise _abandon(channel, BackendFault("protocol-error", str(error))) from None
        except BackendFault as fault:
            raise _abandon(channel, fault) from None
        except BaseException:
            channel.close(gently=False)
            raise
        channel.log()
        self._running = channel, info
        if done.status == "unsupported":
            raise Unsupported(done.message or "the backend gave no reason")
        return Outcome(done.status, done.output, done.error, done.message, done.phase, done.ir)

    def close(self) -> None:
        running, self._running = self._running, None
        if running and (late := running[0].close(gently=True).strip()):
            raise BackendFault("protocol-error", f"after its last case it sent {_quote(late)}")

    def _handshake(self, channel: Channel) -> BackendInfo:
        hello = _decode(channel.receive(time.monotonic() + self._start_timeout))
        if not isinstance(hello, messages.Hello):
            raise BackendFault("protocol-error", f"it sent `{hello.type}`")
        lacked = (name for mode in hello.modes for name in mode.lacks)
        if fault := feature_fault([*hello.features, *lacked]):
            raise BackendFault("protocol-error", f"it declares an {fault}")
        features = frozenset(hello.features) | {hello.action_protocol}
        modes = tuple(Mode(m.name, frozenset(m.lacks), m.events) for m in hello.modes) or (Mode(),)
        return BackendInfo(hello.name, hello.version, features, hello.action_protocol, modes)

    def _converse(
        self, channel: Channel, info: BackendInfo, job: Job, script: ScriptPlayer
    ) -> messages.Done:
        deadline, run, sending = time.monotonic() + self._timeout, self._runs, threading.Lock()

        def send(message: Mapping[str, object]) -> None:
            # A cancellation comes from the provider's thread.
            with sending:
                channel.send(encode(message), deadline)

        on_provider = job.kind == "loop" or (job.kind == "workflow" and "provider" in info.features)
        cancel = partial(send, {"type": "cancel", "run": run})
        with self._play(job, script, cancel) if on_provider else nullcontext("") as url:
            order = {"type": "run", "run": run, "kind": job.kind, "job": job.body}
            send(order | {k: v for k, v in (("mode", job.mode), ("provider_url", url)) if v})
            return self._answer_until_done(channel, info, script, send, deadline)

    @contextmanager
    def _play(self, job: Job, script: ScriptPlayer, cancel: Callable[[], object]) -> Iterator[str]:
        """Play the script on the provider, under the base URL that this gives."""
        # Most backends never need the server.
        from tracemark.backends.provider_link import play_job
        from tracemark.provider import shared_provider

        with play_job(shared_provider(), job, script, cancel) as endpoint:
            yield endpoint.url

    def _answer_until_done(
        self,
        channel: Channel,
        info: BackendInfo,
        script: ScriptPlayer,
        send: Callable[[Mapping[str, object]], None],
        deadline: float,
    ) -> messages.Done:
        budget = MAX_BYTES_PER_RUN
        real_calls: dict[int, int] = {}
        while True:
            line = channel.receive(deadline)
            budget -= len(line)
            if budget < 0 or len(script.events) > MAX_EVENTS:
                raise BackendFault("protocol-error", "it sends without end")
            message = _decode(line)
            if isinstance(message, messages.Hello) or message.run != self._runs:
                raise BackendFault("protocol-error", f"this is not part of the run: {_quote(line)}")
            if isinstance(message, messages.Done):
                return message
            if isinstance(message, messages.EventMessage):
                script.emit(message.event)
            elif isinstance(message, messages.RealCall | messages.RealResult):
                _record(message, script, real_calls)
            else:
                send({"type": "answer", **_answer(message, script, info)})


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
            [ToolSpec(name, "", {}) for name in message.tools],
            message.output_schema,
            Generation(**message.generation.model_dump()),
            info.protocol,
        )
        fields = _reply_fields(script.model(request, message.adapter))
    return fields | {"cancel": script.cancel}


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


def encode(message: Mapping[str, object]) -> bytes:
    """`message` as a line of the protocol."""
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def _double(text: str) -> Json:
    """What is not finite becomes text, which equals no number and stays JSON."""
    number = float(text)
    if not math.isfinite(number):
        return f"<{number}>"
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT_INTEGER else number


def _integer(text: str) -> Json:
    return int(text) if math.isfinite(float(text)) else _double(text)


_parse = json.JSONDecoder(parse_float=_double, parse_int=_integer, parse_constant=_double).decode


def _decode(line: bytes) -> messages.FromBackend:
    try:
        text = line.decode()
        value = _parse(text)
        if not (cause := depth_fault(text, value)):
            return messages.FROM_BACKEND.validate_python(value)
    except ValidationError as error:
        cause = _invalid(error)
    except (ValueError, RecursionError):
        cause = "it is not JSON; logs belong on stderr"
    raise BackendFault("protocol-error", f"it sent {_quote(line)}: {cause}")


def _invalid(error: ValidationError) -> str:
    # A misspelt field also makes a required one missing, so it goes first.
    fault = max(error.errors(), key=lambda fault: fault["type"] == "extra_forbidden")
    route = list(map(str, fault["loc"]))
    if fault["type"] == "union_tag_invalid":
        return f"unknown {'event kind' if route else 'type'} {fault['ctx']['tag']!r}"
    if fault["type"] != "extra_forbidden":
        return f"{'.'.join(route) or 'the message'}: {fault['msg']}"
    *_, owner, field = route
    hint = did_you_mean(field, event_fields(Event).get(owner, ()))
    return f"{owner} has no field {field!r}" + (f"; {hint}" if hint else "")


def _quote(line: bytes) -> str:
    return show(line[:400].decode(errors="replace"))


def _abandon(channel: Channel, fault: BackendFault, when: str = "") -> BackendFault:
    channel.close(gently=False)
    log = channel.log().strip()
    return BackendFault(fault.verdict, f"{when}{fault}" + (f"\nits stderr:\n{log}" if log else ""))
