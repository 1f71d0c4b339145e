"""How a reply ended, by the word that a server gives for it."""

from tracemark.protocol.exchange import Finish

_FINISHES: dict[str, Finish] = {
    "": "none",
    # Servers with OpenAI's API that give up on a reply: OpenRouter and Mistral, vLLM, DeepSeek.
    "error": "none",
    "abort": "none",
    "insufficient_system_resource": "none",
    "length": "length",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "model_length": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "content_filter",
    "refusal": "content_filter",
}


def finish_of(reason: str) -> Finish:
    """Servers have many words for a whole reply, so an unknown one counts as `stop`."""
    return _FINISHES.get(reason, "stop")
