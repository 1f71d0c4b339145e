"""A model request in WebLLM's terms."""

import json
from collections.abc import Collection
from dataclasses import asdict

from tracemark._support.values import JsonObject
from tracemark.errors import ModelProviderError
from tracemark.protocol.exchange import Finish, ModelRequest

FINISHES: dict[str, Finish] = {"stop": "stop", "length": "length", "abort": "interrupt"}


def templated_roles(record: JsonObject, chat_config: JsonObject) -> set[str]:
    """The roles whose text WebLLM puts into a template with `String.replace`."""
    if "model_manifest" in record:
        return {"system"}  # It splices the other messages of such a model in as they are.
    template = (chat_config | record.get("overrides", {})).get("conv_template", {})
    return {"system", *(template.get("role_templates") or ())}


def chat_request(request: ModelRequest, templated: Collection[str]) -> JsonObject:
    if request.protocol == "native" and request.tools:
        raise ModelProviderError(
            f"stage {request.stage} has tools, and WebLLMSession offers no native tool calls; "
            "set the option protocol to 'envelope'"
        )
    # WebLLM fills templates with `String.replace`, which would read `$&` and `$$` as patterns.
    messages = [
        {"role": role, "content": text.replace("$", "$$") if role in templated else text}
        for role, text in ((message["role"], message["content"]) for message in request.messages)
    ]
    chat = {"messages": messages, "stream": True, "stream_options": {"include_usage": True}}
    if request.output_schema is not None:
        schema = json.dumps(request.output_schema, ensure_ascii=False)
        chat["response_format"] = {"type": "json_object", "schema": schema}
    return chat | asdict(request.generation)
