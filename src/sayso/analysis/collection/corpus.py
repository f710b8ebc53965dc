"""Predictions with their dates, segments and ratings, laid out for counting and selecting."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from sayso.analysis.collection.columns import Columns, read_rating, read_segments
from sayso.analysis.collection.confirmed import with_labels
from sayso.analysis.collection.selection import Selection
from sayso.analysis.collection.tones import check_codes, doubt_scale, label_tones
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Answer, Example, Finding, Prediction, Schema, Task
from sayso.tables.dates import DateOrder, read_dates
from sayso.text.masking import masked
from sayso.text.sentiment_words import Tone
from sayso.text.tokens import searchable
from sayso.text.wording import listed, quoted

UNDATED = 0
# Where an answer has no evidence, the opening of its text stands in.
_OPENING = 300


@dataclass(frozen=True)
class InsightOptions:
    """A column that is None is looked for by its name and contents. An empty name turns it off."""

    date_column: str | None = None
    by: str | None = None
    rating_column: str | None = None
    date_order: DateOrder | None = None
    good: tuple[str, ...] = ()
    bad: tuple[str, ...] = ()


class Corpus:
    """The predictions of one model version.

    A topic is a review's category or a classifier's label. Arrays named `text_...` have an entry for each
    prediction, and those named `answer_...` one for each of `answers`.

    `confirmed` has people's labels by the text's position, and they take the place of the model's. `audited` are the
    positions among them that were drawn at random, and that the model did not learn from.
    """

    def __init__(
        self,
        schema: Schema,
        predictions: Sequence[Prediction],
        options: InsightOptions | None = None,
        *,
        confirmed: Mapping[int, Example] | None = None,
        audited: Collection[int] = (),
    ) -> None:
        if not predictions:
            raise SaysoError("no-texts", "There are no predictions to draw insights from. Label some texts first.")
        options = options or InsightOptions()
        self.model_predictions, self.confirmed, self.audited = predictions, confirmed or {}, audited
        self.predictions = list(predictions)
        for position, example in self.confirmed.items():
            self.predictions[position] = with_labels(predictions[position], example)
        self.text_confirmed = np.isin(np.arange(len(predictions)), list(self.confirmed))
        # A row with no text counts for the average rating alone. Comprehend's output, though, has no texts at all.
        has_text = np.array([bool(prediction.text.strip()) for prediction in predictions])
        self.text_counted = has_text if has_text.any() else ~has_text
        self.is_calibrated = all(prediction.calibrated for prediction in predictions)
        self.is_review = schema.task is Task.REVIEW
        self.findings: list[Finding] = []
        self._read_answers(schema)

        self.columns = Columns(predictions)
        self.date_column = self.columns.date(options.date_column)
        self.rating_column = self.columns.rating(options.rating_column)
        self.by = self.columns.segment(options.by, taken=(self.date_column, self.rating_column, *schema.categories))
        self.text_day = self._read_days(options.date_order)
        self.text_rating = self._read_ratings()
        rated = self.text_rating[~np.isnan(self.text_rating)]
        self.rating_range = (float(rated.min()), float(rated.max())) if len(rated) else (0.0, 0.0)
        values = read_segments(self.columns.cells(self.by), self.by) if self.by else []
        self.segments = tuple(value for value, _ in Counter(values).most_common())
        self.text_segment = _positions(values, self.segments) if self.by else np.zeros(len(predictions), int)
        self._read_scale(options)
        self._find_unmentioned()

    @property
    def has_sentiment(self) -> bool:
        return self.is_review and bool({Tone.BAD, Tone.GOOD} & set(self.tones.values()))

    @property
    def problem_tone(self) -> Tone | None:
        """What counts as a problem: a bad answer or, where no label is known to be bad, any answer."""
        return Tone.BAD if self.has_sentiment or Tone.BAD in self.tones.values() else None

    def is_split(self, scope: Selection) -> bool:
        """Whether the scope has segments to compare."""
        return len(self.segments) > 1 and not scope.segment

    def side_of(self, subject: Selection) -> Tone:
        return subject.tone or self.tone(subject.label or "")

    def about(self, topic: str, scope: Selection, tone: Tone | None = None) -> Selection:
        if self.is_review:
            return replace(scope, category=topic, tone=tone)
        return replace(scope, label=topic, tone=None)  # a label carries its own tone

    def confirmed_part(self, selection: Selection) -> float:
        """The part of the texts of that segment and time that has people's labels in place of the model's."""
        if not self.confirmed or self.is_all_confirmed:
            return float(self.is_all_confirmed)
        texts = self.text_mask(selection.base)
        return float(texts[self.text_confirmed].sum() / max(texts.sum(), 1))

    def usual_topic(self, texts: Selection) -> str | None:
        """The category or label that most of the texts have, if there is one."""
        counts = self.topic_counts(texts)
        everywhere = self.topic_counts(replace(texts.base, tone=texts.tone))
        # Of the topics that most of the texts have, the rarest says most of them.
        usual = np.flatnonzero(2 * counts > self.text_mask(replace(texts, tone=None)).sum())
        return self.topics[usual[np.argmax(counts[usual] / everywhere[usual] ** 0.5)]] if len(usual) else None

    def topic_counts(self, selection: Selection) -> np.ndarray:
        return np.bincount(self.answer_topic[self.answer_mask(selection)], minlength=len(self.topics))

    def rows_of(self, theme: Selection) -> list[int]:
        """The positions of a theme's texts that meet the selection's other conditions, the most typical first."""
        chosen = self.text_mask(theme)
        return [position for position in theme.rows if chosen[position]]

    def text_mask(self, selection: Selection) -> np.ndarray:
        if selection.category or selection.label or selection.tone or selection.phrase:
            return np.bincount(self.answer_text[self.answer_mask(selection)], minlength=len(self.predictions)) > 0
        return self._place_mask(selection)

    def rated_mask(self, selection: Selection) -> np.ndarray:
        """The rows of that segment and time that have a rating, with or without a text."""
        return self._place_mask(selection.base, ~np.isnan(self.text_rating))

    def ratings_of(self, selection: Selection) -> np.ndarray:
        return self.text_rating[self.rated_mask(selection)]

    def _place_mask(self, selection: Selection, among: np.ndarray | None = None) -> np.ndarray:
        mask = self.text_counted.copy() if among is None else among
        if selection.segment:
            mask &= _is(self.text_segment, self.segments, selection.segment)
        if selection.not_segment:
            mask &= ~_is(self.text_segment, self.segments, selection.not_segment)
        if selection.start or selection.end:
            mask &= self.text_day >= (selection.start or date.min).toordinal()
            mask &= self.text_day <= (selection.end or date.max).toordinal()
        if selection.rated:
            mask &= ~np.isnan(self.text_rating)
        if selection.theme:
            mask &= np.bincount(selection.rows, minlength=len(mask)) > 0
        return mask

    def answer_mask(self, selection: Selection) -> np.ndarray:
        mask = self._place_mask(selection)[self.answer_text]
        if selection.category:
            mask &= _is(self.answer_topic, self.schema.categories, selection.category)
        if selection.label or selection.tone:
            mask &= self.label_mask(selection)[self.answer_label]
        if selection.phrase:
            phrase, forms = searchable(selection.phrase), self.searchable_evidence
            mask[mask] = [phrase in forms[index] for index in np.flatnonzero(mask).tolist()]
        return mask

    def label_mask(self, selection: Selection) -> np.ndarray:
        fitting = [
            selection.label in (None, label) and selection.tone in (None, self.tone(label))
            for label in self.schema.labels
        ]
        return np.array(fitting, bool)

    def tone(self, label: str) -> Tone:
        return self.tones.get(label, Tone.NEUTRAL)

    def evidence(self, answer: int) -> str:
        """Masked, since the phrases that recur in it are passed on."""
        spans, text = self.answers[answer].evidence, masked(self.predictions[self.answer_text[answer]].text)
        if spans and not text:
            return masked(spans[0].text)
        return text[spans[0].start : spans[0].end] if spans else text[:_OPENING]

    @cached_property
    def searchable_evidence(self) -> list[str]:
        return [searchable(self.evidence(index)) for index in range(len(self.answers))]

    def _read_answers(self, schema: Schema) -> None:
        self.answers: list[Answer] = []
        owners = []
        for index, prediction in enumerate(self.predictions):
            # Counts are of texts, so a text has at most one answer for a topic.
            by_topic = {answer.category or answer.label: answer for answer in reversed(prediction.labels)}
            self.answers += by_topic.values()
            owners += [index] * len(by_topic)
        labels = [answer.label for answer in self.answers]
        categories = [answer.category for answer in self.answers if answer.category]
        self.schema = replace(
            schema,
            labels=tuple(dict.fromkeys([*schema.labels, *labels])),
            categories=tuple(dict.fromkeys([*schema.categories, *categories])),
        )
        self.topics = self.schema.categories if self.is_review else self.schema.labels
        self.answer_text = np.array(owners, int)
        self.answer_label = _positions(labels, self.schema.labels)
        self.answer_topic = _positions(categories, self.topics) if self.is_review else self.answer_label
        self.answer_confidence = np.array([answer.confidence for answer in self.answers], float)
        # A table of labels, which has no model's confidence beside any of them, was labelled by people.
        self.has_confidence = any(one.confidence < 1 for said in self.model_predictions for one in said.labels)
        known = (self.confirmed.get(text) for text in owners)
        topics = (answer.category or answer.label for answer in self.answers)
        by_people = [bool(one and topic not in one.unknown) for one, topic in zip(known, topics, strict=True)]
        self.answer_confirmed = np.array(by_people, bool) | (not self.has_confidence)
        whole = sum(bool(self.text_counted[at]) and not example.unknown for at, example in self.confirmed.items())
        is_table = bool(self.answers) and not self.has_confidence and not self.audited
        self.is_all_confirmed = is_table or whole == int(self.text_counted.sum())

    def _read_scale(self, options: InsightOptions) -> None:
        self.tones = label_tones(self.schema, options.good, options.bad)
        if self.is_review and not options.good and not options.bad:
            counts = Counter(answer.label for answer in self.answers)
            check_codes(self.schema, counts, int(self.text_counted.sum()) * len(self.topics))
            ratings = {side: self.text_rating[self.text_mask(Selection(tone=side, rated=True))] for side in Tone}
            self.findings += filter(None, [doubt_scale(self.schema, self.tones, ratings)])
        unknown = [label for label in self.schema.labels if label not in self.tones]
        if self.is_review and unknown:
            effect = "count as neutral" if self.has_sentiment else "are counted as mentions, not as complaints"
            template = (
                "It is not known whether these labels are good or bad, so they {effect}: {labels}. "
                "Say which are which with {@good} and {@bad}."
            )
            message = Message(template, effect=effect, labels=", ".join(unknown[:20]))
            self.findings.append(Finding("unknown-polarity", "warning", message))

    def _find_unmentioned(self) -> None:
        mentioned = set(self.answer_topic[self.text_counted[self.answer_text]].tolist())
        if names := [quoted(topic) for at, topic in enumerate(self.topics) if at not in mentioned]:
            message = Message("No text was found to be about {names}.", names=listed(names, 30))
            self.findings.append(Finding("nobody-writes-about", "notice", message))

    def _read_days(self, order: DateOrder | None) -> np.ndarray:
        if not self.date_column:
            return np.full(len(self.predictions), UNDATED)
        cells = self.columns.cells(self.date_column)
        rows: dict[str, int] = {}
        for cell, prediction in zip(cells, self.predictions, strict=True):
            rows.setdefault(cell, shown_row(prediction))
        days = read_dates(rows, self.date_column, order)
        self._add_finding("missing-date", cells, days, self.date_column, "2026-11-30")
        return np.array([days[cell].toordinal() if cell in days else UNDATED for cell in cells])

    def _read_ratings(self) -> np.ndarray:
        if not self.rating_column:
            return np.full(len(self.predictions), np.nan)
        cells = self.columns.cells(self.rating_column)
        ratings = {cell: rating for cell in set(cells) if (rating := read_rating(cell)) is not None}
        self._add_finding("missing-rating", cells, ratings, self.rating_column, "4 or 4.5")
        return np.array([ratings.get(cell, np.nan) for cell in cells])

    def _add_finding(self, code: str, cells: list[str], read: Mapping[str, object], column: str, example: str) -> None:
        unread = [index for index, cell in enumerate(cells) if cell not in read]
        if not unread:
            return
        written = [index for index in unread if cells[index]]
        first, kind = (written or unread)[0], code.removeprefix("missing-")
        content = f"holds {cells[first][:40]!r}" if written else "is empty"
        facts = {"column": column, "kind": kind, "where": f"row {shown_row(self.predictions[first])} {content}"}
        if len(written) >= len(cells) - len(unread):
            problem = (
                "The column '{column}' does not hold {kind}s: {where}. Write them like {example}, or set {option}."
            )
            raise SaysoError("unreadable-column", problem, example=example, option=Option(f"{kind}_column"), **facts)
        template = "{count} no {kind} in the column '{column}' ({where}). Figures that need a {kind} leave them out."
        message = Message(template, count="1 text has" if len(unread) == 1 else f"{len(unread):,} texts have", **facts)
        rows = tuple(self.predictions[index].row for index in unread)
        self.findings.append(Finding(code, "warning" if written else "notice", message, rows))


def shown_row(prediction: Prediction) -> int:
    """The row that a spreadsheet with one header row shows."""
    return prediction.row + 2


def _positions(values: Sequence[str], names: Sequence[str]) -> np.ndarray:
    position = {name: index for index, name in enumerate(names)}
    return np.array([position[value] for value in values], int)


def _is(positions: np.ndarray, names: Sequence[str], name: str) -> np.ndarray:
    return positions == (names.index(name) if name in names else -1)
