"""A real llama.cpp server, with a small model that is converted here."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest

from tracemark._support.cache import ensure
from tracemark._support.conda import ensure_conda

LLAMA_CPP = "llama.cpp ==9222 cpu*"
CHECKPOINT = "HuggingFaceTB/SmolLM2-135M-Instruct"


def convert(folder):
    """Write the checkpoint as `model.gguf`. It is a Llama, in bfloat16, with a BPE tokenizer."""
    import gguf
    import numpy as np
    from huggingface_hub import snapshot_download

    files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    source = Path(snapshot_download(CHECKPOINT, allow_patterns=files))
    config, tokenizer, chat = (json.loads((source / name).read_bytes()) for name in files[:3])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    out = gguf.GGUFWriter(folder / "model.gguf", "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    out.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with (source / "model.safetensors").open("rb") as file:
        tensors = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = memoryview(file.read())
    tensors.pop("__metadata__", None)
    for name, tensor in tensors.items():
        assert tensor["dtype"] == "BF16"
        # A bfloat16 is the upper half of a float32.
        bits = np.frombuffer(data[slice(*tensor["data_offsets"])], "<u2").astype(np.uint32) << 16
        values = bits.view(np.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            # The checkpoint rotates row i of a head with row i + half, and llama.cpp neighbours.
            rows = np.arange(len(values)).reshape(count, 2, -1).transpose(0, 2, 1)
            values = values[rows.ravel()]
        values = values.astype(np.float16) if values.ndim == 2 else values
        out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@pytest.fixture(scope="session")
def llama_url(tmp_path_factory):
    """The server's base URL."""
    program = ensure_conda("llama.cpp", [LLAMA_CPP]) / "bin" / "llama-server"
    model = ensure("smollm2-135m-gguf-1", convert) / "model.gguf"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    options = f"--host 127.0.0.1 --port {port} --offline --threads 1 --ctx-size 2048 --parallel 1"
    line = [program, "--model", model, *options.split()]
    with log.open("w") as sink, subprocess.Popen(line, stdout=sink, stderr=sink) as server:
        try:
            deadline = time.monotonic() + 120
            while not _is_up(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(url):
    with suppress(OSError), urlopen(url, timeout=5):
        return True
    return False
