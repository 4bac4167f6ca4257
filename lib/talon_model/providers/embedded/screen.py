"""The screen: a tiny model that says how likely each token of a sentence is, in one pass.

It is an ONNX graph of ours, since llama.cpp's server scores no token of a prompt.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from talon_model.base.job import Job
from talon_model.models.loading import Floats, Weights, open_session
from talon_model.pipeline.prompt.sentences import CORRECTIONS

_ORIGINAL, _CORRECTED = "Original:", "Corrected:"
_POSITIONS = 4096
_TOKENS_AFTER = 4  # those after a change that are scored with it. Later ones hardly depend on it.

Caches = list[Floats]


@dataclass(frozen=True)
class TokenScores:
    """For each token of a sentence, and for its end, the log probability of any token in that place."""

    tokens: list[int]
    reading: Floats  # when the sentence is read by itself
    copying: Floats  # when it is written a second time, as if that were its correction
    caches: Caches  # after the reading


class ScreenModel:
    def __init__(self, path: Path, threads: int = 0) -> None:
        self._session = open_session(path, threads)
        tokenizer = self._session.get_modelmeta().custom_metadata_map["tokenizer"]
        self._tokenizer = Tokenizer.from_str(tokenizer).compile()
        caches = [each for each in self._session.get_inputs() if each.name.startswith("past_")]
        self._cache_names = [each.name for each in caches]
        self._nothing = [np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32) for each in caches]
        # A model treats the first token that it reads unlike any other, so that is never the user's.
        self._opening = self._encode("Text:")
        examples = "".join(f"{_ORIGINAL} {old}\n{_CORRECTED} {new}\n\n" for old, new in CORRECTIONS)
        _, self._examples = self._run(self._encode(examples), self._nothing, scored=1)

    def tokens(self, sentence: str) -> list[int]:
        return self._encode(f" {sentence}\n")

    def spelling(self, token: int) -> str:
        return str(self._tokenizer.decode([token]))

    def starts(self, sentence: str) -> list[int]:
        """Where each of its tokens starts. The first has a space before it, so starts at -1."""
        # A token's name has a letter for each of its bytes.
        lengths = [len(self._tokenizer.id_to_token(token) or "") for token in self.tokens(sentence)]
        content = f" {sentence}".encode()
        return [len(content[:end].decode(errors="ignore")) - 1 for end in np.cumsum([0, *lengths[:-1]])]

    def scan(self, sentence: str) -> TokenScores:
        tokens = self.tokens(sentence)
        reading, caches = self._run(self._opening + tokens[:-1], self._nothing, len(tokens))
        twice = self._encode(_ORIGINAL) + tokens + self._encode(_CORRECTED) + tokens[:-1]
        copying, _ = self._run(twice, self._examples, len(tokens))
        return TokenScores(tokens, reading, copying, caches)

    def gain(self, scan: TokenScores, tokens: list[int], old: range, new: range) -> tuple[float, float]:
        """How much likelier `tokens[new]` are than the scan's `old`, and the same for what follows."""
        after = min(_TOKENS_AFTER, len(tokens) - new.stop)
        wanted = tokens[new.start : new.stop + after]
        ours = [scan.reading[new.start, wanted[0]]]
        if len(wanted) > 1:
            before = [cache[:, :, : len(self._opening) + new.start].copy() for cache in scan.caches]
            rows, _ = self._run(wanted[:-1], before, len(wanted) - 1)
            ours += [row[token] for row, token in zip(rows, wanted[1:], strict=True)]
        theirs = [scan.reading[place, scan.tokens[place]] for place in range(old.start, old.stop + after)]
        own = sum(ours[: len(new)]) - sum(theirs[: len(old)])
        return float(own), float(sum(ours[len(new) :]) - sum(theirs[len(old) :]))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _run(self, tokens: list[int], caches: Caches, scored: int) -> tuple[Floats, Caches]:
        """The log probabilities after each of the last `scored` tokens."""
        length = caches[0].shape[2] + len(tokens)
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "scored": np.arange(len(tokens) - scored, len(tokens), dtype=np.int64),
            "last": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
        }
        logits, *grown = self._session.run(None, inputs | dict(zip(self._cache_names, caches, strict=True)))
        rows = logits[0] - logits[0].max(axis=1, keepdims=True)
        return rows - np.log(np.exp(rows).sum(axis=1, keepdims=True)), grown


def convert(downloads: Path, target: Path, job: Job) -> None:
    """Writes the graph of a SmolLM2, which carries its tokenizer with it."""
    from talon_model.models.graph import Graph

    config, graph = json.loads((downloads / "config.json").read_bytes()), Graph(Weights(downloads))
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    width = config["hidden_size"] // heads
    angles = np.outer(range(_POSITIONS), config["rope_theta"] ** -np.arange(0, 1, 2 / width))
    turns = [graph.constant(turn(angles.astype(np.float32))) for turn in (np.cos, np.sin)]
    lengths = [graph.input("last", np.int32, [1]), graph.input("length", np.int32, [])]

    def normed(x: str, name: str) -> str:
        scale = graph.weight(f"model.{name}.weight")
        return graph.apply("SimplifiedLayerNormalization", x, scale, epsilon=config["rms_norm_eps"])

    def product(x: str, *names: str) -> str:
        rows = np.concatenate([graph.weights[f"model.{name}.weight"] for name in names])
        return graph.product(x, rows, across_blocks=True)

    embeddings = graph.constant(graph.weights["model.embed_tokens.weight"].astype(np.float16))
    x = graph.apply(
        "Cast", graph.apply("Gather", embeddings, graph.input("tokens", np.int64, [1, "T"])), to=1
    )
    caches: dict[str, str] = {}
    for n in range(config["num_hidden_layers"]):
        attention, mlp, names = f"layers.{n}.self_attn", f"layers.{n}.mlp", (f"keys{n}", f"values{n}")
        past = [graph.input(f"past_{name}", shape=[1, shared_heads, "P", width]) for name in names]
        qkv = product(
            normed(x, f"layers.{n}.input_layernorm"), *(f"{attention}.{part}_proj" for part in "qkv")
        )
        heard, *present = graph.apply_many(
            "GroupQueryAttention",
            [qkv, "", "", *past, *lengths, *turns],
            3,
            num_heads=heads,
            kv_num_heads=shared_heads,
            do_rotary=1,
        )
        caches.update(zip(names, present, strict=True))
        x = graph.apply("Add", x, product(heard, f"{attention}.o_proj"))
        y = normed(x, f"layers.{n}.post_attention_layernorm")
        gate = graph.apply("QuickGelu", product(y, f"{mlp}.gate_proj"), alpha=1.0)
        gated = graph.apply("Mul", gate, product(y, f"{mlp}.up_proj"))
        x = graph.apply("Add", x, product(gated, f"{mlp}.down_proj"))
    wanted = graph.apply("Gather", x, graph.input("scored", np.int64, ["S"]), axis=1)
    graph.output("logits", product(normed(wanted, "norm"), "embed_tokens"))
    for name, cache in caches.items():
        graph.output(name, cache)
    graph.save(target, {"tokenizer": (downloads / "tokenizer.json").read_text("utf-8")}, in_one_file=True)
