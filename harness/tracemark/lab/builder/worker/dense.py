"""Kernels for matrix products, embeddings and norms.

A matrix is stored as `[tile, input, word]`: for each input, the weights of `TILE` outputs side by
side, so that one thread keeps a whole tile of sums in registers.
"""

from collections.abc import Callable
from dataclasses import dataclass

from tvm.script import tirx as T

from . import script
from .script import F32, I32, U32, Expr, Kernel, launch, local, macro

TILE = 16


@dataclass(frozen=True)
class Matrix:
    """The size of a weight matrix, and how its values are packed into 32-bit words."""

    inputs: int
    outputs: int
    bfloat16: bool

    @property
    def per_word(self) -> int:
        """How many weights a word holds."""
        return 2 if self.bfloat16 else 1

    @property
    def stored(self) -> tuple[int, int, int]:
        """The buffer's shape: tiles, inputs and words. The last tile is padded."""
        return (-(-self.outputs // TILE), self.inputs, TILE // self.per_word)

    def unpack(self, word: Expr, half: Expr) -> Expr:
        """A weight as float32. Of two bfloat16 values, `half` 0 is the one in the low bits."""
        if self.bfloat16:
            word = T.Select(half == 0, word << T.uint32(16), word & T.uint32(0xFFFF0000))
        return T.reinterpret(F32, word)


def product(matrix: Matrix, rows: int) -> Kernel:
    """`out = x @ weightsᵀ`, `rows` tokens to a thread."""
    multiply = _multiplier(matrix, rows, TILE)

    @script.prim_func(s_tir=True)
    def project(x_in: T.handle, weights_in: T.handle, out_in: T.handle) -> None:
        tokens = T.int32()
        x = T.match_buffer(x_in, (1, tokens, matrix.inputs), F32)
        weights = T.match_buffer(weights_in, matrix.stored, U32)
        out = T.match_buffer(out_in, (1, tokens, matrix.outputs), F32)
        multiply(x, weights, out, lambda sums, at, token, column: sums[at])

    return project


def residual_product(matrix: Matrix, rows: int) -> Kernel:
    """`out = base + x @ weightsᵀ`."""
    multiply = _multiplier(matrix, rows, TILE)

    @script.prim_func(s_tir=True)
    def add(x_in: T.handle, weights_in: T.handle, base_in: T.handle, out_in: T.handle) -> None:
        tokens = T.int32()
        x = T.match_buffer(x_in, (1, tokens, matrix.inputs), F32)
        weights = T.match_buffer(weights_in, matrix.stored, U32)
        base = T.match_buffer(base_in, (1, tokens, matrix.outputs), F32)
        out = T.match_buffer(out_in, (1, tokens, matrix.outputs), F32)
        multiply(x, weights, out, lambda sums, at, token, column: base[0, token, column] + sums[at])

    return add


def gated_product(matrix: Matrix, rows: int) -> Kernel:
    """`out = silu(gate) * up`, where the matrix's outputs alternate between gate and up."""
    multiply = _multiplier(matrix, rows, TILE // 2)

    def activate(sums: Expr, at: Expr, token: Expr, column: Expr) -> Expr:
        gate, up = sums[2 * at], sums[2 * at + 1]
        return gate / (1.0 + T.exp(T.min(-gate, 80.0))) * up

    @script.prim_func(s_tir=True)
    def gated(x_in: T.handle, weights_in: T.handle, out_in: T.handle) -> None:
        tokens = T.int32()
        x = T.match_buffer(x_in, (1, tokens, matrix.inputs), F32)
        weights = T.match_buffer(weights_in, matrix.stored, U32)
        out = T.match_buffer(out_in, (1, tokens, matrix.outputs // 2), F32)
        multiply(x, weights, out, activate)

    return gated


def _multiplier(matrix: Matrix, rows: int, columns: int) -> Callable[..., None]:
    """A macro in which each thread sums `rows` × `TILE` products and writes `rows` × `columns`."""
    tiles, inputs, words = matrix.stored
    per_word = matrix.per_word

    @macro
    def thread(index: Expr, x: Expr, weights: Expr, out: Expr, finish: Expr) -> None:
        sums = local(rows * TILE)
        values = local(rows)
        tile = index % tiles
        first = index // tiles * rows
        for at in T.unroll(rows * TILE):
            sums[at] = 0.0
        for k in range(inputs):
            for row in T.unroll(rows):
                values[row] = x[0, T.min(first + row, x.shape[1] - 1), k]
            for w in T.unroll(words):
                word = weights[tile, k, w]
                for half in T.unroll(per_word):
                    weight = matrix.unpack(word, half)
                    for row in T.unroll(rows):
                        sums[row * TILE + w * per_word + half] += values[row] * weight
        for row in T.unroll(rows):
            if first + row < x.shape[1]:
                for c in T.unroll(columns):
                    if tile * columns + c < out.shape[2]:
                        out[0, first + row, tile * columns + c] = finish(
                            sums, row * columns + c, first + row, tile * columns + c
                        )

    @macro
    def multiply(x: Expr, weights: Expr, out: Expr, finish: Expr) -> None:
        launch((x.shape[1] + rows - 1) // rows * tiles, thread, (x, weights, out, finish))

    return multiply


def lookup(matrix: Matrix) -> Kernel:
    """`out[t] = weights[ids[t]]`, so that tied embeddings are stored once."""

    @macro
    def thread(token: Expr, ids: Expr, weights: Expr, out: Expr) -> None:
        row = ids[token]
        for k in range(matrix.inputs):
            word = weights[row // TILE, k, row % TILE // matrix.per_word]
            out[token, k] = matrix.unpack(word, row % matrix.per_word)

    @script.prim_func(s_tir=True)
    def embed(ids_in: T.handle, weights_in: T.handle, out_in: T.handle) -> None:
        tokens = T.int32()
        ids = T.match_buffer(ids_in, (tokens,), I32)
        weights = T.match_buffer(weights_in, matrix.stored, U32)
        out = T.match_buffer(out_in, (tokens, matrix.inputs), F32)
        launch(tokens, thread, (ids, weights, out))

    return embed


def rms_norm(width: int, epsilon: float) -> Kernel:
    """Normalise the last tokens of `x`, as many as `out` holds."""

    @macro
    def thread(token: Expr, x: Expr, gains: Expr, out: Expr) -> None:
        source = x.shape[1] - out.shape[1] + token
        squares = T.float32(0.0)
        for k in range(width):
            squares += x[0, source, k] * x[0, source, k]
        scale = 1.0 / T.sqrt(squares / width + epsilon)
        for k in range(width):
            out[0, token, k] = x[0, source, k] * scale * gains[k]

    @script.prim_func(s_tir=True)
    def norm(x_in: T.handle, gains_in: T.handle, out_in: T.handle) -> None:
        tokens = T.int32()
        kept = T.int32()
        x = T.match_buffer(x_in, (1, tokens, width), F32)
        gains = T.match_buffer(gains_in, (width,), F32)
        out = T.match_buffer(out_in, (1, kept, width), F32)
        launch(kept, thread, (x, gains, out))

    return norm
