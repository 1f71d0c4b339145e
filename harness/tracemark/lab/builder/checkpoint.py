"""Reading a Hugging Face checkpoint, and refusing one that would not be converted faithfully."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, PositiveFloat, PositiveInt, TypeAdapter, ValidationError

from tracemark._support.files import read_bytes, read_text
from tracemark.errors import InputError
from tracemark.lab.builder.chat_template import conversation_template
from tracemark.lab.builder.worker.shape import Shape

SETTINGS_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)
WEIGHT_FILES = "model*.safetensors"
MAX_JSON_BYTES = 64 * 2**20
MAX_MATRIX_BYTES = 2**30  # The largest buffer that WebLLM asks a device for.

Parsed = TypeVar("Parsed")


class Rope(BaseModel, extra="forbid"):
    """`rope_parameters` of `config.json`. Only unscaled RoPE is implemented."""

    rope_type: Literal["default"] = "default"
    rope_theta: PositiveFloat | None = None


class Stops(BaseModel):
    """The tokens that end a reply, from `generation_config.json` or `config.json`."""

    eos_token_id: int | list[int] | None = None


class LlamaConfig(Stops):
    """`config.json`, with transformers' defaults. A literal is the one value that we implement."""

    model_type: Literal["llama"]
    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    rope_scaling: None = None
    rope_parameters: Rope | None = None
    partial_rotary_factor: Literal[1] | None = None
    sliding_window: None = None
    quantization_config: None = None
    auto_map: None = None
    vocab_size: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    num_key_value_heads: PositiveInt | None = None
    head_dim: PositiveInt | None = None
    max_position_embeddings: PositiveInt = 2048
    rms_norm_eps: PositiveFloat = 1e-6
    rope_theta: PositiveFloat = 10000.0
    tie_word_embeddings: bool = False

    def shape(self, *, bfloat16: bool, prefill_chunk: int) -> Shape:
        """The sizes to compile for, with those that the file leaves out derived."""
        return Shape(
            vocabulary=self.vocab_size,
            hidden=self.hidden_size,
            intermediate=self.intermediate_size,
            layers=self.num_hidden_layers,
            heads=self.num_attention_heads,
            kv_heads=self.num_key_value_heads or self.num_attention_heads,
            head_size=self.head_dim or self.hidden_size // self.num_attention_heads,
            norm_epsilon=self.rms_norm_eps,
            rope_theta=(self.rope_parameters or Rope()).rope_theta or self.rope_theta,
            tied_embeddings=self.tie_word_embeddings,
            bfloat16=bfloat16,
            prefill_chunk=prefill_chunk,
        )


class Token(BaseModel):
    """A special token. `tokenizer_config.json` gives it without its id."""

    content: str
    id: int = -1


class Decoder(BaseModel):
    """The tokenizer's decoder, which must be byte-level."""

    type: Literal["ByteLevel"]


class PreTokenizer(BaseModel):
    """A step that splits text before it is encoded, or a sequence of them."""

    # WebLLM encodes each message by itself, which would put a space before each.
    add_prefix_space: Literal[False] = False
    pretokenizers: list["PreTokenizer"] = []


class Tokenizer(BaseModel):
    """What the builder reads or checks of `tokenizer.json`."""

    decoder: Decoder
    pre_tokenizer: PreTokenizer
    truncation: None = None
    padding: None = None
    added_tokens: list[Token] = []


class TokenizerConfig(BaseModel):
    """`tokenizer_config.json`: the chat template, and the tokens that it may name."""

    chat_template: str | None = None
    bos_token: str | Token | None = None
    eos_token: str | Token | None = None
    pad_token: str | Token | None = None
    unk_token: str | Token | None = None


class Tensor(BaseModel):
    """An entry of a safetensors header. Its offsets count from the header's end."""

    dtype: Literal["BF16", "F16", "F32"]
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


@dataclass(frozen=True)
class Settings:
    """A checkpoint without its weights. `conversation` is WebLLM's `conv_template`."""

    config: LlamaConfig
    conversation: dict[str, Any]


