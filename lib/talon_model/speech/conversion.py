"""NVIDIA's published weights for Parakeet TDT as three ONNX graphs: encoder, predictor and joint."""

import json
from pathlib import Path

import numpy as np

from talon_model.base.job import Job
from talon_model.models.graph import Graph
from talon_model.models.loading import Weights

_LAYERS, _HEADS, _WIDTH = 24, 8, 1024
_HEAD_WIDTH = _WIDTH // _HEADS
_NORM_EPSILON = 1e-5
_LSTM_PARTS = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
_TOKENS, _DURATIONS = 8193, 5


def convert(downloads: Path, folder: Path, job: Job) -> None:
    folder.mkdir()
    for name, build in ("encoder", _encoder), ("predictor", _predictor), ("joint", _joint):
        build(Graph(Weights(downloads))).save(folder / f"{name}.onnx")
    tokens = json.loads((downloads / "tokenizer.json").read_bytes())["model"]["vocab"]
    (folder / "pieces.json").write_text(json.dumps(sorted(tokens, key=tokens.get)))


def _encoder(graph: Graph) -> Graph:
    """A FastConformer. `distances` has a row for each distance between frames, and `pairs` picks from it."""
    x = _subsampled(graph, graph.input("mel"))
    distances, pairs = graph.input("distances"), graph.input("pairs", np.int64)
    for number in range(_LAYERS):
        layer = f"encoder.layers.{number}"
        x = graph.apply("Add", x, _feed_forward(graph, layer, 1, x))
        x = graph.apply("Add", x, _attention(graph, layer, x, distances, pairs))
        x = graph.apply("Add", x, _convolution(graph, layer, x))
        x = graph.apply("Add", x, _feed_forward(graph, layer, 2, x))
        x = graph.norm(f"{layer}.norm_out", x)
    graph.output("frames", graph.linear("encoder_projector", x))
    return graph


def _subsampled(graph: Graph, mel: str) -> str:
    """Halves time and frequency three times."""

    def convolved(number: int, x: str, **attributes: object) -> str:
        layer = f"encoder.subsampling.layers.{number}"
        kernel, bias = graph.weight(f"{layer}.weight"), graph.weight(f"{layer}.bias")
        return graph.apply("Conv", x, kernel, bias, **attributes)

    halving = {"pads": [1, 1, 1, 1], "strides": [2, 2]}
    x = graph.apply("Relu", convolved(0, mel, **halving))
    for number in 2, 5:
        x = graph.apply("Relu", convolved(number + 1, convolved(number, x, group=256, **halving)))
    by_frame = graph.apply("Transpose", x, perm=[0, 2, 1, 3])
    return graph.linear("encoder.subsampling.linear", graph.reshaped(by_frame, 1, 0, -1))


def _feed_forward(graph: Graph, layer: str, number: int, x: str) -> str:
    block = f"{layer}.feed_forward{number}"
    hidden = graph.linear(f"{block}.linear1", graph.norm(f"{layer}.norm_feed_forward{number}", x))
    y = graph.linear(f"{block}.linear2", _swish(graph, hidden))
    return graph.apply("Mul", y, graph.constant(np.array(0.5, np.float32)))


def _attention(graph: Graph, layer: str, x: str, distances: str, pairs: str) -> str:
    block, x = f"{layer}.self_attn", graph.norm(f"{layer}.norm_self_att", x)
    query, key, value = (graph.linear(f"{block}.{part}_proj", x) for part in "qkv")

    def biased_query(bias: str) -> str:
        return graph.apply("Add", query, graph.constant(graph.weights[f"{block}.{bias}"].ravel()))

    def by_head(rows: str, order: list[int]) -> str:
        return graph.apply("Transpose", graph.reshaped(rows, 1, -1, _HEADS, _HEAD_WIDTH), perm=order)

    distance_keys = by_head(graph.linear(f"{block}.relative_k_proj", distances), [0, 2, 3, 1])
    by_distance = graph.apply("MatMul", by_head(biased_query("bias_v"), [0, 2, 1, 3]), distance_keys)
    by_pair = graph.apply("GatherElements", by_distance, pairs, axis=3)
    bias = graph.apply("Mul", by_pair, graph.constant(np.array(_HEAD_WIDTH**-0.5, np.float32)))
    inputs = biased_query("bias_u"), key, value, "", "", bias
    return graph.linear(f"{block}.o_proj", graph.apply("MultiHeadAttention", *inputs, num_heads=_HEADS))


