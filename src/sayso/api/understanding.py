"""Say what texts are about, with labels or none. `data` is a path, a DataFrame or an iterable of records."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal, Unpack

from sayso.analysis.collection.corpus import InsightOptions
from sayso.analysis.insights import find_insights
from sayso.analysis.problems.issues import with_issues
from sayso.api.collection import read_texts_alone
from sayso.api.grouping import Guidance, answer_questions, check_questions
from sayso.api.loading import ModelOrFolder, loaded
from sayso.api.notices import log
from sayso.api.pipeline import Run, Settings, analyse
from sayso.api.reading import with_themes
from sayso.api.results import Answers, InsightsReport, Themes, paths_among
from sayso.datasets.answers import read_answers
from sayso.datasets.categories import read_categories
from sayso.errors import SaysoError
from sayso.groups.checks import Check
from sayso.groups.themes import check_count
from sayso.labelling.llm.client import LanguageModel
from sayso.model.keywords import ReadingKeywords, one_of, read_options
from sayso.schema import Progress
from sayso.tables.dates import DateOrder


class CountingKeywords(ReadingKeywords, total=False):
    """What `insights` and `ask` both take."""

    answers: Any
    period: str | None
    llm: str | None
    llm_model: str | None
    date_column: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | DateOrder | None
    by: str | None
    rating_column: str | None


def discover(
    data: Any,
    count: int | None = None,
    *,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> Themes:
    """Find what texts are about, with no labels: at most `count` themes, or as many as fit."""
    check_count(count)
    options = read_options(reading)
    collection = read_texts_alone(data, options)
    # Themes need no dates, so ambiguous ones must not stop them.
    found = Run(collection, InsightOptions(date_column="", by=""), progress).themes(count, options.task)
    rows = [one.row for one in collection.predictions]
    themes = tuple(replace(theme, rows=tuple(rows[at] for at in theme.rows)) for theme in found.themes)
    findings = tuple(collection.findings)
    return Themes(themes, found.task, found.text_count, found.unassigned, collection.text_columns, findings)


def insights(
    data: Any,
    *,
    model: ModelOrFolder | None = None,
    categories: Any = None,
    audit: Any = None,
    issues: Any = None,
    good: str | Iterable[str] = (),
    bad: str | Iterable[str] = (),
    themes: bool = True,
    all_texts: bool = False,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] = log.warning,
    **reading: Unpack[CountingKeywords],
) -> InsightsReport:
    """List the commonest issues, what is new, and what changed. The arguments are the flags of `sayso insights`.

    `data` holds raw texts, labelled texts or predictions. `themes=False` skips the issues and what is new, which need
    a download. `all_texts` puts every text in the page, and not only up to 200.
    """
    if not themes and any(one is not None for one in (issues, reading.get("answers"), reading.get("llm"))):
        raise SaysoError("bad-option", "{@issues}, {@answers} and {@llm} have no use when the issues are skipped.")
    settings, files = _settings(dict(reading), progress, notify, issues, good, bad), paths_among(data)
    categories, options = with_themes(categories, settings.reading)
    settings, model = replace(settings, reading=options), None if model is None else loaded(model)
    found = analyse(data, settings, model=model, categories=categories, audit=audit, themes=themes, all_texts=all_texts)
    name = f"{len(files):,} files" if files[1:] else files[0].name if files else "your data"
    inputs = [*files, *paths_among(categories, audit, issues, reading.get("answers"))]
    return InsightsReport(found, settings.guidance, inputs, name=name, all_texts=all_texts)


def ask(
    data: Any,
    questions: str | Iterable[str],
    *,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] = log.warning,
    **reading: Unpack[CountingKeywords],
) -> Answers:
    """Count the texts that say something, such as "it came late". The arguments are the flags of `sayso ask`."""
    settings, asked = _settings(dict(reading), progress, notify), _as_list(questions)
    check_questions(asked)
    run = Run(read_texts_alone(data, settings.reading), settings.meanings, progress, asked)
    found = run.with_reading(find_insights(run.columns, period=settings.period))
    issues = answer_questions(run.index, run.columns, asked, settings.guidance)
    found = with_issues(found, issues).noting(settings.guidance.unused(issues))
    return Answers(found, settings.guidance, paths_among(data, reading.get("answers")))


def _settings(
    keywords: dict[str, Any],
    progress: Callable[[Progress], None] | None,
    notify: Callable[[str], None],
    issues: Any = None,
    good: Any = (),
    bad: Any = (),
) -> Settings:
    answers, period, llm, llm_model = (keywords.pop(name, None) for name in ("answers", "period", "llm", "llm_model"))
    if bool(llm) != bool(llm_model):
        raise SaysoError("bad-option", "Give both {@llm}, the server's address, and {@llm_model}, the model's name.")
    guidance = Guidance(
        listed=None if issues is None else read_categories(issues),
        answers=[] if answers is None else [(name, Check(text, yes)) for name, text, yes in read_answers(answers)],
        llm=LanguageModel(llm, llm_model) if llm else None,
        notify=notify,
    )
    meanings = InsightOptions(
        **{name: keywords.pop(name, None) for name in ("date_column", "by", "rating_column")},
        date_order=one_of(DateOrder, keywords.pop("date_order", None)),
        good=tuple(map(str, _as_list(good))),
        bad=tuple(map(str, _as_list(bad))),
    )
    return Settings(read_options(keywords), meanings, guidance, period, progress)


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
