"""The sizes that a model library is compiled for. Both sides of the builder import this."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A Llama model's sizes and constants, and the most tokens that one prefill takes."""

    vocabulary: int
    hidden: int
    intermediate: int
    layers: int
    heads: int
    kv_heads: int
    head_size: int
    norm_epsilon: float
    rope_theta: float
    tied_embeddings: bool
    bfloat16: bool
    """Whether matrices hold two bfloat16 values a word, or else one float32."""
    prefill_chunk: int

    def tensors(self) -> dict[str, tuple[int, ...]]:
        """Every tensor of such a checkpoint, by its name in transformers."""
        queries, keys = self.heads * self.head_size, self.kv_heads * self.head_size
        layer = {
            "input_layernorm": (self.hidden,),
            "self_attn.q_proj": (queries, self.hidden),
            "self_attn.k_proj": (keys, self.hidden),
            "self_attn.v_proj": (keys, self.hidden),
            "self_attn.o_proj": (self.hidden, queries),
            "post_attention_layernorm": (self.hidden,),
            "mlp.gate_proj": (self.intermediate, self.hidden),
            "mlp.up_proj": (self.intermediate, self.hidden),
            "mlp.down_proj": (self.hidden, self.intermediate),
        }
        embeddings = ["model.embed_tokens"] + ([] if self.tied_embeddings else ["lm_head"])
        return {
            **{f"{name}.weight": (self.vocabulary, self.hidden) for name in embeddings},
            "model.norm.weight": (self.hidden,),
            **{
                f"model.layers.{index}.{name}.weight": size
                for index in range(self.layers)
                for name, size in layer.items()
            },
        }
