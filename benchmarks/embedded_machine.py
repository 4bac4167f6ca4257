"""The least time that this machine could take over a model's work, from its arithmetic and its memory."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import onnx
import onnxruntime

# SmolLM2-1.7B in Q4_0: the products for a token, and the bytes for a pass.
SIZES = {"large": (1.61e9, 1.01e9)}


@dataclass(frozen=True)
class Machine:
    products_a_second: float  # of 8-bit integers, on all cores
    bytes_a_second: float

    @classmethod
    def measured(cls) -> "Machine":
        size, cores = 2048, os.cpu_count() or 1
        model = onnx.parser.parse_model(
            '<ir_version: 10, opset_import: ["": 21]> g (uint8[N, N] x) => (int32[N, N] y)'
            " { y = MatMulInteger(x, w) }"
        )
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((size, size), np.int8), "w"))
        session = onnxruntime.InferenceSession(model.SerializeToString())
        operand, memory = {"x": np.ones((size, size), np.uint8)}, np.ones((cores, 2**27 // cores), np.int64)
        with ThreadPoolExecutor(cores) as pool:
            reading = _best(lambda: list(pool.map(np.max, memory)))
        return cls(size**3 / _best(lambda: session.run(None, operand)), memory.nbytes / reading)

    def seconds_for(self, steps: Iterable[tuple[str, int, int]]) -> float:
        return sum(
            max(
                tokens * SIZES[model][0] / self.products_a_second,
                passes * SIZES[model][1] / self.bytes_a_second,
            )
            for model, tokens, passes in steps
        )


def _best(work: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(7))
