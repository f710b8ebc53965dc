"""Which columns are the labels: those that options name, those that a model expects, or the likeliest ones."""

from collections.abc import Sequence
from dataclasses import replace

from sayso.datasets.labels.origin import ORIGIN_COLUMN
from sayso.datasets.layout.candidates import Candidate, Format, Strength, changes_within_a_text, find_candidates
from sayso.datasets.layout.columns import LABEL_ROLES, Column
from sayso.datasets.layout.expected import matching_names, matching_schema
from sayso.datasets.layout.loaded import LoadedTable
from sayso.datasets.layout.messages import ambiguity_error, check_headings, no_labels_error
from sayso.datasets.layout.ratings import holds_ratings, usual_ratings
from sayso.datasets.layout.terms import term_columns, terms_error
from sayso.errors import Message, SaysoError
from sayso.schema import Finding, Schema, Task, text_key
from sayso.tables.column_roles import PREDICTED, ColumnRole, names_a_rating, names_a_variant, names_a_visit, role_of
from sayso.tables.options import ReadOptions
from sayso.text.wording import listed, quoted

_FORMATS = {
    Task.MULTI_CLASS: (Format.LABELS,),
    Task.MULTI_LABEL: (Format.LABELS, Format.FLAGS),
    Task.REVIEW: (Format.CATEGORIES, Format.MENTION_ROWS, Format.MENTION_LISTS),
}
NO_LABELS = Candidate(Format.LABELS, ())


def choose_labels(
    loaded: LoadedTable, options: ReadOptions, like: Schema | None, names: Sequence[str], *, keep_empty: bool = False
) -> Candidate:
    """With the `names` of a categories file, there may be no labels. `keep_empty` keeps every unused category."""
    table, text, given, task = loaded.table, loaded.text, loaded.given, like.task if like else options.task
    if options.label_columns:
        return as_named(text, _named_columns(loaded, options.label_columns), task)
    terms = term_columns(text, given, [*names, *(like.questions if like else ())])
    if terms and names and not any(column.role is ColumnRole.CATEGORY for column in given if column not in terms):
        return NO_LABELS
    candidates = _likeliest(loaded, [column for column in given if column not in terms], task, like, names)
    if terms and not names and not any(one.format in _FORMATS[Task.REVIEW] and one.columns[1:] for one in candidates):
        raise terms_error(table.name, terms[0])
    if not candidates and names:
        return NO_LABELS
    if not candidates and (only := _only_other_column(given)) and task is not Task.REVIEW:
        candidates = [Candidate(Format.LABELS, (only,))]
        message = "Took {column} for the labels, since it is the only column beside the texts."
        table.findings.append(Finding("only-column", "notice", Message(message, column=quoted(only.heading))))
    if not candidates:
        raise no_labels_error(table, text, given, task)
    if len(candidates) > 1:
        raise ambiguity_error(table, candidates, task)
    check_headings(table, candidates[0])
    return candidates[0] if like else _with_unused_categories(candidates[0], loaded.columns, keep_empty)


def holds_labels(loaded: LoadedTable, options: ReadOptions) -> bool:
    """Columns that could only just be labels, such as a "Trip type" beside stars, are a raw export's details."""
    if options.label_columns:
        return True
    given = loaded.given
    ratings = [column for column in given if holds_ratings(column.heading, column.counts.elements())]
    if ratings and options.task is None:
        given = [column for column in given if column not in ratings and not _is_about_the_visit(column, given)]
    candidates = _likeliest(loaded, given, options.task, None, ())
    strength = max((each.strength for each in candidates), default=Strength.LAST_RESORT)
    if strength is Strength.CLEAR:
        return True
    if len(candidates) != 1:
        return strength is Strength.LIKELY and not ratings
    first, *others = candidates[0].columns
    is_a_kind_of_thing = first.role is ColumnRole.TOPIC and role_of(first.heading.replace("_", " ").split()[0]) is None
    only_recurs = strength is Strength.POSSIBLE and options.task is None
    return bool(strength) and not (ratings and not others and (is_a_kind_of_thing or only_recurs))


