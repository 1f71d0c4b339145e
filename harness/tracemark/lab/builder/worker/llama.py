"""A Llama model as the functions that WebLLM calls."""

from collections.abc import Callable
from functools import cache

from tvm.relax.frontend import nn
from tvm.relax.frontend.nn import op
from tvm.relax.frontend.nn.llm.kv_cache import PagedKVCache

from . import dense, kv_cache, sampling
from .script import F32, I32, U32, Expr, Kernel
from .shape import Shape

PREFILL_ROWS = 8
TINY_MATRIX = 2**15  # Below this many weights, a second kernel takes longer to load than it saves.


class Module(nn.Module):  # type: ignore[misc]  # TVM ships no types.
    """TVM's module, as a base class that mypy accepts."""


@cache
def _kernel(make: Callable[..., Kernel], *settings: object) -> Kernel:
    """Parsing is slow, and all layers share their kernels."""
    return make(*settings)


def _run(kernel: Kernel, name: str, inputs: list[Expr], out: list[Expr], dtype: str = F32) -> Expr:
    return op.tensor_ir_op(kernel, name, inputs, nn.Tensor.placeholder(out, dtype))


class Linear(Module):
    """A weight matrix with no bias."""

    def __init__(self, inputs: int, outputs: int, shape: Shape) -> None:
        self.matrix = dense.Matrix(inputs, outputs, shape.bfloat16)
        self.weight = nn.Parameter(self.matrix.stored, U32)

    def project(self, x: Expr) -> Expr:
        """`x @ weightsᵀ`."""
        return self._apply(dense.product, x, self.matrix.outputs)

    def add_onto(self, base: Expr, x: Expr) -> Expr:
        """`base + x @ weightsᵀ`."""
        return self._apply(dense.residual_product, x, self.matrix.outputs, base)

    def gate(self, x: Expr) -> Expr:
        """`silu(gate) * up`, for a matrix whose outputs alternate between the two."""
        return self._apply(dense.gated_product, x, self.matrix.outputs // 2)

    def _apply(self, make: Callable[..., Kernel], x: Expr, width: int, *extra: Expr) -> Expr:
        tokens = x.shape[1]
        tiny = self.matrix.inputs * self.matrix.outputs < TINY_MATRIX
        kernel = _kernel(make, self.matrix, 1 if tiny or isinstance(tokens, int) else PREFILL_ROWS)
        return _run(kernel, make.__name__, [x, self.weight, *extra], [1, tokens, width])


class Norm(Module):
    """RMS normalisation with learned gains."""

    def __init__(self, shape: Shape) -> None:
        self.settings = (shape.hidden, shape.norm_epsilon)
        self.weight = nn.Parameter((shape.hidden,), F32)

    def forward(self, x: Expr, last_only: bool = False) -> Expr:
        """Normalise each token of `x`, or only its last."""
        out = [1, 1 if last_only else x.shape[1], x.shape[2]]
        return _run(_kernel(dense.rms_norm, *self.settings), "norm", [x, self.weight], out)


class Layer(Module):
    """A transformer block: attention and a gated MLP, each added onto its input."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.fused_heads = shape.heads + 2 * shape.kv_heads
        self.attention_norm = Norm(shape)
        self.qkv = Linear(shape.hidden, self.fused_heads * shape.head_size, shape)
        self.attention_out = Linear(shape.heads * shape.head_size, shape.hidden, shape)
        self.mlp_norm = Norm(shape)
        self.gate_up = Linear(shape.hidden, 2 * shape.intermediate, shape)
        self.down = Linear(shape.intermediate, shape.hidden, shape)

    def forward(self, x: Expr, kv: Expr, index: int) -> Expr:
        """The block's output. Its keys and values go into layer `index` of the cache `kv`."""
        tokens, heads, size = x.shape[1], self.shape.heads, self.shape.head_size
        qkv = self.qkv.project(self.attention_norm(x))
        attended = kv.attention_with_fused_qkv(
            index, op.reshape(qkv, (1, tokens, self.fused_heads, size)), heads, sm_scale=size**-0.5
        )
        x = self.attention_out.add_onto(x, op.reshape(attended, (1, tokens, heads * size)))
        return self.down.add_onto(x, self.gate_up.gate(self.mlp_norm(x)))


class Llama(Module):
    """The whole model. WebLLM calls the methods in `signatures` by their names."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.embedding = Linear(shape.hidden, shape.vocabulary, shape)
        self.layers = nn.ModuleList([Layer(shape) for _ in range(shape.layers)])
        self.norm = Norm(shape)
        if not shape.tied_embeddings:
            self.head = Linear(shape.hidden, shape.vocabulary, shape)

    def embed(self, ids: Expr) -> Expr:
        """The embedding of each token id."""
        kernel = dense.lookup(self.embedding.matrix)
        return _run(kernel, "lookup", [ids, self.embedding.weight], [*ids.shape, self.shape.hidden])

    def prefill(self, x: Expr, kv: Expr) -> tuple[Expr, Expr]:
        """Add the embeddings `x` to the cache. Gives the last token's logits, and the cache."""
        for index, layer in enumerate(self.layers):
            x = layer(x, kv, index)
        head = self.embedding if self.shape.tied_embeddings else self.head
        return head.project(self.norm(x, last_only=True)), kv

    decode = prefill

    def create_tir_paged_kv_cache(
        self, sequences: Expr, tokens: Expr, chunk: Expr, page: Expr, sliding: Expr
    ) -> Expr:
        """An empty key-value cache with WebLLM's limits."""
        return kv_cache.create(self.shape, [sequences, tokens, chunk, page, sliding])

    def softmax_with_temperature(self, logits: Expr, temperature: Expr) -> Expr:
        """The probability of each token."""
        kernel = sampling.softmax(self.shape.vocabulary)
        return _run(kernel, "softmax", [logits, temperature], logits.shape)

    def argsort_probs(self, probabilities: Expr) -> tuple[Expr, Expr]:
        """Sorts nothing: WebLLM only hands the pair to our sampler, which needs no order."""
        return probabilities, probabilities

    def sample_with_top_p(
        self, probabilities: Expr, order: Expr, uniform: Expr, rows: Expr, top_p: Expr
    ) -> Expr:
        """A token id from the nucleus. WebLLM passes `order` and `rows`, which go unused."""
        kernel = sampling.top_p_sampler(self.shape.vocabulary)
        return _run(kernel, "sample", [probabilities, uniform, top_p], [1], I32)

    def signatures(self) -> dict[str, dict[str, object]]:
        """The functions to export, with their arguments, as `export_tvm` takes them."""
        tensor, hidden, vocabulary = nn.spec.Tensor, self.shape.hidden, self.shape.vocabulary
        weighted = {"$": {"param_mode": "packed", "effect_mode": "none"}}
        bare = {"$": {"param_mode": "none", "effect_mode": "none"}}
        kv = nn.spec.Object(object_type=PagedKVCache)
        number, row = tensor([1], F32), tensor([1, vocabulary], F32)
        return {
            "embed": {"ids": tensor(["tokens"], I32), **weighted},
            "prefill": {"x": tensor([1, "tokens", hidden], F32), "kv": kv, **weighted},
            "decode": {"x": tensor([1, 1, hidden], F32), "kv": kv, **weighted},
            "create_tir_paged_kv_cache": {
                **dict.fromkeys(["sequences", "tokens", "chunk", "page", "sliding"], int),
                **bare,
            },
            "softmax_with_temperature": {
                "logits": tensor([1, 1, vocabulary], F32),
                "temperature": number,
                **bare,
            },
            "argsort_probs": {"probabilities": row, **bare},
            "sample_with_top_p": {
                "probabilities": row,
                "order": row,
                "uniform": number,
                "rows": tensor([1], I32),
                "top_p": number,
                **bare,
            },
        }