def _convolution(graph: Graph, layer: str, x: str) -> str:
    block, weights = f"{layer}.conv", graph.weights
    x = graph.norm(f"{layer}.norm_conv", x)
    doubled = graph.product(x, weights[f"{block}.pointwise_conv1.weight"][:, :, 0])
    values, gates = graph.apply_many("Split", [doubled], 2, axis=2)
    x = graph.apply("Mul", values, graph.apply("Sigmoid", gates))
    # The batch norm is folded into the kernel. ONNX Runtime is fast at this only in two dimensions.
    scale = weights[f"{block}.norm.weight"] / np.sqrt(weights[f"{block}.norm.running_var"] + _NORM_EPSILON)
    kernel = (weights[f"{block}.depthwise_conv.weight"] * scale[:, None, None])[:, :, None]
    bias = weights[f"{block}.norm.bias"] - weights[f"{block}.norm.running_mean"] * scale
    x = graph.reshaped(graph.apply("Transpose", x, perm=[0, 2, 1]), 1, _WIDTH, 1, -1)
    x = graph.apply("Conv", x, graph.constant(kernel), graph.constant(bias), group=_WIDTH, pads=[0, 4, 0, 4])
    x = graph.apply("Transpose", graph.reshaped(x, 1, _WIDTH, -1), perm=[0, 2, 1])
    return graph.product(_swish(graph, x), weights[f"{block}.pointwise_conv2.weight"][:, :, 0])


def _swish(graph: Graph, x: str) -> str:
    return graph.apply("Mul", x, graph.apply("Sigmoid", x))


def _predictor(graph: Graph) -> Graph:
    """One step of two LSTMs, for any number of texts. A memory holds the output and the cell of each."""
    table = graph.weights["decoder.embedding.weight"]
    table[-1] = 1e-6  # The blank, which starts every text, is all zeros. A product could not scale it.
    x = graph.apply("Gather", graph.constant(table), graph.input("tokens", np.int64))
    remembered = graph.apply_many("Split", [graph.input("memories")], 4, axis=2)
    memories = []
    for number in 0, 1:
        output, cell = remembered[2 * number : 2 * number + 2]
        lstm = {part: graph.weights[f"decoder.lstm.{part}_l{number}"] for part in _LSTM_PARTS}
        rows, bias = np.hstack([lstm["weight_ih"], lstm["weight_hh"]]), lstm["bias_ih"] + lstm["bias_hh"]
        gates = graph.product(graph.apply("Concat", x, output, axis=2), rows)
        gates = graph.apply("Add", gates, graph.constant(bias))
        admit, keep, news, emit = graph.apply_many("Split", [gates], 4, axis=2)
        kept = graph.apply("Mul", graph.apply("Sigmoid", keep), cell)
        admitted = graph.apply("Mul", graph.apply("Sigmoid", admit), graph.apply("Tanh", news))
        cell = graph.apply("Add", kept, admitted)
        x = graph.apply("Mul", graph.apply("Sigmoid", emit), graph.apply("Tanh", cell))
        memories += [x, cell]
    graph.output("predictions", graph.linear("decoder.decoder_projector", x))
    graph.output("next_memories", graph.apply("Concat", *memories, axis=2))
    return graph


def _joint(graph: Graph) -> Graph:
    """From a frame and some predictions: which token comes next, and how many frames it lasts."""
    x = graph.apply("Relu", graph.apply("Add", graph.input("frame"), graph.input("predictions")))
    sizes = graph.constant(np.array([_TOKENS, _DURATIONS], np.int64))
    tokens, durations = graph.apply_many("Split", [graph.linear("joint.head", x), sizes], 2, axis=2)
    graph.output("tokens", graph.apply("LogSoftmax", tokens))
    graph.output("durations", graph.apply("LogSoftmax", durations))
    return graph
