"""What a request asks of a stage's model: its prompt, its reads and its outputs.

Runtimes wrap these in words of their own, so the messages can show only that nothing is missing.
That nothing was added shows in the IR, where the backend gives it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

from pydantic import ValidationError

from tracemark._support.values import JsonObject, show, show_apart
from tracemark.ir.models import Node
from tracemark.ir.queries import declared_outputs, declared_reads
from tracemark.protocol.exchange import ModelRequest


def unmet_task(
    request: ModelRequest,
    ir: JsonObject | None,
    prompt: str | None,
    reads: Sequence[str] | None,
    outputs: Mapping[str, str] | None,
) -> Iterator[tuple[str, str, str]]:
    """Each given part that is otherwise: its key, what was expected, and what was found."""
    if ir is not None:
        if (node := _node(ir, request.stage)) is None:
            yield "stage", "a stage of the IR", show(request.stage)
            return
        for key, expected, actual in (
            ("prompt", prompt, node.prompt),
            ("reads", reads and sorted(reads), sorted(declared_reads(node))),
            ("outputs", outputs, declared_outputs(node)),
        ):
            if expected is not None and expected != actual:
                yield key, *show_apart(expected, actual)
    shown = "\n".join(str(message.get("content") or "") for message in request.messages)
    asked = shown + json.dumps(request.output_schema, ensure_ascii=False)
    needed = (read.rpartition(".")[2] for read in reads or () if not read.endswith("?"))
    for key, texts, where in (
        ("prompt", [prompt or ""], shown),
        ("reads", needed, shown),
        ("outputs", outputs or (), asked),
    ):
        yield from ((key, show(text), "no such text") for text in texts if text not in where)


def _node(ir: JsonObject, stage: str) -> Node | None:
    nodes = ir.get("nodes")
    for node in nodes if isinstance(nodes, list) else ():
        if isinstance(node, dict) and node.get("id") == stage:
            try:
                return Node.from_json(node)
            except ValidationError:
                return None
    return None