def _is_about_the_visit(column: Column, columns: Sequence[Column]) -> bool:
    """The kind of visit, or the reviewer's stars for one part of it. Codes such as 0, 1 and 2 are no stars."""
    if column.holds_sentiment_words or (column.is_numeric and any(other.is_signed for other in columns)):
        return False
    is_stars = column.role not in LABEL_ROLES and max(usual_ratings(column.counts.elements()), default=0) > 3
    return is_stars or (not column.is_numeric and names_a_visit(column.heading))


def _likeliest(
    loaded: LoadedTable, given: Sequence[Column], task: Task | None, like: Schema | None, names: Sequence[str]
) -> list[Candidate]:
    text, export = loaded.text, loaded.export
    if made := [column for column in given if export and column.heading in export.labels]:
        if len(made) == 1 or task is Task.MULTI_LABEL:
            return [as_named(text, made, task)]
        given = made
    marks = next((column for column in loaded.columns if column.heading == ORIGIN_COLUMN), None)
    if marks and (unmarked := [at for at, cell in enumerate(marks.cells) if not cell.strip()]):
        # The columns that only picked rows brought along are their details.
        given = [one for one in given if one.is_empty or any(one.cells[at].strip() for at in unmarked)]
    candidates = _candidates(text, given, task, like)
    if names:
        candidates = matching_names(text, given, candidates, task, names)
    elif task is None:
        candidates = _without_variants(candidates, given)
    best = max((each.strength for each in candidates), default=None)
    candidates = [each for each in candidates if each.strength == best]
    if loaded.predicted:
        return _beside_predictions(candidates, given, as_named(text, loaded.predicted, task), marks)
    return candidates


def _named_columns(loaded: LoadedTable, wanted: Sequence[str]) -> list[Column]:
    table, keys = loaded.table, set(map(text_key, loaded.table.header))
    only_predicted = [name for name in wanted if text_key(name) not in keys and text_key(PREDICTED + name) in keys]
    headings = dict.fromkeys(table.find(PREDICTED + name if name in only_predicted else name) for name in wanted)
    if both := headings.keys() & {loaded.text.heading, *table.text_columns}:
        message = "{column} cannot be both the text and a label. Check {@label_columns}."
        raise SaysoError("bad-option", message, column=quoted(min(both)))
    return [loaded.columns[table.header.index(heading)] for heading in headings]


def _without_variants(candidates: list[Candidate], columns: Sequence[Column]) -> list[Candidate]:
    """Nothing says that a shop's colours or models are labels but that they recur."""
    weak = [each for each in candidates if each.format is Format.LABELS and each.strength <= Strength.POSSIBLE]
    variants = [each for each in weak if len(columns) > 1 and names_a_variant(each.columns[0].heading)]
    has_ratings = any(names_a_rating(column.heading) and column.is_full for column in columns)
    if has_ratings and any(column.holds_dates for column in columns) and all(each.columns[0].is_full for each in weak):
        variants = weak
    return [each for each in candidates if each not in variants]


def _with_unused_categories(candidate: Candidate, columns: Sequence[Column], anywhere: bool) -> Candidate:
    """An empty column between categories is a category that no text has mentioned yet."""
    if candidate.format is not Format.CATEGORIES:
        return candidate
    chosen = set(candidate.columns)
    places = [place for place, column in enumerate(columns) if column in chosen]
    chosen.update(
        column for column in (columns if anywhere else columns[places[0] : places[-1]]) if column.is_unused_category
    )
    return replace(candidate, columns=tuple(column for column in columns if column in chosen))


def _only_other_column(columns: Sequence[Column]) -> Column | None:
    """A table of nothing but texts and stars asks for the stars to be learnt."""
    others = [column for column in columns if not (column.unheaded and (column.is_counter or column.is_empty))]
    return others[0] if len(others) == 1 and others[0].could_be_labels and len(others[0].counts) > 1 else None


