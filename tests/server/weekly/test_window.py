from datetime import date

import numpy as np

from sayso.analysis.collection.corpus import UNDATED
from sayso.server.weekly.models import Check
from sayso.server.weekly.window import choose_window

START = date(2026, 9, 1).toordinal()


def window_of(days, first_new=0, previous=None):
    days = [UNDATED if day is None else START + day for day in days]
    return choose_window(np.arange(len(days)), np.array(days), first_new, previous)


def test_the_latest_week_is_set_against_what_came_before_and_a_mistyped_year_is_left_out():
    window = window_of([day for day in range(21) for _ in range(10)] + [13_000])
    assert (window.recent, window.earlier) == (list(range(140, 210)), list(range(140)))
    assert window.name == "texts dated 15 Sep 2026 to 21 Sep 2026"


def test_a_month_at_once_is_checked_whole():
    previous = Check(first_day=date(2026, 9, 24), last_day=date(2026, 9, 30))
    assert window_of([day for day in range(61) for _ in range(10)], 300, previous).recent == list(range(300, 610))


def test_a_quiet_project_looks_further_back():
    assert len(window_of(range(60)).recent) == 20


def test_texts_without_dates_go_by_their_arrival():
    assert window_of([1] * 40 + [None] * 30, 40).recent == list(range(40, 70))
    assert window_of([None] * 40 + [1] * 30, 40).earlier == list(range(40))
