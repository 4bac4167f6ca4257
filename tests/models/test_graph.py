import json

import numpy as np
import pytest

from talon_model.models.graph import Graph
from talon_model.models.loading import Weights, open_session


@pytest.mark.parametrize("across_blocks", [False, True])
def test_a_product_in_integers_survives_a_huge_value(tmp_path, across_blocks):
    random = np.random.default_rng(1)
    rows, x = random.normal(size=(50, 192)).astype("f"), random.normal(size=(1, 7, 192)).astype("f")
    rows[:, 5], x[0, 2, 5] = 0, 100
    graph = Graph({})
    graph.output("y", graph.product(graph.input("x"), rows, across_blocks))
    graph.save(tmp_path / "m.onnx")
    (y,) = open_session(tmp_path / "m.onnx").run(None, {"x": x})
    assert np.abs(y - x @ rows.T).mean() < 0.03 * np.abs(x @ rows.T).mean()


@pytest.mark.parametrize(
    ("dtype", "data"), [("BF16", "c03f00c0"), ("F16", "003e00c0"), ("F32", "0000c03f000000c0")]
)
def test_weights_are_read_as_floats(tmp_path, dtype, data):
    index = json.dumps({"w": {"dtype": dtype, "shape": [1, 2], "data_offsets": [0, len(data) // 2]}}).encode()
    (tmp_path / "model.safetensors").write_bytes(
        len(index).to_bytes(8, "little") + index + bytes.fromhex(data)
    )
    assert Weights(tmp_path)["w"].tolist() == [[1.5, -2]]
