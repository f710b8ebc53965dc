"""The stand-alone insights page: one file, to be mailed, that holds few of the texts unless it is asked for all."""

import base64
import gzip
import json
import math
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, zip_longest

import numpy as np
from markupsafe import Markup

from sayso.analysis.collection.corpus import UNDATED, Corpus, shown_row
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import Insights
from sayso.analysis.wording import describe
from sayso.errors import Naming, SaysoError, as_keyword
from sayso.report.insights.fragment import ASSETS, insights_fragment, insights_stylesheet
from sayso.report.rendering import render
from sayso.text.masking import masked

MOST_LISTED = 200
_LEADING = 8
# With all the texts, a browser has to hold them in one string.
MAX_TEXTS = 1_000_000
MAX_CHARACTERS = 150_000_000

_Item = tuple[int, ...]  # a text's position and, if it has a phrase to mark, the start and end of that


def check_page_size(texts: int, size: int) -> None:
    if texts > MAX_TEXTS or size > MAX_CHARACTERS:
        problem = (
            "Found {texts:,} texts of {size:,} characters in all, and a page holds at most {most:,} texts of "
            "{largest:,}. Use a part of the file, or leave out {@all_texts}."
        )
        raise SaysoError("page-too-large", problem, texts=texts, size=size, most=MAX_TEXTS, largest=MAX_CHARACTERS)


def insights_page(insights: Insights, name: str, naming: Naming = as_keyword, *, all_texts: bool = False) -> str:
    """`name` says in the title where the texts came from."""
    corpus, numbers, held = insights.corpus, dict[Selection, int](), set[int]()
    if all_texts:
        check_page_size(len(corpus.predictions), sum(len(one.text) for one in corpus.predictions))
    listed = {one.texts.selection for group in (insights.issues, insights.new_issues) for one in group}
    listed = listed or {problem.overall.selection for problem in insights.problems}

    def texts_link(selection: Selection) -> str | None:
        return f"#texts-{numbers.setdefault(selection, len(numbers))}" if all_texts or selection in listed else None

    def hold(position: int) -> bool:
        if all_texts or len(held) < MOST_LISTED:
            held.add(position)
        return position in held

    body = insights_fragment(insights, texts_link, naming=naming, may_quote=hold)
    lists = [_items(insights, selection) for selection in numbers]
    # What room the quotes leave goes to the first lists in turn, and then to the others.
    turns = chain(zip_longest(*lists[:_LEADING]), zip_longest(*lists[_LEADING:]))
    for item in filter(None, chain.from_iterable(turns)):
        if not hold(item[0]):
            break
    data = {
        "texts": dict(zip(sorted(held), _texts(corpus, sorted(held)), strict=True)),
        "lists": [
            {"title": masked(describe(one)), "count": len(own), "items": [item for item in own if item[0] in held]}
            for one, own in zip(numbers, lists, strict=True)
        ],
    }
    written = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return render(
        "insights/page.html",
        name=masked(name),
        body=body,
        insights_stylesheet=insights_stylesheet(),
        packed=base64.b64encode(gzip.compress(written, compresslevel=4, mtime=0)).decode(),
        script=Markup((ASSETS / "page.js").read_text(encoding="utf-8")),
    )


def _items(insights: Insights, selection: Selection) -> list[_Item]:
    """The surest first."""
    corpus = insights.corpus
    if selection.theme:
        issues = (one.issue for one in insights.issues if one.issue.rows is selection.rows)
        spans = {row: span for one in issues for row, span in zip(one.rows, one.spans, strict=True)}
        return [(row, *spans.get(row, ())) for row in corpus.rows_of(selection)]
    if not (selection.topic or selection.tone):
        return [(row,) for row in np.flatnonzero(corpus.text_mask(selection)).tolist()]
    answers, items = np.flatnonzero(corpus.answer_mask(selection)), dict[int, _Item]()
    for answer in answers[np.argsort(-corpus.answer_confidence[answers], kind="stable")].tolist():
        row, evidence = int(corpus.answer_text[answer]), corpus.answers[answer].evidence
        items.setdefault(row, (row, evidence[0].start, evidence[0].end) if evidence else (row,))
    return list(items.values())


def _texts(corpus: Corpus, positions: Sequence[int]) -> Iterable[tuple[str, str]]:
    """Each with a line that says where it is from."""
    for at in positions:
        day, rating = int(corpus.text_day[at]), corpus.text_rating[at]
        facts = [
            f"Row {shown_row(corpus.predictions[at])}",
            "" if day == UNDATED else date.fromordinal(day).isoformat(),
            masked(corpus.segments[corpus.text_segment[at]]) if corpus.by else "",
            "" if math.isnan(rating) else f"rated {rating:g}",
        ]
        yield masked(corpus.predictions[at].text), " · ".join(filter(None, facts))
