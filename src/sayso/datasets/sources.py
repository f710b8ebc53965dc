"""One file or several as one table, with its text in one column."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sayso.datasets.layout.review_parts import toned_columns
from sayso.datasets.layout.text_column import choose_text_column, columns_of
from sayso.datasets.layout.text_parts import with_joined_text
from sayso.errors import Message
from sayso.schema import Finding, Schema, text_key
from sayso.tables.cells import TableRow, take_sample
from sayso.tables.column_roles import FILE_COLUMN, PREDICTED, ColumnRole, role_of
from sayso.tables.export import unguarded
from sayso.tables.folders import FileList, is_document, list_files
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table, open_table


class FileLine(int):
    """A row's number in one of several files. In a message it reads "5 of march.csv"."""

    file: str
    absent: frozenset[str]  # the columns that only other files have

    def __str__(self) -> str:
        return f"{int(self)} of {self.file}"


@contextmanager
def open_source(
    source: Any, options: ReadOptions, *, like: Schema | None = None, name: str | None = None, unguard: bool = False
) -> Iterator[Table]:
    """`source` is what `open_table` takes, a folder, or a list of Paths.

    A CSV file that sayso wrote loses the apostrophes that guard against formulas; with `unguard`, any CSV file does.
    """
    files = list_files(source)
    if files and not files.is_one_file:
        yield with_joined_text(_SeveralFiles(files, options, like, unguard).table(name), options, like)
    else:
        with _open_one(files.paths[0] if files else source, options, name, unguard) as table:
            yield with_joined_text(table, options, like)


@contextmanager
def _open_one(source: Any, options: ReadOptions, name: str | None, unguard: bool) -> Iterator[Table]:
    with open_table(source, options, name=name) as table:
        if table.is_delimited and (unguard or any(heading.startswith(PREDICTED) for heading in table.header)):
            table = replace(table, rows=(TableRow(row.line, list(map(unguarded, row.cells))) for row in table.rows))
        yield table


@dataclass(frozen=True)
class _SeveralFiles:
    files: FileList
    options: ReadOptions
    like: Schema | None
    unguard: bool

    def table(self, name: str | None) -> Table:
        """Columns are matched by their headings. Only the start of each file is read before the rows are asked for."""
        union: dict[str, str] = {}
        headers, text = [], None
        for path, shown in self.files:
            header, text = self._header(path, shown, text)
            headers.append([union.setdefault(text_key(heading), heading) for heading in header])
        header = [*union.values(), *([] if FILE_COLUMN in union else [FILE_COLUMN])]
        findings = []
        if others := self.files.passed_over:
            message = "Passed over {count:,} of the folder's files, such as {file}: not tables."
            findings.append(Finding("other-files", "notice", Message(message, count=len(others), file=others[0].name)))
        rows = self._rows(header, headers, findings)
        described = f"{len(self.files.paths):,} files"
        settled = (union[text_key(text)],) if text else ()
        return Table(name or self.files.name, described, tuple(header), rows, findings=findings, text_columns=settled)

    def _header(self, path: Path, name: str, text: str | None) -> tuple[list[str], str | None]:
        """A file's headings, with its text under the same one as the files before it, and that heading."""
        if is_document(path):  # reading one can take long
            return [text or "text"], text or "text"
        with _open_one(path, self.options, name, self.unguard) as table:
            header = list(table.header)
            if len(with_joined_text(table, self.options, self.like).text_columns) > 1:
                return header, None
            if not header or (text and text_key(text) in map(text_key, header)):
                return header, text
            columns = columns_of(table, take_sample(table.rows), self.options)
            if not (text or self.options.text_columns) and toned_columns(columns):
                return header, None
            own = choose_text_column(table, columns, self.options)
            if text and role_of(own.heading) is not ColumnRole.TEXT:
                table.find(text)  # guessed anew for each file, the text column could change unnoticed
            return [text if text and each == own.heading else each for each in header], text or own.heading

    def _rows(self, header: list[str], headers: Sequence[list[str]], findings: list[Finding]) -> Iterator[TableRow]:
        for (path, name), own in zip(self.files, headers, strict=True):
            if self.files.skips_documents and is_document(path):
                continue
            absent = frozenset(header).difference(own, [FILE_COLUMN])
            with _open_one(path, self.options, name, self.unguard) as table:
                for row in table.rows:
                    cells = {FILE_COLUMN: name, **dict(zip(own, row.cells, strict=True))}
                    line = FileLine(row.line)
                    line.file, line.absent = name, absent
                    yield TableRow(line, [cells.get(heading, "") for heading in header])
            for finding in table.findings:
                findings.append(replace(finding, message=Message("{file}: {said}", file=name, said=finding.message)))
