from datetime import date

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.analysis.collection.corpus import UNDATED
from sayso.server.weekly.window import FEWEST_EARLIER, choose_windows

START = date(2026, 9, 1).toordinal()


def windows_of(days, first_new=0):
    ids, days = np.arange(len(days)), np.array([UNDATED if day is None else START + day for day in days])
    return choose_windows(ids, days, ids >= first_new, first_new)


def test_a_first_export_is_examined_from_its_last_week_back_to_its_start():
    last, *others = windows_of([day for day in range(21) for _ in range(10)])
    assert (last.recent, last.earlier) == (list(range(140, 210)), list(range(140)))
    assert last.name == "new texts dated 15 Sep 2026 to 21 Sep 2026"
    assert sorted(position for window in others for position in window.recent) == list(range(30, 140))


def test_an_export_that_arrives_late_is_new_whatever_its_dates():
    [window] = windows_of([day for day in range(30, 60) for _ in range(10)] + [5] * 30, 300)
    assert (window.recent, window.earlier) == (list(range(300, 330)), list(range(300)))


def test_a_days_texts_are_examined_with_the_rest_of_their_week():
    [window] = windows_of([day for day in range(30) for _ in range(10)], 290)
    assert window.recent == list(range(230, 300))


def test_texts_without_dates_go_by_their_arrival():
    assert windows_of([1] * 40 + [None] * 30, 40)[0].recent == list(range(40, 70))
    assert windows_of([None] * 40 + [1] * 30, 40)[0].earlier == list(range(40))


@settings(derandomize=True, deadline=None)
@given(st.integers(50, 600), st.floats(0, 0.99), st.sampled_from([1, 20, 2000]), st.sampled_from([0, 0.3, 1]))
def test_a_check_examines_every_new_text_once_but_the_few_with_nothing_before_them(count, seen, span, undated):
    chance, seen = np.random.default_rng(count), int(seen * count)
    windows = windows_of([None if chance.random() < undated else chance.integers(span) for _ in range(count)], seen)
    examined = [position for window in windows for position in window.recent]
    assert len(examined) == len(set(examined))
    assert all(len(one.earlier) >= FEWEST_EARLIER and not set(one.earlier) & set(one.recent) for one in windows)
    assert len(set(range(seen, count)) - set(examined)) <= (0 if seen >= 2 * FEWEST_EARLIER else FEWEST_EARLIER)
