"""The columns beside the texts, which each file may head and date in its own way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from sayso.errors import SaysoError
from sayso.schema import Finding, text_key
from sayso.server.workspace.models import Project, UploadStatus
from sayso.tables.dates import DateOrder, read_dates, readings

# A date whose meaning depends on the order of day and month. A version number such as 1.2.10 is none.
_IN_SOME_ORDER = re.compile(r"\s*(\d\d?[/-]\d\d?[/-]\d{2,4}|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d)(?!\d)")
_CLASH = re.compile(r" \((column|category)\)$")


class ColumnReader:
    """Gives a row's columns under the project's spelling of each heading, with dates that read one way only."""

    def __init__(self, project: Project) -> None:
        self._headings = {text_key(name): name for name in project.columns}
        self._spellings = set(project.columns)  # one file can have two that differ only in case
        self.orders: dict[int | None, Mapping[str, str]] = {}
        for upload in project.uploads.exclude(status=UploadStatus.PREVIEW).only("date_orders", "project"):
            if upload.date_orders is None:  # it was applied before uploads kept their orders
                upload.date_orders = find_date_orders(upload.rows.values_list("id", "columns").iterator())[0]
                upload.save(update_fields=["date_orders"])
            self.orders[upload.pk] = upload.date_orders

    def heading(self, name: str) -> str:
        return name if name in self._spellings else self._headings.setdefault(text_key(name), name)

    def __call__(self, columns: Mapping[str, str], upload: int | None) -> dict[str, str]:
        settled = with_iso_dates(columns, self.orders.get(upload, {}))
        return {self.heading(name): cell for name, cell in settled.items() if cell or self.heading(name) == name}


def find_date_orders(
    rows: Iterable[tuple[int, Mapping[str, str]]], given: DateOrder | None = None
) -> tuple[dict[str, str], list[Finding]]:
    """For one file's rows, each with its number: the order in each column of dates, and where there is no telling."""
    dates: dict[str, dict[str, int]] = defaultdict(dict)
    lead: dict[str, int] = defaultdict(int)
    for number, columns in rows:
        for name, cell in columns.items():
            if found := _IN_SOME_ORDER.match(cell):
                dates[name].setdefault(found[1], number)
            lead[name] += 1 if found else -bool(cell.strip())
    orders, findings = {}, []
    for name in (name for name in dates if lead[name] > 0):
        try:
            days = read_dates(dates[name], name, given)
        except SaysoError as error:
            if given:
                raise
            findings.append(Finding("unclear-dates", "warning", error.message))
        else:
            fitting = (one for one in DateOrder if all(_readings(cell).get(one) == days[cell] for cell in days))
            orders[name] = next(fitting).value
    return orders, findings


def with_iso_dates(columns: Mapping[str, str], orders: Mapping[str, str]) -> dict[str, str]:
    settled = dict(columns)
    for name, order in orders.items():
        found = _IN_SOME_ORDER.match(columns.get(name, ""))
        if found and (day := _readings(found[1]).get(DateOrder(order))):
            settled[name] = day.isoformat() + columns[name][found.end() :]
    return settled


def set_apart(name: str, taken: Iterable[str], kind: str = "column") -> str:
    """A heading for a column or a category that shares its name with something else in the same table."""
    return f"{name} ({kind})" if text_key(name) in map(text_key, taken) or _CLASH.search(name) else name


def own_name(heading: str) -> str:
    return _CLASH.sub("", heading)


_readings = lru_cache(maxsize=20_000)(readings)
