from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.analysis.collection.periods import periods_over, read_period
from sayso.errors import SaysoError
from sayso.tables.dates import DateOrder, read_dates, readings


def read(*cells, order=None):
    return list(read_dates({cell: row for row, cell in enumerate(cells, 2)}, "day", order).values())


@pytest.mark.parametrize(
    "cell",
    [
        "2026-11-30",
        "2026-11-30T23:59:59.123-08:00",
        "2026/11/30 9:05",
        "30.11.2026",
        "11/30/2026 4:15 PM",
        "November 30th, 2026",
        "Mon, 30 Nov 2026 10:00:00 GMT",
        "30-Nov-26",
        "30 de noviembre de 2026",
        "Reviewed in the United Kingdom on 30 November 2026",
        "2026年11月30日",
        "２０２６年１１月３０日",
        "2026년 11월 30일 오후 3시 5분",
        "2026. 11. 30.",
        "20261130",
        "46356",
        "1796040000",
        "1796040000000",
        "30. November 2026",
        "Mon Nov 30 10:00:00 +0000 2026",
        "mar. 30 nov. 2026",
        "Rezension aus Deutschland vom 30. November 2026",
        "Reviewed in the United States on November 30, 2026",
        "30 listopada 2026",
        "30 ноября 2026 г.",
        "30 Kasım 2026",
        "20261130T100000Z",
        "20261130T1000+0100",
        "20261130_100000",
        "30.11.2026 10.15",
        "30.11.2026 klo 9.15.30",
        "30 Nov 2026, 10.15",
        "Nov 30, 2026 10.15 AM",
        "1796040000000000",
        "1796040000000000000",
        "30-NOV-26 10.15.30.123456 AM",
        "30-NOV-26 10.15.30.123456000 PM -08:00",
        "30-NOV-2026 10.15.30,123456 EUROPE/PARIS",
        "2026-11-30-10.15.30.123456",
        "2026-11-30 10:15:30.123456 Etc/GMT+5",
    ],
)
def test_reads_a_date_as_people_write_it(cell):
    assert read(cell) == [date(2026, 11, 30)]


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "yesterday",
        "31/02/2026",
        "1900-01-00",
        "9999-12-31",
        "4.5",
        "Nov 26",
        "SKU-26",
        "30.11.2026 10.15 she rang about order 77",
        "26-Nov",
        "20261130-0001",
        "10.11.12.13.14",
        "4111111111111111",
        "Q1 2026",
        "31 February 2026",
        "15 Pro 2024",
    ],
)
def test_does_not_invent_a_date(cell):
    assert read(cell) == []


@pytest.mark.parametrize(
    "cell", ["March 2026", "März 2026", "marzo de 2026", "2026-03", "03/2026", "2026年3月", "Mar-26"]
)
def test_a_month_is_its_first_day(cell):
    assert read(cell) == [date(2026, 3, 1)]


def test_short_months_are_not_taken_for_days():
    assert read("Dec-25", "Jan-26") == [date(2025, 12, 1), date(2026, 1, 1)]
    with pytest.raises(SaysoError, match=r"'Nov-24' in row 2.*four-digit years"):
        read("Nov-24", "Nov-25", "Nov-26")


def test_stops_where_day_and_month_are_ambiguous():
    with pytest.raises(SaysoError, match=r"'03/04/2026' in row 3 .* date_order='dmy' or date_order='mdy'"):
        read("01/01/2026", "03/04/2026")


def test_the_option_or_one_clear_cell_settles_the_order():
    assert read("03/04/2026", order=DateOrder.MDY) == [date(2026, 3, 4)]
    assert read("03/04/2026", "25/04/2026")[0] == date(2026, 4, 3)


def test_refuses_two_orders_in_one_column():
    with pytest.raises(SaysoError, match="do not all put day and month in one order"):
        read("25/04/2026", "04/25/2026")


def test_refuses_an_order_that_a_cell_contradicts():
    with pytest.raises(SaysoError, match=r"Row 2 .* date_order='dmy'"):
        read("25/04/2026", order=DateOrder.MDY)


@given(st.text("0123456789/-. :年月Nov٣²", max_size=20))
def test_any_cell_gives_a_plausible_date_or_none(cell):
    assert all(1970 < day.year < 2100 for day in readings(cell).values())


@given(st.lists(st.dates(date(1990, 1, 1), date(2040, 1, 1)), min_size=1))
def test_every_day_is_in_exactly_one_period(days):
    periods = periods_over(sorted(days))
    assert all(sum(period.start <= day <= period.end for period in periods) == 1 for day in days)


def test_one_mistyped_year_does_not_flatten_a_trend():
    days = [date(2026, month, day) for month in range(1, 13) for day in range(1, 28, 3)]
    assert {period.unit for period in periods_over([date(2006, 5, 1), *days])} == {"month"}


@pytest.mark.parametrize(
    ("written", "start", "end"),
    [
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2026-Q4", "2026-10-01", "2026-12-31"),
        ("2026", "2026-01-01", "2026-12-31"),
    ],
)
def test_reads_a_period(written, start, end):
    period = read_period(written)
    assert (str(period.start), str(period.end)) == (start, end)
