"""Insights in words, for the page, the workbook and the terminal alike."""

from sayso.analysis.contrast import Contrast
from sayso.analysis.corpus import Corpus
from sayso.analysis.periods import day_name
from sayso.analysis.problems import Problem
from sayso.analysis.reliability import Reliability
from sayso.analysis.selection import Polarity, Selection

SIDE_NAMES = {Polarity.BAD: "Complaints", Polarity.NEUTRAL: "Neutral", Polarity.GOOD: "Praise", None: "Mentions"}
# Below this many held-out answers, the share that was right is little more than a hint.
_FEW_ANSWERS = 20


def subject_name(selection: Selection) -> str:
    """As in "Complaints about fit"."""
    if selection.label:
        about = f" on {selection.category}" if selection.category else ""
        return f"The label {selection.label}{about}"
    openings = {
        Polarity.BAD: "Complaints about",
        Polarity.NEUTRAL: "Neutral remarks on",
        Polarity.GOOD: "Praise for",
        None: "Mentions of",
    }
    if selection.category or selection.polarity:
        return f"{openings[selection.polarity]} {selection.category or 'anything'}"
    return "All texts"


def describe(selection: Selection) -> str:
    """A heading for the texts of a selection."""
    start, end = (day_name(day) if day else "" for day in (selection.start, selection.end))
    parts = [
        subject_name(selection),
        selection.phrase and f"“{selection.phrase}”",
        selection.segment,
        selection.not_segment and f"all but {selection.not_segment}",
        f"{start} to {end}" if start and end else (start and f"from {start}") or (end and f"up to {end}"),
        "with a rating" if selection.rated else "",
    ]
    return " · ".join(part for part in parts if part)


def whole_percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def contrast_sentence(contrast: Contrast) -> str:
    place = f"{contrast.subject.segment}: " if contrast.subject.segment else ""
    share, other = whole_percent(contrast.share.value), whole_percent(contrast.other.value)
    if not contrast.when:
        return f"{place}{subject_name(contrast.subject)} in {share} of {contrast.whole}, against {other} elsewhere."
    verb = "rose" if contrast.is_higher else "fell"
    return (
        f"{place}{subject_name(contrast.subject)} {verb} from {other} of {contrast.whole} to {share} {contrast.when}."
    )


def problem_sentence(problem: Problem) -> str:
    texts, change = problem.texts, problem.trend and problem.trend.change
    place = f"{problem.segment}: " if problem.segment else ""
    sentence = f"{place}{problem.topic}, in {texts.count:,} of {texts.total:,} texts"
    if not change or not change.beyond_chance:
        return f"{sentence}."
    return f"{sentence}, {change_words(change)}."


def change_words(change: Contrast) -> str:
    shares = f"from {whole_percent(change.other.value)} to {whole_percent(change.share.value)}"
    return (
        f"{'up' if change.is_higher else 'down'} {shares}{' of mentions' if change.of_mentions else ''} {change.when}"
    )


def reliability_sentence(reliability: Reliability | None) -> str:
    if reliability is None:
        return "The labels came with the file, so there is no model to rate."
    if reliability.source == "confidence":
        return f"Mean confidence {reliability.value:.2f}. That is the model's own estimate, not a test."
    right = round(reliability.value * reliability.answers)
    found = "" if reliability.recall is None else f" It found {reliability.recall:.0%} of the true ones."
    caution = " (too few to be sure)" if reliability.answers < _FEW_ANSWERS else ""
    return f"On held-out texts, the model was right in {right:,} of {reliability.answers:,} cases{caution}.{found}"


def understood(corpus: Corpus) -> list[tuple[str, str | None]]:
    """What was taken for what."""
    by = corpus.by and f"{corpus.by} ({len(corpus.segments):,} values)"
    lines = [("Dates", corpus.date_column), ("Compared by", by), ("Rating", corpus.rating_column)]
    for side in Polarity:
        if labels := [label for label, polarity in corpus.polarities.items() if polarity is side]:
            shown = ", ".join(labels[:12]) + (", …" if len(labels) > 12 else "")
            lines.append((SIDE_NAMES[side], shown))
    return lines


def signed(value: float, decimals: int = 0) -> str:
    rounded = round(value, decimals)
    return f"{rounded:+.{decimals}f}".replace("-", "\N{MINUS SIGN}") if rounded else f"{0:.{decimals}f}"
