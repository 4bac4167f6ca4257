"""The child process that serves a GGUF on loopback, with llama.cpp."""

import os
from pathlib import Path

import xllamacpp  # type: ignore[import-untyped]

_running: list[xllamacpp.Server] = []  # a server stops when it is collected


def start(model: Path, window: int, prefixes: Path, key: str, is_ours: bool) -> str:
    """Returns the server's address."""
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.slot_save_path = str(model), window, f"{prefixes}{os.sep}"
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = False
    params.offline = True
    params.verbosity = 1  # errors only
    if is_ours:  # the user's own may be larger than the memory
        # The weights are repacked for the CPU, and a mapped file would stay in memory beside them.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.sampling.temp = 0
    params.n_gpu_layers = -2  # all of them, if there is a GPU
    params.cache_ram_mib = 512
    params.warmup = params.fit_params = False
    # A cancel is noticed between batches.
    params.n_batch = params.n_ubatch = 64
    # An edit mostly repeats its source, so the source serves as a draft, checked several tokens at a time.
    params.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    params.speculative.ngram_simple.size_n = 2
    params.speculative.ngram_simple.size_m = 3  # the kernels take four tokens at once
    _running.append(xllamacpp.Server(params))
    return str(_running[0].listening_address)
