"""The stand-alone insights page: one file that holds its texts, its charts and its workbook."""

import base64
import gzip
import json
import math
from datetime import date
from typing import Any

import numpy as np
from markupsafe import Markup

from sayso.analysis.collection.corpus import UNDATED, Corpus, shown_row
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import Insights
from sayso.analysis.wording import describe
from sayso.errors import Naming, SaysoError, as_keyword
from sayso.report.insights.exports import export
from sayso.report.insights.fragment import ASSETS, insights_fragment, insights_stylesheet
from sayso.report.rendering import render

# A browser has to hold them all in one string.
MAX_TEXTS = 1_000_000
MAX_CHARACTERS = 150_000_000


def check_page_size(texts: int, size: int) -> None:
    if texts > MAX_TEXTS or size > MAX_CHARACTERS:
        problem = (
            "Found {texts:,} texts of {size:,} characters in all, and a page holds at most {most:,} texts of "
            "{largest:,}. Use a part of the file, or leave out {@out} and take {@xlsx} or {@json}."
        )
        raise SaysoError("page-too-large", problem, texts=texts, size=size, most=MAX_TEXTS, largest=MAX_CHARACTERS)


def insights_page(insights: Insights, name: str, naming: Naming = as_keyword) -> str:
    """`name` says in the title where the predictions came from."""
    selections: dict[Selection, int] = {}

    def texts_link(selection: Selection) -> str:
        return f"#texts-{selections.setdefault(selection, len(selections))}"

    def download_link(file_name: str, naming: Naming = as_keyword) -> str:
        content, media_type = export(insights, file_name)
        return f"data:{media_type};base64,{base64.b64encode(content).decode()}"

    body = insights_fragment(insights, texts_link, download_link, naming=naming)
    data = _texts_data(insights.corpus) | {"selections": [_rule(insights.corpus, one) for one in selections]}
    written = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return render(
        "insights/page.html",
        name=name,
        body=body,
        insights_stylesheet=insights_stylesheet(),
        packed=base64.b64encode(gzip.compress(written, compresslevel=4, mtime=0)).decode(),
        script=Markup((ASSETS / "page.js").read_text(encoding="utf-8")),
    )


def _texts_data(corpus: Corpus) -> dict[str, Any]:
    return {
        "categories": corpus.schema.categories,
        "labels": corpus.schema.labels,
        "tones": [corpus.tone(label) for label in corpus.schema.labels],
        "segments": corpus.segments,
        "has_confidence": corpus.has_confidence,
        "texts": {
            "text": [prediction.text for prediction in corpus.predictions],
            "counted": corpus.text_counted.astype(int).tolist(),
            "row": [shown_row(prediction) for prediction in corpus.predictions],
            "day": ["" if day == UNDATED else date.fromordinal(day).isoformat() for day in corpus.text_day.tolist()],
            "segment": corpus.text_segment.tolist(),
            "rating": [None if math.isnan(rating) else rating for rating in corpus.text_rating.tolist()],
        },
        "answers": {
            "text": corpus.answer_text.tolist(),
            "topic": corpus.answer_topic.tolist(),
            "label": corpus.answer_label.tolist(),
            "confidence": corpus.answer_confidence.round(2).tolist(),
            "confirmed": corpus.answer_confirmed.astype(int).tolist(),
            "spans": [[(span.start, span.end) for span in answer.evidence] for answer in corpus.answers],
        },
    }


def _rule(corpus: Corpus, selection: Selection) -> dict[str, Any]:
    """A selection in the terms of the page's script, which knows nothing of scales or phrases."""
    segment, not_segment = (
        corpus.segments.index(name) if name else None for name in (selection.segment, selection.not_segment)
    )
    rule: dict[str, Any] = {"title": describe(selection), "segment": segment, "not_segment": not_segment}
    rule["rated"] = selection.rated
    if selection.start or selection.end:
        rule["days"] = [(selection.start or date.min).isoformat(), (selection.end or date.max).isoformat()]
    if selection.rows:
        rule["texts"] = np.flatnonzero(corpus.text_mask(selection)).tolist()
    if selection.topic or selection.tone:
        rule["topic"] = corpus.topics.index(selection.category) if selection.category else None
        rule["labels"] = np.flatnonzero(corpus.label_mask(selection)).tolist()
    if selection.phrase:
        rule["answers"] = np.flatnonzero(corpus.answer_mask(selection)).tolist()
    return rule
