"""How many planted label mistakes are among as many top suspects.

    python -m benchmarks.planted_mistakes FOLDER [--ngrams-only] [--seeds 0 1 2]

FOLDER holds train.csv. In 5% of its rows, one label is changed to another answer at random.
"""



SHARE = 0.05
