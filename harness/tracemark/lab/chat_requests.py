"""A model request in WebLLM's terms."""

import json
from collections.abc import Collection
from dataclasses import asdict

from tracemark._support.values import JsonObject
from tracemark.errors import ModelProviderError
from tracemark.lab.records import ModelRecord
from tracemark.protocol.exchange import Finish, ModelRequest

FINISHES: dict[str, Finish] = {"stop": "stop", "length": "length", "abort": "interrupt"}


def templated_roles(record: ModelRecord, chat_config: JsonObject) -> set[str]:
    """The roles whose text WebLLM puts into a template with `String.replace`."""
    if "model_manifest" in record:
        return {"system"}  # It splices the other messages of such a model in as they are.
    match chat_config | record.get("overrides", {}):
        case {"conv_template": {"role_templates": dict(templates)}}:
            return {"system", *templates}
    return {"system"}


def chat_request(request: ModelRequest, templated: Collection[str]) -> JsonObject:
    """A streamed chat request. Raises `ModelProviderError` if it needs native tool calls."""
    if request.protocol == "native" and request.tools:
        raise ModelProviderError(
            f"stage {request.stage} has tools, and WebLLMSession offers no native tool calls; "
            "set the option protocol to 'envelope'"
        )
    # WebLLM fills templates with `String.replace`, which would read `$&` and `$$` as patterns.
    messages = [
        {"role": role, "content": text.replace("$", "$$") if role in templated else text}
        for role, text in ((m["role"], str(m["content"])) for m in request.messages)
    ]
    chat: JsonObject = {"messages": messages, "stream": True}
    chat["stream_options"] = {"include_usage": True}
    if request.output_schema is not None:
        schema = json.dumps(request.output_schema, ensure_ascii=False)
        chat["response_format"] = {"type": "json_object", "schema": schema}
    return chat | asdict(request.generation)
