"""Turning a SmolLM's published weights into a GGUF, a tensor at a time and without PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from talon_model.base.job import Job, Progress
from talon_model.models.loading import Weights, as_floats

_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")

_Type = gguf.GGMLQuantizationType
_ROWS_AT_ONCE = 4096
# SmolLM3's own template has it reason at length, and opens with the date, which would spoil a saved prefix.
_WITHOUT_REASONING = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'system' %}Reasoning Mode: /no_think\n\n{% endif %}"
    "{% if message.role == 'assistant' %}<think>\n\n</think>\n{% endif %}"
    "{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n{% endif %}"
)


def convert(downloads: Path, target: Path, job: Job, quantization: str) -> None:
    config, tokenizer, chat = (json.loads((downloads / name).read_bytes()) for name in _DESCRIPTIONS)
    tensors = Weights(downloads).stored
    third = config.get("model_type") == "smollm3"
    writer = gguf.GGUFWriter(target, "smollm3" if third else "llama")
    _describe_model(writer, config)
    _describe_tokenizer(writer, tokenizer, config)
    writer.add_tokenizer_pre("smaug-bpe" if third else "smollm")
    writer.add_chat_template(_WITHOUT_REASONING if third else chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    types = {
        name: _storage_type(name, tensor, gguf.GGMLQuantizationType[quantization])
        for name, tensor in tensors.items()
    }
    for name, tensor in tensors.items():
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, types[name])
        new_name = names[name.removesuffix(".weight")] + ".weight"
        writer.add_tensor_info(new_name, shape, np.dtype(np.uint8), int(np.prod(shape)), types[name])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (name, tensor) in enumerate(tensors.items()):
        job.report(Progress("Converting the model, once only", done, len(tensors), "tensors"))
        writer.write_tensor_data(_quantize(_in_rotary_order(name, tensor, config), types[name]))
    writer.close()


def _storage_type(name: str, tensor: NDArray[np.uint16], usual: _Type) -> _Type:
    if tensor.ndim == 1:
        return _Type.F32
    return _Type.Q8_0 if "embed_tokens" in name else usual  # it is also the output layer, and suffers most


def _in_rotary_order(name: str, tensor: NDArray[np.uint16], config: dict[str, Any]) -> NDArray[np.uint16]:
    """Transformers rotates the two halves of a head against each other; llama.cpp, neighbouring rows."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return tensor
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    return tensor[np.arange(len(tensor)).reshape(-1, 2, half_head).transpose(0, 2, 1).ravel()]


def _quantize(tensor: NDArray[np.uint16], storage: _Type) -> NDArray[np.uint8]:
    slices = (tensor[start : start + _ROWS_AT_ONCE] for start in range(0, len(tensor), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(as_floats(rows), storage).view(np.uint8) for rows in slices])


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]) -> None:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids, merges = tokenizer["model"]["vocab"] | added, tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    control = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
