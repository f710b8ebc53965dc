"""Insights in words, for the page, the workbook and the terminal alike."""

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.periods import day_name
from sayso.analysis.collection.selection import Estimate, Selection
from sayso.analysis.comparisons.contrast import Contrast
from sayso.analysis.comparisons.emerging import NewIssue
from sayso.analysis.comparisons.significance import Outcome
from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import CountedIssue
from sayso.analysis.problems.ranking import Problem
from sayso.analysis.shares.basis import Method
from sayso.analysis.shares.intervals import counted_share
from sayso.analysis.shares.reliability import Reliability
from sayso.text.sentiment_words import Tone
from sayso.text.wording import counted, listed

SIDE_NAMES = {Tone.BAD: "Complaints", Tone.NEUTRAL: "Neutral", Tone.GOOD: "Praise", None: "Mentions"}
_OPENINGS = {Tone.BAD: "Complaints about", Tone.NEUTRAL: "Neutral remarks on", Tone.GOOD: "Praise for"}
# Below this many held-out answers, the share that was right is little more than a hint.
_FEW_ANSWERS = 20
AUDIT_SIZE = 100
_MIX = "Allowing for the mix of “{}”, no rise or fall can be shown."


def subject_name(selection: Selection) -> str:
    """As in "Complaints about fit"."""
    if selection.label:
        about = f" on {selection.category}" if selection.category else ""
        return f"The label {selection.label}{about}"
    if selection.category or selection.tone:
        return f"{_OPENINGS[selection.tone] if selection.tone else 'Mentions of'} {selection.category or 'anything'}"
    return "Texts" if selection.theme else "All texts"


def describe(selection: Selection) -> str:
    """A heading for the texts of a selection."""
    start, end = (day_name(day) if day else "" for day in (selection.start, selection.end))
    parts = [
        subject_name(selection),
        selection.theme and f"“{selection.theme}”",
        selection.phrase and f"“{selection.phrase}”",
        selection.segment,
        selection.not_segment and f"all but {selection.not_segment}",
        f"{start} to {end}" if start and end else (start and f"from {start}") or (end and f"up to {end}"),
        "with a rating" if selection.rated else "",
    ]
    return " · ".join(part for part in parts if part)


def whole_percent(share: float) -> str:
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 or 0.995 <= share < 0.9995 else f"{share:.0%}"


def share_range(estimate: Estimate) -> str:
    return f"{whole_percent(estimate.low).removesuffix('%')}\N{EN DASH}{whole_percent(estimate.high)}"


def with_range(estimate: Estimate) -> str:
    """As in "18% (13–24%)"."""
    return f"{whole_percent(estimate.value)} ({share_range(estimate)})"


def contrast_sentence(contrast: Contrast) -> str:
    subject, share, other = contrast.subject, with_range(contrast.share.estimate), with_range(contrast.other.estimate)
    opening = f"{subject.segment}: {subject_name(subject)}" if subject.segment else subject_name(subject)
    whole = "the texts that mention it" if contrast.of_mentions else "texts"
    if not contrast.when:
        return f"{opening} in {share} of {whole}, against {other} elsewhere."
    return f"{opening} {'rose' if contrast.is_higher else 'fell'} from {other} of {whole} to {share} {contrast.when}."


def window_words(insights: Insights) -> str:
    """The one stretch of time that every count and share is of."""
    if insights.period:
        return f"in {insights.period.name}"
    return f"from {day_name(insights.days[0])} to {day_name(insights.days[1])}" if insights.days else ""


def time_notes(insights: Insights) -> list[str]:
    """What would otherwise read as a trend."""
    timeline, notes = insights.timeline, []
    if timeline.shortfall:
        effect = "" if insights.period else ", so no rise or fall rests on it"
        name = timeline.periods[-1].name
        notes.append(f"{name[0].upper()}{name[1:]} {timeline.shortfall}{effect}.")
    if timeline.mix_shifts:
        notes.append(f"Trends allow for the shifting mix of “{insights.corpus.by}”.")
    return notes


def count_range(one: CountedIssue) -> str:
    return f"{one.low:,}\N{EN DASH}{one.high:,}"


def issue_sentence(one: CountedIssue) -> str:
    parts = [f"{one.issue.name}: {counted(one.texts.count, 'text')} ({count_range(one)})"]
    parts += [f"mostly {one.segment}"] if one.segment else []
    parts += [change_words(one.change)] if one.change else []
    if one.rating is not None and one.rating_cost is not None:
        parts.append(f"rated {one.rating:.1f} ({signed(-one.rating_cost, 2)} on the average)")
    return ", ".join(parts)


def cost_sentence(one: CountedIssue) -> str:
    """Plain arithmetic. It does not say that mending the issue would win the points back."""
    if one.rating is None or one.rating_cost is None:
        return ""
    moved = f"{abs(one.rating_cost):.2f} {'higher' if one.rating_cost > 0 else 'lower'}"
    moved = moved if round(one.rating_cost, 2) else "much the same"
    return f"These texts are rated {one.rating:.1f}. Without them, the average rating would be {moved}."


