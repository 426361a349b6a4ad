"""How often the Bayes-error bracket holds the truth, and how wide it is, beside the textbook's.

python -m tests.benchmarks.coverage [SAMPLES]
"""

import sys
import zlib

import numpy as np

from nntheory import analyze, cover_hart
from nntheory.algorithms.neighbours import Index
from nntheory.algorithms.votes import Labels, Neighbourhoods
from nntheory.spaces.metrics import Space

from ..analysis.known_truth import HELD_BACK, TUNING


def ours(X, y):
    found = analyze(X, y).bayes_error
    return found.lower, found.upper


def textbook(X, y):
    """Cover and Hart's bounds, at the leave-one-out 1-NN error."""
    labels = Labels(y)
    error = 1 - Neighbourhoods(Index(Space(X)), 1).agreement(labels, labels.codes, [1]).mean()
    capped = min(error, 1 - 1 / labels.width)
    return float(cover_hart.bayes_lower.numpy(nn_error=capped, classes=labels.width)), error


def coverage(title, cases, samples):
    print(f"\n| {title} | Truth | Ours | Held | Textbook | Held |\n{'|---' * 6}|")
    held, widths = [], []
    for name, case in cases.items():
        rng, truth = np.random.default_rng(zlib.crc32(name.encode())), case.bayes_error()
        tables = [case.sample(rng) for _ in range(samples)]
        low, high = np.transpose([[ours(*table), textbook(*table)] for table in tables])
        held.append(((low <= truth) & (truth <= high)).sum(axis=1))
        widths.append((high - low).mean(axis=1))
        cells = [f"{low[i].mean():.3f} to {high[i].mean():.3f} | {held[-1][i]}" for i in (0, 1)]
        print(f"| {name} | {truth:.3f} | {' | '.join(cells)} |", flush=True)
    shares, width = np.mean(held, axis=0) / samples, np.mean(widths, axis=0)
    print(
        f"\n{len(cases)} problems, {samples} samples each. Coverage {shares[0]:.1%} (textbook "
        f"{shares[1]:.1%}); mean width {width[0]:.3f} ({width[1]:.3f}): {width[0] / width[1]:.2f}×"
    )
    return shares[0] >= 0.95 and width[0] <= 1.5 * width[1]


def label_noise():
    """Noise moves the Bayes error by a known law, from the clean one, which is near 0."""
    from sklearn.datasets import load_digits

    (X, y), rng, held = load_digits(return_X_y=True), np.random.default_rng(0), []
    print(f"\n| Digits' labels redrawn | Truth, if 0 when clean | Ours | Textbook |\n{'|---' * 4}|")
    for noise in 0, 0.1, 0.2, 0.4, 0.6, 0.8:
        noisy = np.where(rng.random(len(y)) < noise, rng.integers(10, size=len(y)), y)
        truth = float(cover_hart.label_noise(bayes_error=0, noise=noise, classes=10))
        brackets = ours(X, noisy), textbook(X, noisy)
        held.append(brackets[0][0] <= truth <= brackets[0][1])
        cells = " | ".join(f"{low:.3f} to {high:.3f}" for low, high in brackets)
        print(f"| {noise:.0%} | {truth:.3f} | {cells} |", flush=True)
    return all(held)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 5
    met = label_noise(), coverage("Held back", HELD_BACK, count), coverage("Tuning", TUNING, count)
    sys.exit(not all(met))
