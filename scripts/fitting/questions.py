"""How questions and issues do on tickets whose classes are known, with each of their constants a little changed.

    python -m scripts.fitting.questions FOLDER... [--vary]

Each FOLDER is a data set with one class for each text (see data.py). A class's name is asked for, and thirty answers
are then given from the labels, ten at a time.
"""

import argparse
from pathlib import Path

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.groups import checks, clusters, questions
from sayso.groups.checks import Check, settle
from sayso.groups.issues import find_issues
from sayso.text.writing import own_words
from scripts.fitting.data import read_rows

_QUESTIONS, _COLLECTIONS = 30, 8


def overlap(found: tuple[int, ...], true: np.ndarray) -> float:
    return 200 * true[list(found)].sum() / (len(found) + true.sum())


def ask(index: PhraseIndex, labels: np.ndarray) -> str:
    figures = []
    for label in np.random.default_rng(0).permutation(np.unique(labels))[:_QUESTIONS]:
        guess, true, answers = questions.guess_by_question(label, index.whole_texts), labels == label, []
        issues = [settle(guess, index, index.whole_texts)]
        for _ in range(3):
            answers += [Check("", true[one.row], one.row) for one in issues[-1].check_next[:10]]
            issues.append(settle(guess, index, index.whole_texts, answers))
        size = true.sum()
        figures.append(
            [
                (
                    overlap(one.rows, true),
                    abs(one.size / size - 1),
                    one.low <= size <= one.high,
                    (one.high - one.low) / size,
                )
                for one in issues[::3]
            ]
        )
    means, medians = np.mean(figures, axis=0), np.median(figures, axis=0)
    return "; ".join(
        f"F1 {mean[0]:.1f}, count off by {median[1]:.0%}, range holds {mean[2]:.0%} at {median[3]:.2f}"
        for mean, median in zip(means, medians, strict=True)
    )


def group(index: PhraseIndex, labels: np.ndarray) -> str:
    """In collections of a few classes to many, how well each class and its issue agree."""
    random, figures = np.random.default_rng(0), []
    for count in np.linspace(4, 24, _COLLECTIONS).astype(int):
        rows = np.flatnonzero(np.isin(labels, random.choice(np.unique(labels), count, replace=False)))
        left = [issue.rows for issue in find_issues(index.take(rows), are_reviews=False)]
        fits = []
        for label in sorted(set(labels[rows]), key=lambda label: -np.sum(labels == label)):
            fit = [overlap(found, labels[rows] == label) for found in left]
            fits.append(max(fit, default=0))
            left = [found for at, found in enumerate(left) if at != np.argmax(fit)]
        figures.append(np.mean(fits))
    return f"F1 {np.mean(figures):.1f} {np.round(figures)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--vary", action="store_true")
    args = parser.parse_args()
    constants = [(ask, questions, "EDGE", 0.04), (ask, questions, "SLOPE", 6), (group, clusters, "SAME_SUBJECT", 0.05)]
    constants += [(ask, checks, name, getattr(checks, name) / 3) for name in vars(checks) if name.endswith("_SPREAD")]
    for data in (read_rows(folder, 3_500) for folder in args.folders):
        index, labels = PhraseIndex.of(own_words(data.texts)), np.array([row[1] for row in data.rows])
        print(data.name, ask(index, labels), group(index, labels), sep="\n  ", flush=True)
        for measure, module, name, step in constants * args.vary:
            value = getattr(module, name)
            for other in (value - step, value + step):
                setattr(module, name, other)
                print(f"  {name} {other:.2f}: {measure(index, labels)}", flush=True)
            setattr(module, name, value)


if __name__ == "__main__":
    main()