def checked_sentence(one: CountedIssue) -> str:
    people, model = one.issue.checked, one.issue.model_checked
    parts = [f"People have checked {counted(people, 'text')}."] * bool(people)
    return " ".join(parts + [f"{counted(model, 'text')} model-labelled, by a language model."] * bool(model))


def trend_sentence(insights: Insights, change: Contrast) -> str:
    if change.outcome is Outcome.MIX:
        return _MIX.format(insights.corpus.by)
    if insights.timeline.mix_shifts and not (change.beyond_chance or change.subject.segment):
        return f"No rise or fall can be shown {change.when}."  # the plain shares would show the mix
    earlier, later = (whole_percent(share.estimate.value) for share in (change.other, change.share))
    return f"{later} of texts {change.when}, against {earlier} before: {change.outcome.value}."


def rating_sentence(insights: Insights) -> str:
    if not (insights.ratings and (change := insights.ratings.change)):
        return ""
    later, earlier = change.later.mean.value, change.earlier.mean.value
    figures = f"from {earlier:.2f} to {later:.2f} {change.when}"
    return {
        Outcome.CHANGED: f"It {'rose' if later > earlier else 'fell'} {figures}.",
        Outcome.STEADY: f"It shows no clear change {change.when}.",
        Outcome.MIX: _MIX.format(insights.corpus.by),
    }.get(change.outcome, f"It went {figures}: too few ratings to tell that from chance.")


def problem_sentence(problem: Problem) -> str:
    sentence = f"{problem.topic}, in {with_range(problem.overall.estimate)} of texts"
    if worst := problem.worst:
        sentence += f"; {whole_percent(worst.share.estimate.value)} for {worst.subject.segment}"
    return sentence


def new_issue_sentence(issue: NewIssue) -> str:
    texts, earlier = issue.texts, issue.theme.earlier_share
    before = f"against {whole_percent(earlier)} before" if earlier else "against none before"
    size = f"{counted(texts.count, 'text')} of {issue.period.name}"
    return f"“{issue.theme.name}”, in {size}: {with_range(texts.estimate)}, {before}."


def change_words(change: Contrast) -> str:
    earlier, later = (whole_percent(share.estimate.value) for share in (change.other, change.share))
    return f"{'up' if change.is_higher else 'down'} from {earlier} to {later} of texts {change.when}"


def basis_sentence(insights: Insights) -> str:
    """What the shares allow for, and what that assumes."""
    corpus, basis = insights.corpus, insights.basis
    if corpus.is_all_confirmed:
        return "Every text came with its labels, so shares are plain counts. Ranges allow for the number of texts."
    confirmed = f" People's labels replace the model's in {counted(len(corpus.confirmed), 'text')}." * bool(
        corpus.confirmed
    )
    if basis.is_unmeasured:
        return (
            "These figures are the model's uncorrected counts. Their ranges allow for the number of texts, and for "
            f"how far off such counts usually are.{confirmed}"
        )
    if basis.method is Method.UNCORRECTED:
        return (
            "These figures are the model's uncorrected counts. Their ranges allow for the number of texts, and not for "
            f"the model's mistakes, which can be far larger.{confirmed}"
        )
    held_out = f"{basis.held_out_rows:,} labelled texts that were held out of its training"
    if basis.method is Method.AUDIT:
        source = f"a random sample of {basis.audit_rows:,} of these texts that people checked"
        source += f", and on {held_out}" * bool(basis.held_out_rows)
    else:
        source = f"{held_out}. That assumes that those were drawn at random from texts like these"
    coarse = " The predictions have no probabilities, so only the model's answers were used." * (
        not basis.has_probabilities
    )
    return f"Shares are corrected for the model's mistakes, as measured on {source}.{coarse}{confirmed}"


def audit_sentence(insights: Insights) -> str | None:
    """What checking a random sample would do for the range of the first problem. None if there is nothing to check."""
    corpus, basis = insights.corpus, insights.basis
    first = next((topic.problem for topic in insights.topics if topic.problem.count), None)
    if not first or corpus.is_all_confirmed or corpus.text_counted.sum() - len(corpus.confirmed) < AUDIT_SIZE:
        return None
    estimate, name = first.estimate, subject_name(first.selection)
    name = name[0].lower() + name[1:]
    if not estimate.is_corrected:
        alone = counted_share(round(estimate.value * AUDIT_SIZE), AUDIT_SIZE)
        margin = f"±{50 * (alone.high - alone.low):.0f} points or less"
        return f"That would correct every share, with a range for {name} of about {margin}."
    rows, margin_now = basis.audit_rows + basis.held_out_rows, 50 * (estimate.high - estimate.low)
    margin_then = margin_now * (rows / (rows + AUDIT_SIZE)) ** 0.5
    check = " It would also test whether these texts are like the held-out ones." * (basis.method is Method.HELD_OUT)
    if margin_now - margin_then < 0.1:
        return f"That would hardly narrow the ranges.{check}"
    return f"That would narrow the range for {name} from ±{margin_now:.1f} points to about ±{margin_then:.1f}.{check}"


def reliability_sentence(reliability: Reliability) -> str:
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