def as_named(text: Column, columns: Sequence[Column], task: Task | None) -> Candidate:
    """The format of columns that are known to be the labels."""
    chosen = tuple(columns)
    filled = [column for column in columns if column.counts]
    if len(columns) == 1:
        if columns[0].holds_mentions and task in (None, Task.REVIEW):
            return Candidate(Format.MENTION_LISTS, chosen)
        if task is Task.MULTI_LABEL and columns[0].holds_flags and columns[0].role not in LABEL_ROLES:
            return Candidate(Format.FLAGS, chosen)
        return Candidate(Format.CATEGORIES if task is Task.REVIEW else Format.LABELS, chosen)
    if task is Task.MULTI_CLASS:
        message = "A multi-class task has one label column; found {columns}. Name one with {@label_columns}."
        raise SaysoError("bad-option", message, columns=listed(quoted(column.heading) for column in columns))
    flags = [column for column in filled if column.holds_flags]
    if task is Task.MULTI_LABEL:
        flags = [column for column in filled if column.holds_flags or column.counts.keys() <= {"-1", "0", "1"}]
        return Candidate(Format.FLAGS if 2 * len(flags) >= len(filled) else Format.LABELS, chosen)
    if task is None and filled and flags == filled and not columns[0].heading.startswith(PREDICTED):
        return Candidate(Format.FLAGS, chosen)
    return _as_mention_rows(text, chosen) or Candidate(Format.CATEGORIES, chosen)


def _as_mention_rows(text: Column, columns: tuple[Column, ...]) -> Candidate | None:
    if len(columns) != 2 or columns[0].heading.startswith(PREDICTED):
        return None
    category, sentiment = sorted(columns, key=lambda column: column.could_be_sentiments)
    if not category.counts or category.holds_sentiments or category.counts.keys() & sentiment.counts.keys():
        return None
    is_plain = sentiment.could_be_sentiments or changes_within_a_text(text, category)
    return Candidate(Format.MENTION_ROWS, (category, sentiment)) if is_plain and not category.is_numeric else None


def _candidates(text: Column, columns: Sequence[Column], task: Task | None, like: Schema | None) -> list[Candidate]:
    candidates = find_candidates(text, columns)
    if like and (expected := matching_schema(columns, candidates, like)):
        return [expected]
    if task is None:
        return [_with_empty_categories(candidate, columns) for candidate in candidates]
    fitting = [candidate for candidate in candidates if candidate.format in _FORMATS[task]]
    for candidate in candidates:
        first, last, strength = candidate.columns[0], candidate.columns[-1], candidate.strength
        keys = {key for column in candidate.columns for key in column.counts}
        if task is Task.REVIEW and candidate.format is Format.FLAGS:
            fitting.append(replace(candidate, format=Format.CATEGORIES))
        elif task is Task.MULTI_LABEL and candidate.format is Format.CATEGORIES and keys == {"-1", "0", "1"}:
            fitting.append(replace(candidate, format=Format.FLAGS))  # -1 is "not scored"
        elif task is Task.REVIEW and candidate.format is Format.LABELS and not like:
            fitting.append(Candidate(Format.CATEGORIES, (first,), min(strength, Strength.POSSIBLE)))
        elif task is not Task.REVIEW and candidate.format is Format.MENTION_ROWS and strength is Strength.CLEAR:
            fitting += [Candidate(Format.LABELS, (first,)), Candidate(Format.LABELS, (last,))]
    return fitting


def _with_empty_categories(candidate: Candidate, columns: Sequence[Column]) -> Candidate:
    """A column of sentiments beside categories that nobody has filled yet is a category too."""
    first = candidate.columns[0]
    has_blank_siblings = any(column.role is None and not column.counts and not column.unheaded for column in columns)
    is_sentiments = candidate.format is Format.LABELS and first.role not in LABEL_ROLES and first.holds_sentiments
    return replace(candidate, format=Format.CATEGORIES) if is_sentiments and has_blank_siblings else candidate


def _beside_predictions(
    candidates: list[Candidate], given: Sequence[Column], predicted: Candidate, marks: Column | None
) -> list[Candidate]:
    """`predicted:` columns are the labels only where there are no others."""
    names = {text_key(column.name) for column in predicted.columns}
    if truth := tuple(column for column in given if text_key(column.name) in names and column.could_be_labels):
        same = [candidate for candidate in candidates if set(truth) & set(candidate.columns)]
        return same or [replace(predicted, columns=truth)]
    if not candidates or candidates[0].strength is Strength.LAST_RESORT:
        return [predicted]
    if marks:  # a file from `pick` or `label`, alone or below rows with labels of their own
        return [predicted] if marks.distinct.total() == len(marks.cells) else candidates
    return candidates if candidates[0].strength is Strength.CLEAR else [*candidates, predicted]
