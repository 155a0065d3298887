"""convert.py MODEL OUT.gguf: downloads a small Llama-style model from Hugging Face, and writes it for llama.cpp.

llama.cpp's own converter needs PyTorch, and is not in its packages.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

MODEL, OUT = sys.argv[1:]


def fetch(name):
    return Path(hf_hub_download(MODEL, name, local_dir=Path(OUT).parent / "download"))


def fetch_json(name):
    return json.loads(fetch(name).read_text(encoding="utf-8"))


def describe_shape(writer, config):
    for add, key in [
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_bos_token_id, "bos_token_id"),
        (writer.add_eos_token_id, "eos_token_id"),
    ]:
        add(config[key])


def describe_tokenizer(writer):
    tokenizer = fetch_json("tokenizer.json")
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) if isinstance(pair, list) else pair for pair in tokenizer["model"]["merges"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(fetch_json("tokenizer_config.json")["chat_template"])


def tensors():
    """A safetensors file is the length of a JSON index, the index, and the data."""
    with fetch("model.safetensors").open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        index.pop("__metadata__", None)
        data = file.tell()
        for name, entry in index.items():
            if entry["dtype"] != "BF16":
                sys.exit(f"{name} is {entry['dtype']}, and only BF16 is read")
            start, end = entry["data_offsets"]
            file.seek(data + start)
            # A bfloat16 is the upper half of a float32.
            halves = np.zeros(((end - start) // 2, 2), "<u2")
            halves[:, 1] = np.frombuffer(file.read(end - start), "<u2")
            yield name, halves.view("<f4").reshape(entry["shape"])


def interleaved(weights, head_size):
    """Hugging Face rotates row i of a head with row i + half. llama.cpp rotates neighbours."""
    rows = np.arange(len(weights))
    within = rows % head_size
    return weights[rows - within + within // 2 + within % 2 * (head_size // 2)]


def main():
    config = fetch_json("config.json")
    writer = gguf.GGUFWriter(OUT, "llama")
    describe_shape(writer, config)
    describe_tokenizer(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors():
        target = names.get_name(name.removesuffix(".weight")) + ".weight"
        if ".attn_q." in target or ".attn_k." in target:
            weights = interleaved(weights, config["hidden_size"] // config["num_attention_heads"])
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            eight_bits = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(target, gguf.quantize(weights, eight_bits), raw_dtype=eight_bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


main()
