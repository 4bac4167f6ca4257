"""Sound as the rest of this folder takes it, and as Parakeet does."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]  # mono, at SAMPLE_RATE, from -1 to 1

USUAL_PEAK, FAINTEST_PEAK = 0.8, 0.008

# As in the model's training.
_MEL_BANDS, _SPECTRUM, _WINDOW, _HOP = 128, 512, 400, 160
_PRE_EMPHASIS, _LEAST_POWER = 0.97, 2**-24


def samples_in(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def log_mel(samples: Samples) -> NDArray[np.float32]:
    """By frame and band. Each band has a mean of 0 and a deviation of 1."""
    samples = samples * (USUAL_PEAK / np.abs(samples).max(initial=FAINTEST_PEAK))
    emphasised = np.append(samples[:1], samples[1:] - _PRE_EMPHASIS * samples[:-1])
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(emphasised, _WINDOW // 2), _WINDOW)[:-1:_HOP]
    spectrum = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW).astype(np.float32), _SPECTRUM)) ** 2
    # A matrix product would wake BLAS's threads, which then spin on the cores that the model needs.
    level = np.log(np.einsum("bf,tf->tb", _mel_filters(), spectrum) + _LEAST_POWER)
    return np.asarray((level - level.mean(axis=0)) / (level.std(axis=0) + 1e-5), np.float32)


@cache
def _mel_filters() -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, _MEL_BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))[:, None]
    low, peak, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(_SPECTRUM, 1 / SAMPLE_RATE)
    triangles = np.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).clip(0)
    return np.asarray(triangles * 2 / (high - low), np.float32)
