"""Finding an erased text where it was quoted or copied."""

import html
import json
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from django.db.models import Q

from sayso.errors import SaysoError
from sayso.model.folder import MANIFEST, REPORT
from sayso.report.model_report import without_quotes
from sayso.schema import text_key
from sayso.server.workspace.models import Project
from sayso.tables.export import whole_file
from sayso.tables.table import open_table

REMOVED = "This message quoted a text that has been deleted."
_NAMELESS = "Unnamed"
_START = 16  # a message quotes a text from its start, and more letters than this
_QUOTE = re.compile(r"""(?<!\w)["'“]""")
_LIST_ITEM = re.compile(r"<li\b[^>]*>(?:(?!<li\b).)*?</li>", re.DOTALL)
_LONG_LINE = 20


class Traces:
    def __init__(self, texts: Iterable[str], project: Project | None = None) -> None:
        """With the `project`, a keyword stays if one of the texts that are left has it too."""
        texts, self._project = set(texts), project
        self._is_trace = cache(self._is_only_theirs)
        self._keys = set(map(_key, texts))
        self._joined = "\n".join(self._keys)
        self._lines = {line for text in texts for line in _long_lines(text)}
        spellings = (one for text in texts for one in (text, json.dumps(text[:200], ensure_ascii=False)[1:-1]))
        self._starts = {text_key(spelling)[:_START] for spelling in spellings}

    def is_quoted_in(self, message: str) -> bool:
        message = text_key(message)
        for quote in _QUOTE.finditer(message):
            start = message[quote.end() : quote.end() + _START + 1].lstrip()[:_START]
            whole = (start[:end].rstrip() for end, letter in enumerate(start) if letter in "\"'”")
            if start in self._starts or not self._starts.isdisjoint(whole):
                return True
        return False

    def other_examples(self, examples: Iterable[str]) -> tuple[str, ...]:
        """An example of a category may be a text or a phrase of one."""
        return tuple(one for one in examples if not any(_key(one).strip("… ") in key for key in self._keys))

    def other_words(self, description: str) -> str:
        """The description of a category that was found in the texts lists their keywords."""
        return ", ".join(part for part in description.split(", ") if not self._is_trace(part))

    def scrubbed(self, stored: Any) -> Any:
        """JSON without the findings, messages, examples and keywords that quote one of the texts."""
        if isinstance(stored, str):
            return REMOVED if self.is_quoted_in(stored) else stored
        if isinstance(stored, list):
            return [self.scrubbed(each) for each in stored if not self._is_quoting_finding(each)]
        if not isinstance(stored, dict):
            return stored
        scrubbed = {
            name: value if name in ("schema", "label_counts", "metrics") else self.scrubbed(value)
            for name, value in stored.items()
        }
        if isinstance(examples := stored.get("examples"), list) and all(isinstance(one, str) for one in examples):
            scrubbed["examples"] = list(self.other_examples(examples))
        if isinstance(description := stored.get("description"), str):
            scrubbed["description"] = self.other_words(description)
        if isinstance(keywords := stored.get("keywords"), list) and all(isinstance(one, str) for one in keywords):
            scrubbed["keywords"] = [one for one in keywords if not self._is_trace(one)]
        if {"keywords", "size"} & stored.keys() and isinstance(name := stored.get("name"), str):  # a group of texts
            scrubbed["name"] = self.other_words(name) or next(iter(scrubbed.get("keywords", ())), _NAMELESS)
        return scrubbed

    def remove_from_model(self, folder: Path) -> None:
        def in_report(report: str) -> str:
            return _LIST_ITEM.sub(
                lambda item: "" if self._is_quoted_in_html(item[0]) else item[0], without_quotes(report)
            )

        def in_manifest(manifest: str) -> str:
            stored = json.loads(manifest)
            return manifest if (scrubbed := self.scrubbed(stored)) == stored else json.dumps(scrubbed)

        for path, scrub in ((folder / REPORT, in_report), (folder / MANIFEST, in_manifest)):
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):  # it is being written, or is damaged
                before = path.read_text(encoding="utf-8", errors="replace")
                if (after := scrub(before)) != before:
                    with whole_file(path) as draft:
                        draft.write_text(after, encoding="utf-8")

    def in_file(self, path: Path | None) -> bool:
        """A file that cannot be read to its end may hold one, and so counts as holding it."""
        try:
            if path is None or _has_several_sheets(path):
                return True
            with open_table(path) as table:
                return any(map(self._in_cell, table.header)) or any(
                    self._in_cell(", ".join(row.cells)) or any(map(self._in_cell, row.cells)) for row in table.rows
                )
        except (SaysoError, OSError, zipfile.BadZipFile):
            return True

    def _is_only_theirs(self, phrase: str) -> bool:
        """A keyword may leave out the small words and the punctuation between its own."""
        whole = _key(phrase).strip("… ")
        parts = [whole] if whole in self._joined else whole.split()
        if not (whole and all(part in self._joined for part in parts)):
            return False
        if self._project and self._project.rows.filter(*(Q(folded__contains=part) for part in parts)).exists():
            return False
        return any(all(part in key for part in parts) for key in self._keys)

    def _in_cell(self, cell: str) -> bool:
        return _key(cell) in self._keys or not self._lines.isdisjoint(_long_lines(cell))

    def _is_quoting_finding(self, value: Any) -> bool:
        return isinstance(value, dict) and "code" in value and self.is_quoted_in(str(value.get("message", "")))

    def _is_quoted_in_html(self, markup: str) -> bool:
        return self.is_quoted_in(html.unescape(re.sub("<[^>]*>", " ", markup)))


def _key(text: str) -> str:
    return text_key(text).lstrip("'")  # a CSV file guards a cell that looks like a formula with one


def _long_lines(text: str) -> list[str]:
    """A text may have been joined from a title and a body."""
    return [_key(line) for line in text.splitlines() if len(line) >= _LONG_LINE]


def _has_several_sheets(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as workbook:
        return sum(bool(re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)) for name in workbook.namelist()) > 1
