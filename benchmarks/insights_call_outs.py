"""How often insights call out a planted drop in sentiment, and how often they call out what is only chance.

python -m benchmarks.insights_call_outs       # from the repository's root; exits with 1 above 10% of false alarms
"""

import sys

from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.segments import find_differences
from sayso.analysis.shares.estimator import Estimator
from tests.analysis.made_up import changes_in, corpus_of, drop_to, finds_the_drop, reviews, with_dates_shuffled

SEEDS = range(200)
LIMIT = 0.1


def main():
    false_alarms = []
    for count, share in ((2000, 0.8), (2000, 0.6), (2000, 0.4), (10_000, 0.4)):
        found = shuffled = 0
        for seed in SEEDS:
            predictions = reviews(seed, count, drop_to(share))
            found += finds_the_drop(changes_in(predictions))
            shuffled += bool(changes_in(with_dates_shuffled(predictions, seed)))
        print(f"{count:,} reviews, complaints rise to {share:.0%}: found in {found}; dates shuffled: {shuffled}")
        false_alarms.append(shuffled)
    equal = (Estimator(corpus_of(reviews(seed))) for seed in SEEDS)
    false_alarms.append(sum(bool(find_differences(estimator, Selection()).call_outs) for estimator in equal))
    print(f"2,000 reviews of equal products: a difference in {false_alarms[-1]}. Each is out of {len(SEEDS)} runs.")
    return max(false_alarms) > LIMIT * len(SEEDS)


if __name__ == "__main__":
    sys.exit(main())
