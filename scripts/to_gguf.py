"""Turns a SmolLM2 download into a file that llama-server can serve, for the tests that want a real server.

python scripts/to_gguf.py MODEL_FOLDER OUT.gguf       needs the packages gguf and ml_dtypes
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np


def add_shape(out: Any, config: dict[str, Any]) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokenizer(out: Any, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(vocabulary)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def add_weights(out: Any, folder: Path, config: dict[str, Any]) -> None:
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    raw = np.memmap(folder / "model.safetensors", mode="r")
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    entries = json.loads(raw[8:start].tobytes())
    entries.pop("__metadata__", None)
    for name, entry in entries.items():
        low, high = entry["data_offsets"]
        tensor = raw[start + low : start + high].view(ml_dtypes.bfloat16).reshape(entry["shape"]).astype(np.float32)
        # llama.cpp keeps each head's rotary halves interleaved.
        if count := heads.get(name.split(".")[-2]):
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        stored = tensor.astype(np.float16) if tensor.ndim > 1 else tensor
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("target", type=Path)
    args = parser.parse_args()
    config = json.loads((args.folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(args.target, "llama")
    add_shape(out, config)
    add_tokenizer(out, args.folder, config)
    add_weights(out, args.folder, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main()
