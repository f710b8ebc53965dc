"""What the Python interface returns, where the library's own values know nothing of tables, files or notebooks."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.analysis import records
from sayso.analysis.collection.corpus import shown_row
from sayso.analysis.collection.quotes import for_passing_on
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import CountedIssue
from sayso.analysis.wording import issue_sentence
from sayso.api.grouping import Guidance
from sayso.api.notices import tell
from sayso.datasets.answers import write_answers
from sayso.datasets.categories import write_categories
from sayso.datasets.labels.spellings import spelling_key
from sayso.display import Tabular, data_frame, framed_page
from sayso.errors import Naming, SaysoError, as_keyword
from sayso.groups.checks import Kind
from sayso.groups.themes import Discovery
from sayso.report.insights import exports, plain
from sayso.report.insights.page import insights_page
from sayso.schema import text_key
from sayso.tables.export import (
    TABLE_SUFFIXES,
    Cell,
    check_destination,
    check_report,
    checked_suffix,
    write_failure,
    write_reports,
    write_table,
)
from sayso.text.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

_File = str | os.PathLike[str]
_PAGE_SUFFIXES = (".html", ".htm")
_TO_CHECK = 10  # texts of an issue, and issues of a list


@dataclass(frozen=True, repr=False)
class Themes(Discovery, Tabular):
    """What texts are about. Give it to `train` or `insights` as `categories=`, or save it to edit it first."""

    def __repr__(self) -> str:
        return f"<sayso.Themes: {', '.join(theme.name for theme in self.themes)}>"

    def save(self, path: _File, *, force: bool = False) -> None:
        """Write a categories file, .csv or .xlsx. `force` replaces a file that is already there."""
        check_targets([], tables=[Path(path)], force=force)
        write_categories(path, self.categories())

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        rows = [(one.name, one.size, one.size / self.text_count, one.keywords, one.examples) for one in self.themes]
        return ("name", "size", "share", "keywords", "examples"), rows

    def _summary(self) -> Sequence[str]:
        found = f"{counted(len(self.themes), 'theme')} in {counted(self.text_count, 'text')}"
        return [f"{found}. {self.unassigned_share:.0%} of the texts fit none."]


def paths_among(*sources: Any) -> list[Path]:
    """A list stands for files only if it holds paths. A list of strings is texts."""
    files = [one for source in sources if isinstance(source, list | tuple) for one in source if isinstance(one, Path)]
    return files + [Path(source) for source in sources if isinstance(source, str | os.PathLike)]


def check_targets(
    inputs: Iterable[Path | None],
    *,
    page: Path | None = None,
    workbook: Path | None = None,
    tables: Sequence[Path | None] = (),
    force: bool,
) -> None:
    """A report replaces its own unedited self. A table is made to be edited, so replacing one always takes `force`."""
    sources, seen = list(filter(None, inputs)), set[Path]()
    reports = [(page, _PAGE_SUFFIXES, check_report), (workbook, (".xlsx",), check_report)]
    for target, suffixes, check in (*reports, *((table, TABLE_SUFFIXES, check_destination) for table in tables)):
        if target:
            checked_suffix(target, suffixes)
            check(target, sources, force=force)
            if target.resolve() in seen:
                raise SaysoError("bad-out", "{out} is named for two results. Give each its own file.", out=target)
            seen.add(target.resolve())


@dataclass(frozen=True, repr=False, eq=False)
class _Counts:
    """What `insights` and `ask` share."""

    insights: Insights
    guidance: Guidance
    inputs: Sequence[Path]
    naming: Naming = as_keyword

    @property
    def notify(self) -> Callable[[str], None]:
        return self.guidance.notify

    def tell_how_it_was_read(self) -> None:
        """Notify of the columns that were used, and of the findings."""
        for line in plain.how_it_was_read(self.insights):
            self.notify(line)
        tell(self.insights.findings, self.notify)

    def save_to_check(self, path: _File, *, force: bool = False) -> None:
        """Write the ten texts of each issue that are most worth a yes or no, and the answers that were given."""
        check_targets(self.inputs, tables=[Path(path)], force=force)
        texts, rows = self.insights.corpus.predictions, list[tuple[str, str, str, bool | None]]()
        for issue in (one.issue for one in self._to_check()):
            unlike = {text_key(texts[quote.row].text): quote for quote in issue.check_next}
            rows += [(issue.name, texts[one.row].text, one.text, None) for one in list(unlike.values())[:_TO_CHECK]]
        answered = [(name, check.text, "", check.is_yes) for name, check in self.guidance.answers]
        tell(write_answers(Path(path), [*rows, *answered]), self.notify)

    def _to_check(self) -> Sequence[CountedIssue]:
        return self.insights.issues


@dataclass(frozen=True, repr=False, eq=False)
class Answers(_Counts, Tabular):
    """How many texts say what each question says."""

    def __repr__(self) -> str:
        return f"<sayso.Answers: {'; '.join(map(issue_sentence, self.insights.issues))}>"

    def __str__(self) -> str:
        return plain.answers_text(self.insights)

    def to_dict(self) -> dict[str, Any]:
        """Everything that `sayso ask --json` prints."""
        issues = [records.issue_record(self.insights, one) for one in self.insights.issues]
        return {**records.reading_record(self.insights, self.naming), "issues": issues}

    def save(self, path: _File, *, force: bool = False) -> None:
        """Write the matching rows, the surest first, to a .csv or .xlsx file."""
        check_targets(self.inputs, tables=[Path(path)], force=force)
        columns = self.insights.corpus.columns.names
        theirs = [" + ".join(self.insights.text_columns) or "text", *columns]
        ours = [f"sayso:{name}" if name in map(text_key, theirs) else name for name in ("question", "row", "phrase")]
        tell(write_table(path, [*ours, *theirs], self._matches(columns)), self.notify)

    def _matches(self, columns: Sequence[str]) -> Iterator[list[Cell]]:
        corpus = self.insights.corpus
        for one in self.insights.issues:
            spans = dict(zip(one.issue.rows, one.issue.spans, strict=True))
            for position in corpus.rows_of(one.texts.selection):
                row = corpus.predictions[position]
                cells = (row.columns.get(name) for name in columns)
                yield [one.issue.name, shown_row(row), row.text[slice(*spans[position])], row.text, *cells]

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        header, rows = ("name", "count", "low", "high", "mean_rating", "outcome", "checked", "model_checked"), []
        for one in self.insights.issues:
            cells, quotes = records.issue_cells(one), (for_passing_on(self.insights.corpus, q) for q in one.quotes)
            rows.append([*(cells[key] for key in header), [quote.text for quote in quotes]])
        return (*header, "quotes"), rows

    def _summary(self) -> Sequence[str]:
        return [plain.window_line(self.insights)]


@dataclass(frozen=True, repr=False, eq=False)
class InsightsReport(_Counts):
    """The commonest issues, what is new, and what changed. A notebook shows the whole page."""

    name: str = "your data"
    all_texts: bool = False

    def __repr__(self) -> str:
        return f"<sayso.InsightsReport: {counted(self.insights.texts.count, 'text')}>"

    def __str__(self) -> str:
        return plain.insights_text(self.insights)

    def top_issues(self) -> str:
        """That part of the text alone."""
        return "\n".join(plain.issue_lines(self.insights))

    def to_dict(self) -> dict[str, Any]:
        """Everything that `sayso insights --json` prints."""
        return records.to_dict(self.insights, self.naming)

    def to_frame(self, table: str = "problems") -> "DataFrame":
        """One of the workbook's tables, such as "issues", "problems", "topics" or "changes"."""
        tables = records.tables(self.insights)
        if table not in tables:
            template = "There is no table {given}. Use one of {known}."
            raise SaysoError("bad-option", template, given=repr(table), known=", ".join(tables))
        return data_frame(tables[table])

    def save(
        self, path: _File | None, *, xlsx: _File | None = None, charts: _File | None = None, force: bool = False
    ) -> None:
        """Write the page to an .html file, or the tables to an .xlsx file, and the charts to a folder.

        Only a report of sayso's that nobody has edited is replaced, unless with `force`.
        """
        page, book = (Path(one) if one else None for one in (path, xlsx))
        if page and not book and checked_suffix(page, (*_PAGE_SUFFIXES, ".xlsx")) == ".xlsx":
            page, book = None, page
        check_targets(self.inputs, page=page, workbook=book, force=force)
        files = {page: self._page().encode(errors="replace")} if page else {}
        files |= {book: exports.workbook(self.insights)} if book else {}
        if charts:
            try:
                Path(charts).mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise write_failure(Path(charts), error) from error
            drawers = exports.pictures(self.insights).items()
            files |= {Path(charts, name): draw().encode(errors="replace") for name, draw in drawers}
        write_reports(files, force=force)

    def save_issues(self, path: _File, *, force: bool = False) -> None:
        """Write the issues, requests and praise to a .csv or .xlsx file, to be edited and given as `issues=`."""
        check_targets(self.inputs, tables=[Path(path)], force=force)
        in_order = sorted(self.insights.issues, key=lambda one: list(Kind).index(one.issue.kind or Kind.COMPLAINT))
        found = {spelling_key(one.issue.name): one.issue.category() for one in reversed(in_order)}
        if not (issues := self.guidance.listed or list(reversed(found.values()))):
            raise SaysoError("no-issues", "No issues were found, so there are none to write to {path}.", path=path)
        write_categories(path, issues)

    def _to_check(self) -> Sequence[CountedIssue]:
        return self.insights.ranked(Kind.COMPLAINT)[:_TO_CHECK]

    def _repr_html_(self) -> str:
        return framed_page(self._page(), "Insights")

    def _page(self) -> str:
        return str(insights_page(self.insights, self.name, self.naming, all_texts=self.all_texts))
