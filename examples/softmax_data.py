"""Makes an input for softmax.cc, and judges its output against float64.

softmax_data.py make LOGITS
softmax_data.py judge LOGITS PROBABILITIES
"""

import sys

import numpy as np


def make(logits_file: str) -> None:
    # Eighths of small integers are exact in bfloat16.
    logits = np.random.default_rng(0).integers(-64, 64, 256) / 8
    np.save(logits_file, logits.astype(np.float32))


def judge(logits_file: str, probabilities_file: str) -> None:
    powers = np.exp(np.load(logits_file).astype(np.float64))
    error = np.abs(np.load(probabilities_file) / (powers / powers.sum()) - 1).max()
    print(f"largest relative error against float64: {error:.2%}")
    sys.exit(0 if error < 0.02 else 1)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["make", logits_file]:
            make(logits_file)
        case ["judge", logits_file, probabilities_file]:
            judge(logits_file, probabilities_file)
        case _:
            sys.exit(__doc__)