def read_settings(folder: Path) -> Settings:
    """All but the weights, so that a refusal comes before their download."""
    config = _read(LlamaConfig, folder / "config.json")
    shape = config.shape(bfloat16=True, prefill_chunk=1)
    if shape.heads % shape.kv_heads or shape.head_size % 2:
        raise InputError(
            "the heads must be a multiple of the key-value heads, and their size even",
            file=folder / "config.json",
        )
    tokens = _read(Tokenizer, folder / "tokenizer.json").added_tokens
    token_ids = {token.content: token.id for token in tokens}

    file = folder / "tokenizer_config.json"
    named = _read(TokenizerConfig, file)
    special = {
        name: token if isinstance(token, str) else token.content
        for name, token in named
        if token and name.endswith("_token")
    }
    source = named.chat_template
    if (folder / "chat_template.jinja").exists():
        source = read_text(file := folder / "chat_template.jinja")
    if not source:
        raise InputError("there is no chat template", file=file, hint="choose an instruct model")

    file_of_stops = folder / "generation_config.json"
    stops = (_read(Stops, file_of_stops) if file_of_stops.exists() else config).eos_token_id
    stops = config.eos_token_id if stops is None else stops
    if stops is None or stops == []:
        raise InputError("no `eos_token_id` says where a reply ends", file=folder / "config.json")
    conversation = conversation_template(source, special, token_ids, file)
    stop_ids = [stops] if isinstance(stops, int) else stops
    return Settings(config, {**conversation, "stop_token_ids": stop_ids, "stop_str": []})


def read_shape(config: LlamaConfig, folder: Path, prefill_chunk: int) -> Shape:
    """The model's shape, once its weights are seen to be exactly those of `config`."""
    tensors = _read_tensors(sorted(folder.glob(WEIGHT_FILES)))
    if not tensors:
        raise InputError(f"there are no weights in {WEIGHT_FILES}", file=folder)
    bfloat16 = all(tensor.dtype == "BF16" for tensor in tensors.values())
    shape = config.shape(bfloat16=bfloat16, prefill_chunk=prefill_chunk)
    expected = shape.tensors()
    for name in sorted(expected.keys() | tensors.keys()):
        found, wanted = tensors[name].shape if name in tensors else "none", expected.get(name)
        if found != wanted:
            raise InputError(
                f"config.json implies {wanted or 'none'} for {name}, but the weights hold {found}",
                file=folder,
            )
    largest = max(shape.vocabulary, 2 * shape.intermediate) * shape.hidden * (2 if bfloat16 else 4)
    if largest > MAX_MATRIX_BYTES:
        raise InputError(f"a matrix of {largest:,} bytes is past the limit of 1 GiB", file=folder)
    return shape


def _read_tensors(files: Sequence[Path]) -> dict[str, Tensor]:
    tensors: dict[str, Tensor] = {}
    for file in files:
        with file.open("rb") as stream:
            size = int.from_bytes(stream.read(8), "little")
            header = _decode(stream.read(min(size, MAX_JSON_BYTES)), file)
        header.pop("__metadata__", None)
        listed = _validate(dict[str, Tensor], header, file)
        end = 8 + size + max((tensor.data_offsets[1] for tensor in listed.values()), default=0)
        if end != file.stat().st_size:
            raise InputError(f"the file is damaged: it should have {end:,} bytes", file=file)
        # Old checkpoints hold RoPE's frequencies, which transformers recomputes too.
        tensors |= {name: item for name, item in listed.items() if not name.endswith(".inv_freq")}
    return tensors


def _read(model: type[Parsed], file: Path) -> Parsed:
    return _validate(model, _decode(read_bytes(file, MAX_JSON_BYTES), file), file)


def _decode(text: bytes, file: Path) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(f"invalid JSON: {error}", file=file, line=line) from None
    if not isinstance(value, dict):
        raise InputError("expected a JSON object", file=file)
    return value


def _validate(model: type[Parsed], value: object, file: Path) -> Parsed:
    try:
        return TypeAdapter(model).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        found = "missing" if first["type"] == "missing" else json.dumps(first["input"])[:200]
        raise InputError(
            f"cannot convert a model whose `{key}` is {found} ({first['msg'].lower()})",
            file=file,
            hint="the builder takes plain Llama models with a byte-level tokenizer",
        ) from None
