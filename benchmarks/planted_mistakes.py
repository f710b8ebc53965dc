"""Change 5% of a file's labels at random, and count how many are among as many top suspects.

python -m benchmarks.planted_mistakes FILE [--seeds 0 1 2]       # from the repository's root
"""

import argparse
from pathlib import Path
from statistics import mean

from sayso.datasets.reader import read_dataset
from sayso.labelling.mistakes import likely_mistakes
from tests.labelling.planting import plant, share_found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    given = parser.parse_args()
    dataset = read_dataset(given.file)
    for encoder in (True, False):
        shares = []
        for seed in given.seeds:
            examples, planted = plant(dataset.schema, dataset.examples, 0.05, seed)
            shares.append(share_found(likely_mistakes(dataset.schema, examples, encoder=encoder), planted))
        each = ", ".join(f"{share:.1%}" for share in shares)
        print(f"{'With the pretrained model' if encoder else 'N-grams alone'}: {mean(shares):.1%} ({each})")


if __name__ == "__main__":
    main()
