"""The reference behind the backend protocol: `python -m tracemark.backends.serve`."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import IO

from tracemark._support.values import Json
from tracemark.backends.lines import encode
from tracemark.backends.reference import ReferenceBackend
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Delta, Failure, ModelRequest, Reply, ToolCall
from tracemark.protocol.jobs import Answer, CancelBy, Job
from tracemark.protocol.messages import PROTOCOL_VERSION, AnswerMessage, Run


class RemoteHarness:
    """A `Harness` at the other end of two streams."""

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], run: int, conduct: Callable[[bytes], None]
    ) -> None:
        self._reader, self._writer, self._run, self._conduct = reader, writer, run, conduct
        self.cancel: CancelBy | None = None

    def tell(self, kind: str, /, **fields: object) -> None:
        """Send a message of this run that gets no answer."""
        self._writer.write(encode({"type": kind, "run": self._run, **fields}))

    def emit(self, event: Event, /) -> None:
        self.tell("event", event=event)

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        answer = self._ask(
            "model",
            stage=request.stage,
            adapter=adapter,
            messages=request.messages,
            tools=[tool.name for tool in request.tools],
            tool_schemas={
                tool.name: {"description": tool.description, "parameters": tool.schema}
                for tool in request.tools
                if tool.schema is not None
            },
            output_schema=request.output_schema,
            generation=asdict(request.generation),
        )
        stream = tuple(Delta(piece.text, piece.channel) for piece in answer.stream)
        if answer.error is not None:
            return Answer(Failure(answer.error, answer.malformed), stream)
        calls = [ToolCall(call.tool, call.args, call.id, call.raw_args) for call in answer.calls]
        return Answer(Reply(answer.text, calls, answer.finish), stream)

    def tool(self, name: str, args: Json) -> Json | Failure:
        answer = self._ask("tool", tool=name, args=args)
        return answer.value if answer.error is None else Failure(answer.error)

    def validate(self, stage: str, output: Json) -> str | None:
        return self._ask("validate", stage=stage, output=output).reject

    def approve(self, tool: str, args: Json) -> bool:
        return self._ask("approve", tool=tool, args=args).approved

    def _ask(self, kind: str, /, **fields: object) -> AnswerMessage:
        self.tell(kind, **fields)
        self._writer.flush()
        for line in self._reader:
            if (message := json.loads(line))["type"] == "answer":
                answer = AnswerMessage.model_validate(message)
                self.cancel = answer.cancel
                return answer
            self._conduct(line)
        raise SystemExit


def serve(backend: ReferenceBackend, reader: IO[bytes], writer: IO[bytes]) -> None:
    """Say hello on `writer`, and run the jobs that `reader` brings until it ends."""
    info = backend.start()
    hello = {"name": info.name, "version": info.version, "features": sorted(info.features)}
    writer.write(encode({"type": "hello", "protocol_version": PROTOCOL_VERSION, **hello}))
    writer.flush()

    def conduct(line: bytes) -> None:
        order = Run.model_validate(json.loads(line))
        harness = RemoteHarness(reader, writer, order.run, conduct)
        done = backend.run(Job(order.kind, order.job), harness).fields()
        del done["details"]
        harness.tell("done", **done)
        writer.flush()

    for line in reader:
        conduct(line)


if __name__ == "__main__":
    serve(ReferenceBackend(), sys.stdin.buffer, sys.stdout.buffer)
