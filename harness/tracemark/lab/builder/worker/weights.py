"""Rewriting a checkpoint's tensors, without loss, as the shards that the kernels read."""

from collections.abc import Iterator
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors import safe_open
from tvm.contrib import tvmjs

from .dense import TILE
from .script import Expr
from .shape import Shape


def write_shards(shape: Shape, files: list[Path], folder: Path) -> None:
    """Write the tensors of the safetensors `files` into `folder`, as TVM's tensor cache."""
    parameters = (
        (f"{name}.weight", _tiled(tensor, shape) if tensor.ndim == 2 else tensor.astype(np.float32))
        for name, tensor in _parameters(shape, files)
    )
    tvmjs.dump_tensor_cache(parameters, str(folder), encode_format="raw", show_progress=False)


def _parameters(shape: Shape, files: list[Path]) -> Iterator[tuple[str, Expr]]:
    """Each parameter of `Llama` by its name, read one at a time."""
    readers = [safe_open(file, framework="numpy") for file in files]
    holders = {name: reader for reader in readers for name in list(reader.keys())}

    def read(name: str) -> Expr:
        return holders[f"{name}.weight"].get_tensor(f"{name}.weight")

    yield "embedding", read("model.embed_tokens")
    for index in range(shape.layers):
        ours, theirs = f"layers.{index}", f"model.layers.{index}"
        qkv = [read(f"{theirs}.self_attn.{part}_proj") for part in "qkv"]
        gate_up = [read(f"{theirs}.mlp.{part}_proj") for part in ("gate", "up")]
        yield f"{ours}.attention_norm", read(f"{theirs}.input_layernorm")
        yield f"{ours}.qkv", np.concatenate(qkv)
        yield f"{ours}.attention_out", read(f"{theirs}.self_attn.o_proj")
        yield f"{ours}.mlp_norm", read(f"{theirs}.post_attention_layernorm")
        yield f"{ours}.gate_up", np.stack(gate_up, axis=1).reshape(-1, shape.hidden)
        yield f"{ours}.down", read(f"{theirs}.mlp.down_proj")
    yield "norm", read("model.norm")
    if not shape.tied_embeddings:
        yield "head", read("lm_head")


def _tiled(matrix: Expr, shape: Shape) -> Expr:
    outputs, inputs = matrix.shape
    stored = matrix.astype(ml_dtypes.bfloat16 if shape.bfloat16 else np.float32)
    padded = np.pad(stored, ((0, -outputs % TILE), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, TILE, inputs).transpose(0, 2, 1)).view(np.uint32)
