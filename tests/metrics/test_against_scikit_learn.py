"""Every figure is scikit-learn's, on any labels."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from sayso.metrics.scores import score_labels
from tests.metrics.made_up import CLASSES, REVIEWS, TAGS, examples, labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FIGURES = ("precision", "recall", "f1")


def rows_of(cell):
    return st.lists(st.tuples(cell, cell), min_size=1, max_size=30)


# "z" and "7" are labels that the schemas lack.
class_rows = rows_of(st.sampled_from("abcz"))
tag_rows = rows_of(st.sets(st.sampled_from("abcz")).map(lambda tags: " ".join(sorted(tags))))
review_cells = st.tuples(*[st.sampled_from(["NONE", "NONE", "-2", "-1", "1", "7"])] * 3)


def as_words(cells):
    return " ".join(f"{name}={cell}" for name, cell in zip(REVIEWS.categories, cells, strict=True) if cell != "NONE")


def score(schema, rows):
    return score_labels(schema, examples(*(true for true, _ in rows)), [labels(said) for _, said in rows]).to_dict()


def three(true, said, average, **options):
    values = sk.precision_recall_fscore_support(true, said, average=average, zero_division=0, **options)
    return dict(zip(FIGURES, values[:3], strict=True))


def check_scores(ours, true, said, names, places=None):
    assert ours["accuracy"] == pytest.approx(sk.accuracy_score(true, said))
    assert ours["hamming_loss"] == pytest.approx(sk.hamming_loss(true, said))
    for average in ("macro", "micro", "weighted"):
        assert ours[average] == pytest.approx(three(true, said, average))
    theirs = sk.precision_recall_fscore_support(true, said, labels=places or names, zero_division=0)
    assert list(ours["labels"]) == list(names)
    for name, *values in zip(names, *theirs, strict=True):
        assert ours["labels"][name] == pytest.approx(dict(zip((*FIGURES, "support"), values, strict=True)))


def check_confusion(ours, true, said):
    assert ours["confusion"] == {"labels": sorted({*true, *said}), "matrix": sk.confusion_matrix(true, said).tolist()}


@given(class_rows)
def test_multi_class(rows):
    true, said = map(list, zip(*rows, strict=True))
    ours = score(CLASSES, rows)
    check_scores(ours, true, said, sorted({*true, *said}))
    check_confusion(ours, true, said)
    assert ours["headline"]["value"] == ours["accuracy"]


@given(tag_rows)
def test_multi_label(rows):
    names = sorted({tag for row in rows for words in row for tag in words.split()})
    assume(len(names) > 1)  # scikit-learn takes one column for a binary problem
    true, said = (np.array([[name in row[side] for name in names] for row in rows], dtype=int) for side in (0, 1))
    ours = score(TAGS, rows)
    check_scores(ours, true, said, names, places=list(range(len(names))))
    assert ours["confusion"] == {"labels": names, "matrix": sk.multilabel_confusion_matrix(true, said).tolist()}
    assert ours["headline"]["value"] == pytest.approx(ours["micro"]["f1"])


@settings(max_examples=40)
@given(rows_of(review_cells))
def test_review(rows):
    ours = score(REVIEWS, [(as_words(true), as_words(said)) for true, said in rows])
    true, said = (np.array([row[side] for row in rows]) for side in (0, 1))
    scale = [*REVIEWS.labels, *(["7"] if "7" in true or "7" in said else [])]
    columns = [(true[:, place].tolist(), said[:, place].tolist()) for place in range(3)]
    for name, column in zip(REVIEWS.categories, columns, strict=True):
        check_scores(ours["categories"][name], *column, scale)
        check_confusion(ours["categories"][name], *column)

    assert ours["accuracy"] == pytest.approx(np.mean([sk.accuracy_score(*column) for column in columns]))
    weighted = [three(*column, "weighted") for column in columns]
    assert ours["weighted"] == pytest.approx({name: np.mean([each[name] for each in weighted]) for name in FIGURES})
    mentions = three(true.ravel(), said.ravel(), "micro", labels=scale)
    assert {name: ours["mentions"][name] for name in FIGURES} == pytest.approx(mentions)
    assert ours["headline"]["value"] == pytest.approx(mentions["f1"])

    for label in scale:
        pooled = three(true.ravel(), said.ravel(), "micro", labels=[label])
        assert ours["labels"][label] == pytest.approx({**pooled, "support": (true == label).sum()})

    both = (true != "NONE") & (said != "NONE")
    error = sk.mean_absolute_error(true[both].astype(int), said[both].astype(int)) if both.any() else None
    assert ours["mean_absolute_error"] == pytest.approx(error)


@given(tag_rows, st.randoms())
def test_the_order_of_rows_moves_nothing(rows, random):
    ours, shuffled = score(TAGS, rows), score(TAGS, random.sample(rows, len(rows)))
    assert ours.pop("headline")["interval"] == pytest.approx(shuffled.pop("headline")["interval"])
    assert ours == shuffled
