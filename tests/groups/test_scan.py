import numpy as np
import pytest

from sayso.groups.scan import find_crowds
from sayso.numerics import unit

SUBJECTS = unit(np.random.default_rng(0).normal(size=(12, 32)))


def vectors_about(subjects, random):
    return unit(SUBJECTS[subjects] + random.normal(scale=0.1, size=(len(subjects), 32))).astype(np.float32)


def members(crowd, vectors):
    return set(np.flatnonzero(vectors @ crowd.centre >= crowd.least_similarity))


@pytest.mark.parametrize("longer_lately", [False, True])
def test_chance_is_rarely_called_out(longer_lately):
    alarms = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        is_recent = random.random(80) < random.uniform(0.1, 0.5)
        lengths = np.where(is_recent & longer_lately, 6, random.integers(1, 3, 80))
        owners = np.repeat(np.arange(80), lengths)
        alarms += bool(find_crowds(vectors_about(random.integers(0, 12, len(owners)), random), owners, is_recent))
    assert alarms <= 3


def test_each_new_subject_is_found_once_and_whole_strongest_first():
    random = np.random.default_rng(0)
    subjects = np.concatenate([[10] * 250, [11] * 20, random.integers(0, 10, 900)])
    is_recent = (subjects >= 10) | (random.random(len(subjects)) < 0.1)
    vectors = vectors_about(subjects, random)
    crowds = find_crowds(vectors, np.arange(len(subjects)), is_recent)
    assert len(crowds) == 2
    for crowd, subject in zip(crowds, (10, 11), strict=True):
        assert len(members(crowd, vectors) ^ set(np.flatnonzero(subjects == subject))) <= 2


def test_a_sure_but_slight_rise_is_not_called_out():
    random = np.random.default_rng(0)
    subjects = np.repeat([0, 1, 0, 1], [600, 400, 400, 600])
    assert find_crowds(vectors_about(subjects, random), np.arange(2000), np.arange(2000) < 1000) == []


def test_one_text_that_repeats_itself_is_no_group():
    random = np.random.default_rng(0)
    subjects = np.concatenate([[11] * 30, random.integers(0, 10, 200)])
    owners = np.concatenate([[0] * 30, np.arange(1, 201)])
    assert find_crowds(vectors_about(subjects, random), owners, np.arange(201) < 20) == []
