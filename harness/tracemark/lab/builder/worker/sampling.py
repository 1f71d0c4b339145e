"""Kernels that turn one sequence's logits into a token."""

from tvm.script import tirx as T

from . import script
from .script import F32, I32, U32, Expr, Kernel, launch, macro

LIMIT = 1e30  # Logits stay within ±LIMIT, since WGSL leaves infinities undefined.


def softmax(vocabulary: int) -> Kernel:
    """`out = softmax(logits / temperature)`, in one thread."""

    @macro
    def thread(_: Expr, logits: Expr, temperature: Expr, out: Expr) -> None:
        peak = T.float32(-LIMIT)
        total = T.float32(0.0)
        for token in range(vocabulary):
            peak = T.max(peak, _bounded(logits[0, 0, token]))
        for token in range(vocabulary):
            # Subtract before dividing: greedy decoding arrives as a temperature of 1e-6.
            power = (_bounded(logits[0, 0, token]) - peak) / temperature[0]
            weight = T.Select(power < -70.0, 0.0, T.exp(power))
            out[0, 0, token] = weight
            total += weight
        for token in range(vocabulary):
            out[0, 0, token] /= total

    @script.prim_func(s_tir=True)
    def tempered_softmax(logits_in: T.handle, temperature_in: T.handle, out_in: T.handle) -> None:
        logits = T.match_buffer(logits_in, (1, 1, vocabulary), F32)
        temperature = T.match_buffer(temperature_in, (1,), F32)
        out = T.match_buffer(out_in, (1, 1, vocabulary), F32)
        launch(1, thread, (logits, temperature, out))

    return tempered_softmax


def _bounded(logit: Expr) -> Expr:
    return T.min(T.max(logit, -LIMIT), LIMIT)


def top_p_sampler(vocabulary: int) -> Kernel:
    """Nucleus sampling by rejection, which needs no sort.

    Draw a token. If the likelier ones already hold `top_p`, it lies outside the nucleus: draw again
    among those. The result is -1, which WebLLM reports, if the probabilities are not numbers.
    """

    @macro
    def thread(_: Expr, probabilities: Expr, uniform: Expr, top_p: Expr, out: Expr) -> None:
        draw = uniform[0]
        state = T.reinterpret(U32, draw)
        chosen = T.int32(-1)
        floor = T.float32(0)
        likelier = T.float32(1)  # The mass of the tokens above `floor`.
        while likelier > 0.0 and likelier >= top_p[0]:
            left = draw * likelier
            for token in range(vocabulary):
                if left >= 0.0 and probabilities[0, token] > floor:
                    chosen = token
                    left -= probabilities[0, token]
            floor = probabilities[0, T.max(chosen, 0)]
            likelier = T.float32(0)
            for token in range(vocabulary):
                if probabilities[0, token] > floor:
                    likelier += probabilities[0, token]
            for _round in range(3):  # WebLLM gives one random number; further ones are hashed.
                state = (state ^ (state >> T.uint32(15))) * T.uint32(0x2C1B3C6D) + T.uint32(1)
            draw = T.Cast(F32, state >> T.uint32(8)) / 2.0**24
        out[0] = chosen

    @script.prim_func(s_tir=True)
    def sample(
        probabilities_in: T.handle, uniform_in: T.handle, top_p_in: T.handle, out_in: T.handle
    ) -> None:
        probabilities = T.match_buffer(probabilities_in, (1, vocabulary), F32)
        uniform = T.match_buffer(uniform_in, (1,), F32)
        top_p = T.match_buffer(top_p_in, (1,), F32)
        out = T.match_buffer(out_in, (1,), I32)
        launch(1, thread, (probabilities, uniform, top_p, out))

    return sample


def logit_editors(vocabulary: int) -> dict[str, Kernel]:
    """The kernels that change logits in place, by the names under which WebLLM calls them."""
    words = -(-vocabulary // 32)

    @macro
    def mask_word(word: Expr, logits: Expr, allowed: Expr) -> None:
        for bit in range(32):
            if word * 32 + bit < vocabulary and (allowed[0, word] >> bit) & 1 == 0:
                logits[0, word * 32 + bit] = -LIMIT

    @script.prim_func(s_tir=True)
    def mask(logits_in: T.handle, sequences: T.handle, allowed_in: T.handle) -> None:
        logits = T.match_buffer(logits_in, (1, vocabulary), F32)
        allowed = T.match_buffer(allowed_in, (1, words), I32)
        launch(words, mask_word, (logits, allowed))

    @macro
    def bias_token(at: Expr, logits: Expr, tokens: Expr, biases: Expr) -> None:
        logits[0, tokens[at]] += biases[at]

    @script.prim_func(s_tir=True)
    def bias(logits_in: T.handle, rows: T.handle, tokens_in: T.handle, biases_in: T.handle) -> None:
        count = T.int32()
        logits = T.match_buffer(logits_in, (1, vocabulary), F32)
        tokens = T.match_buffer(tokens_in, (count,), I32)
        biases = T.match_buffer(biases_in, (count,), F32)
        launch(count, bias_token, (logits, tokens, biases))

    @macro
    def penalise_token(at: Expr, logits: Expr, tokens: Expr, uses: Expr, penalties: Expr) -> None:
        presence = penalties[0, 0]
        frequency = penalties[0, 1]
        repetition = penalties[0, 2]
        logit = logits[0, tokens[at]] - presence - T.Cast(F32, uses[at]) * frequency
        logits[0, tokens[at]] = T.Select(logit < 0.0, logit * repetition, logit / repetition)

    @script.prim_func(s_tir=True)
    def penalise(
        logits_in: T.handle,
        sequences: T.handle,
        rows: T.handle,
        tokens_in: T.handle,
        uses_in: T.handle,
        penalties_in: T.handle,
    ) -> None:
        count = T.int32()
        logits = T.match_buffer(logits_in, (1, vocabulary), F32)
        tokens = T.match_buffer(tokens_in, (count,), I32)
        uses = T.match_buffer(uses_in, (count,), I32)
        penalties = T.match_buffer(penalties_in, (1, 3), F32)
        launch(count, penalise_token, (logits, tokens, uses, penalties))

    return {
        "apply_bitmask_inplace": mask,
        "apply_logit_bias_inplace": bias,
        "apply_penalty_inplace": penalise,
    }
