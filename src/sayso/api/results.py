"""What the Python interface returns, where the library's own values know nothing of tables, files or notebooks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.analysis import records
from sayso.analysis.insights import Insights
from sayso.datasets.categories import write_categories
from sayso.datasets.checks.check import CheckResult
from sayso.display import Tabular, data_frame, framed_page
from sayso.errors import SaysoError
from sayso.groups.themes import Discovery
from sayso.report.wording import label_order
from sayso.schema import Task
from sayso.tables.export import TABLE_SUFFIXES, check_destination, checked_suffix, whole_file
from sayso.text.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class CheckReport(CheckResult, Tabular):
    """What was understood of labelled texts, and how to improve them. Its table counts each label's rows."""

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        if self.task is not Task.REVIEW:
            return ("label", "rows"), list(self.counts.items())
        labels = label_order({label for counts in self.counts.values() for label in counts})
        rows = [(name, *(counts.get(label, 0) for label in labels)) for name, counts in self.counts.items()]
        return ("category", *labels), rows

    def _summary(self) -> Sequence[str]:
        findings = (f"{finding.level.capitalize()}: {finding.message}" for finding in self.findings)
        return [f"{counted(self.rows, 'labelled row')}, for the task {self.task}.", *findings]


@dataclass(frozen=True, repr=False)
class Themes(Discovery, Tabular):
    """What texts are about. Give it to `train` or `insights` as `categories=`, or save it to edit it first."""

    def __repr__(self) -> str:
        return f"<sayso.Themes: {', '.join(theme.name for theme in self.themes)}>"

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a categories file, .csv or .xlsx. `force` replaces a file that is already there."""
        checked_suffix(Path(path), TABLE_SUFFIXES)
        check_destination(Path(path), [], force=force)
        write_categories(path, self.categories())

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        rows = [(one.name, one.size, one.size / self.text_count, one.keywords, one.examples) for one in self.themes]
        return ("name", "size", "share", "keywords", "examples"), rows

    def _summary(self) -> Sequence[str]:
        found = f"{counted(len(self.themes), 'theme')} in {counted(self.text_count, 'text')}"
        return [f"{found}. {self.unassigned_share:.0%} of the texts fit none."]


class InsightsReport:
    """What to fix first, what changed, and how products compare. A notebook shows the whole page."""

    def __init__(self, insights: Insights, name: str) -> None:
        self._insights, self._name = insights, name

    def __repr__(self) -> str:
        return f"<sayso.InsightsReport: {counted(self._insights.texts.count, 'text')}>"

    def to_dict(self) -> dict[str, Any]:
        """Everything that `sayso insights --json` prints."""
        return records.to_dict(self._insights)

    def to_frame(self, table: str = "problems") -> "DataFrame":
        """One of the workbook's tables, such as "problems", "topics", "trends" or "changes"."""
        tables = records.tables(self._insights)
        if table not in tables:
            template = "There is no table {given}. Use one of {known}."
            raise SaysoError("bad-option", template, given=repr(table), known=", ".join(tables))
        return data_frame(tables[table])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to an .html file, or the tables to an .xlsx file."""
        from sayso.report.insights.exports import workbook

        is_page = checked_suffix(Path(path), (".html", ".htm", ".xlsx")) != ".xlsx"
        content = self._page().encode(errors="replace") if is_page else workbook(self._insights)
        with whole_file(Path(path)) as draft:
            draft.write_bytes(content)

    def _repr_html_(self) -> str:
        return framed_page(self._page(), "Insights")

    def _page(self) -> str:
        from sayso.report.insights.page import check_page_size, insights_page

        predictions = self._insights.corpus.predictions
        check_page_size(len(predictions), sum(len(prediction.text) for prediction in predictions))
        return str(insights_page(self._insights, self._name))
