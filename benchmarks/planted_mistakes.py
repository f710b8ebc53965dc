"""How many planted label mistakes are among as many top suspects.

    python -m benchmarks.planted_mistakes FOLDER [--ngrams-only] [--seeds 0 1 2]

FOLDER holds train.csv. In 5% of its rows, one label is changed to another answer at random.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

from sayso.data.read import read_dataset
from sayso.improve.mistakes import likely_mistakes
from tests.improve.planting import plant

SHARE = 0.05
