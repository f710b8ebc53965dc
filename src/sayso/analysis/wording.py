"""Insights in words, for the page, the workbook and the terminal alike."""

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import day_name
from sayso.analysis.collection.selection import Selection, Tone
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.problems.ranking import Problem
from sayso.analysis.shares.reliability import Reliability
from sayso.text.wording import listed

SIDE_NAMES = {Tone.BAD: "Complaints", Tone.NEUTRAL: "Neutral", Tone.GOOD: "Praise", None: "Mentions"}
_OPENINGS = {Tone.BAD: "Complaints about", Tone.NEUTRAL: "Neutral remarks on", Tone.GOOD: "Praise for"}
# Below this many held-out answers, the share that was right is little more than a hint.
_FEW_ANSWERS = 20


def subject_name(selection: Selection) -> str:
    """As in "Complaints about fit"."""
    if selection.label:
        about = f" on {selection.category}" if selection.category else ""
        return f"The label {selection.label}{about}"
    if selection.category or selection.tone:
        return f"{_OPENINGS[selection.tone] if selection.tone else 'Mentions of'} {selection.category or 'anything'}"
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
    moved = f"{'rose' if contrast.is_higher else 'fell'} from {other} of {contrast.whole} to {share}"
    return f"{place}{subject_name(contrast.subject)} {moved} {contrast.when}."


def problem_sentence(problem: Problem) -> str:
    texts, change = problem.texts, problem.trend and problem.trend.change
    place = f"{problem.segment}: " if problem.segment else ""
    sentence = f"{place}{problem.topic}, in {texts.count:,} of {texts.total:,} texts"
    return f"{sentence}, {change_words(change)}." if change and change.beyond_chance else f"{sentence}."


def change_words(change: Contrast) -> str:
    way, whole = "up" if change.is_higher else "down", " of mentions" if change.of_mentions else ""
    return f"{way} from {whole_percent(change.other.value)} to {whole_percent(change.share.value)}{whole} {change.when}"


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
    for side in Tone:
        if labels := [label for label, tone in corpus.tones.items() if tone is side]:
            lines.append((SIDE_NAMES[side], listed(labels, 12)))
    return lines


def signed(value: float, decimals: int = 0) -> str:
    rounded = round(value, decimals)
    return f"{rounded:+.{decimals}f}".replace("-", "\N{MINUS SIGN}") if rounded else f"{0:.{decimals}f}"
