"""How often the insights' 95% intervals hold the truth, with and without correcting for the model's mistakes.

python -m benchmarks.insights_intervals       # from the repository's root; exits with 1 below 90%
"""

import sys
from collections import defaultdict
from statistics import mean

from tests.analysis.coverage import coverage, estimates_and_truths

SEEDS = range(int(sys.argv[1]) if sys.argv[1:] else 40)
MODELS = {"weak": (1.0, True), "good": (2.5, True), "good, with no probabilities": (2.5, False)}


def main():
    lowest = 1
    for name, (skill, scores) in MODELS.items():
        rows = defaultdict(list)
        for seed in SEEDS:
            for kind, found in estimates_and_truths(seed, skill, scores=scores).items():
                rows[kind] += found
        print(f"Model: {name}")
        for kind, found in rows.items():
            corrected, counted = (100 * mean(abs(row[which].value - row[2]) for row in found) for which in (0, 1))
            print(
                f"  {kind}: covered {coverage(found):.0%}, off by {corrected:.1f} points; "
                f"uncorrected {coverage(found, 1):.0%}, off by {counted:.1f}"
            )
            lowest = min(lowest, coverage(found))
    return lowest < 0.9


if __name__ == "__main__":
    sys.exit(main())
