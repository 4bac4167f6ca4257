"""Finding and converting a model, with a tiny made-up one in place of the hub's."""

import json
import re

import gguf
import numpy as np
import pytest

from talon_model.base.job import Job
from talon_model.models.store import NotOffered, StoredModel
from talon_model.providers.embedded.catalog import KNOWN_MODELS, SCREEN, find_model
from talon_model.providers.embedded.convert import convert

QUERY = np.repeat(np.arange(32, dtype=np.float32), 32).reshape(32, 32)  # each row holds its own number


def weights():
    data = (QUERY.view(np.uint32) >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": [32, 32], "data_offsets": [0, len(data)]}
    index = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    config = dict.fromkeys(["vocab_size", "max_position_embeddings", "intermediate_size"], 2)
    config |= dict.fromkeys(["num_hidden_layers", "bos_token_id", "eos_token_id"], 1)
    config |= {"hidden_size": 32, "num_attention_heads": 8, "num_key_value_heads": 8}
    tokenizer = {"model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]}, "added_tokens": []}
    return {
        "config.json": json.dumps(config | {"rms_norm_eps": 0.1, "rope_theta": 1.0}).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b'{"chat_template": "-"}',
        "model.safetensors": len(index).to_bytes(8, "little") + index + data,
    }


@pytest.mark.parametrize(
    "name",
    [
        "owner/repo/model.gguf",
        "https://huggingface.co/owner/repo/resolve/main/model.gguf?download=true",
        "huggingface.co/owner/repo/blob/main/model.gguf",
    ],
)
def test_any_gguf_on_the_hub_can_be_named(name):
    model = find_model(name)
    [source] = model.sources
    assert (source.published.repository, model.path) == ("owner/repo", source.path / "model.gguf")


def test_every_model_of_ours_is_pinned_and_stays_where_earlier_releases_put_it():
    for source in [SCREEN, *(source for name in KNOWN_MODELS for source in find_model(name).sources)]:
        assert re.fullmatch("[0-9a-f]{40}", source.published.revision)
        assert all(re.fullmatch("[0-9a-f]{64}", digest) for digest in source.published.files.values())
        assert source.place in ("models/screen.onnx", f"models/{source.name}.gguf")


@pytest.mark.parametrize("is_offered", [True, False])
def test_the_weights_are_converted_only_if_the_publishers_gguf_is_not_offered(
    tmp_path, monkeypatch, is_offered
):
    def obtain(source, job, variables):
        if not (source.converter or is_offered):
            raise NotOffered
        source.path.parent.mkdir(parents=True, exist_ok=True)
        source.path.write_text("converted" if source.converter else "published")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(StoredModel, "obtain", obtain)
    model = find_model("smollm2-360m")
    model.obtain(Job(), {})
    assert model.path.read_text() == ("published" if is_offered else "converted")


def test_a_heads_rows_are_put_in_llama_cpps_order(tmp_path):
    for name, content in weights().items():
        (tmp_path / name).write_bytes(content)
    convert(tmp_path, tmp_path / "m.gguf", Job(), "Q8_0")
    (tensor,) = gguf.GGUFReader(tmp_path / "m.gguf").tensors
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:8, 0].round().tolist()
    assert (tensor.name, rows) == ("blk.0.attn_q.weight", [0, 2, 1, 3, 4, 6, 5, 7])
