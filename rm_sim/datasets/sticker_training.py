"""Trains the armour detector's network, in about a minute. `make stickers` runs it."""

import itertools
import sys

import numpy as np

from rm_sim.datasets.stickers import sample
from rm_vision.armour.stickers import CLASSES, PATCH, layers, normalised

_SHARES = (0.42, 0.18, *[0.08] * 5)
_SAMPLES, _EPOCHS, _BATCH = 80_000, 24, 128
_WIDTHS = (PATCH[0] * PATCH[1], 64, 32, len(CLASSES))
_RATE, _DECAY, _SMOOTHING = 0.002, 0.05, 0.01


def drawn(count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    labels = random.choice(len(CLASSES), count, p=_SHARES)
    return normalised(np.array([sample(CLASSES[label], random) for label in labels]))[0], labels


def train(rows: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """By AdamW, on the cross-entropy."""
    weights = []
    for inputs, outputs in itertools.pairwise(_WIDTHS):
        weights += [random.normal(0.0, (2 / inputs) ** 0.5, (inputs, outputs)), np.zeros(outputs)]
    weights = [each.astype(np.float32) for each in weights]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    wanted = np.eye(len(CLASSES), dtype=np.float32)[labels] * (1 - _SMOOTHING) + _SMOOTHING / len(
        CLASSES
    )
    steps = _EPOCHS * len(rows) // _BATCH
    for step in range(1, steps + 1):
        batch = random.integers(len(rows), size=_BATCH)
        *hidden, logits = layers(rows[batch], weights)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        error = (chances / chances.sum(axis=1, keepdims=True) - wanted[batch]) / _BATCH
        slopes: list[np.ndarray] = []
        for number, inputs in reversed(list(enumerate(hidden))):
            slopes = [inputs.T @ error, error.sum(axis=0), *slopes]
            error = error @ weights[2 * number].T * (inputs > 0.0) if number else error
        rate = _RATE * (1 - step / steps)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            weight -= rate * (mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8) + _DECAY * weight)
    return weights


def main(path: str) -> None:
    random = np.random.default_rng(0)
    weights = train(*drawn(_SAMPLES, random), random)
    np.savez_compressed(path, *(each.astype(np.float16) for each in weights))
    rows, labels = drawn(_SAMPLES // 20, random)
    right = layers(rows, weights)[-1].argmax(axis=1) == labels
    print(f"Wrote {path}. It reads {right.mean():.1%} of fresh drawings rightly.")


if __name__ == "__main__":
    main(sys.argv[1])
