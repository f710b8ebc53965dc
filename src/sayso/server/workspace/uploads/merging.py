"""Bringing a file's rows into a project that may hold some of them already. Call it inside `projects.locked`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sayso.datasets.split import split
from sayso.errors import SaysoError
from sayso.schema import Example, Task
from sayso.serialization import to_json
from sayso.server.workspace.models import Project, Row, Split, Upload, UploadChange
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.reading import askable
from sayso.server.workspace.rows.writing import Content
from sayso.server.workspace.storage import chunks, digest
from sayso.server.workspace.versions.training import TEST_SHARE
from sayso.tables.column_roles import SPLIT_COLUMN, is_output

RANDOM = "random"
# Many people write "Great!". A shorter text than this is the same row only if its other columns agree too.
DISTINCTIVE_LENGTH = 20


def merge(project: Project, upload: Upload, incoming: Sequence[Content], id_column: str | None) -> None:
    """Labelled contents come in as train; `upload.split` decides where they end."""
    stated = [content.columns.get(SPLIT_COLUMN) for content in incoming]
    incoming = list(map(_without_export_columns, incoming))
    digests = [digest(content.text) for content in incoming]
    repeats = [row for chunk in chunks(set(digests)) for row in project.rows.filter(digest__in=chunk).defer("folded")]
    repeats.sort(key=lambda row: row.pk)
    matches = _match_ids(project, incoming, id_column) if id_column else {}
    _match_texts(incoming, digests, repeats, matches, id_column)
    sides = _sides(project, upload.split, stated, incoming, digests, repeats, matches)

    def placed(content: Content, key: str) -> Content:
        return content if content.split == Split.UNLABELLED else replace(content, split=sides.get(key, content.split))

    rows = list({row.pk: row for row in (*repeats, *matches.values())}.values())
    before = dict(zip((row.pk for row in rows), writing.contents_of(rows), strict=True))
    after = {row.pk: placed(before[row.pk], row.digest) for row in rows}
    for at, row in matches.items():
        after[row.pk] = placed(combine(project, before[row.pk], incoming[at], row.corrected), digests[at])
    changed = {row.pk: row for row in rows if after[row.pk] != before[row.pk]}
    writing.update(project, ((row, after[row.pk]) for row in changed.values()))
    for chunk in chunks({*changed, *(row.pk for row in matches.values())}):
        UploadChange.objects.bulk_create(
            UploadChange(upload=upload, row_id=pk, before=to_json(before[pk]) if pk in changed else None)
            for pk in chunk
        )
    new = (placed(content, digests[at]) for at, content in enumerate(incoming) if at not in matches)
    upload.added, upload.merged = len(writing.insert(project, new, upload)), len(matches)


def _without_export_columns(content: Content) -> Content:
    """What sayso wrote beside a text is no fact about it."""
    columns = {name: value for name, value in content.columns.items() if not is_output(name)}
    if columns.get(SPLIT_COLUMN) in tuple(Split):
        del columns[SPLIT_COLUMN]
    return replace(content, columns=columns)


def combine(project: Project, old: Content, new: Content, corrected: Sequence[str]) -> Content:
    """The new text, columns and labels, but for the cells that a person corrected or the file leaves unknown."""
    kept = replace(old, text=new.text, columns={**old.columns, **new.columns})
    if new.split == Split.UNLABELLED or "" in corrected:
        return kept
    side = new.split if old.split == Split.UNLABELLED else old.split
    if project.task == Task.MULTI_CLASS:
        return replace(kept, split=side, labels=new.labels)
    taken = askable(project) - new.unknown - set(corrected)
    if not taken:
        return kept
    labels = {label for label in old.labels if (label[0] or label[1]) not in taken}
    labels |= {label for label in new.labels if (label[0] or label[1]) in taken}
    unknown = askable(project) if old.split == Split.UNLABELLED else old.unknown
    return replace(kept, split=side, labels=frozenset(labels), unknown=unknown - taken)


def _match_ids(project: Project, incoming: Sequence[Content], id_column: str) -> dict[int, Row]:
    if any(id_column not in content.columns for content in incoming[:1]):
        others = ", ".join(incoming[0].columns) or "none"
        message = "The file has no column {column} beside its text and labels. It has: {others}."
        raise SaysoError("no-id-column", message, column=repr(id_column), others=others)
    given = [content.columns.get(id_column, "") for content in incoming]
    for value, count in Counter(filter(None, given)).most_common(1):
        if count > 1:
            message = "{count} rows have {value} in {column}, so it is no id. Choose another column."
            raise SaysoError("repeated-id", message, count=count, value=repr(value), column=repr(id_column))
    stored = {columns.get(id_column): pk for pk, columns in project.rows.values_list("id", "columns").iterator()}
    ids = {at: stored[value] for at, value in enumerate(given) if value and value in stored}
    rows = Row.objects.defer("folded").in_bulk(ids.values())
    return {at: rows[pk] for at, pk in ids.items()}


def _match_texts(
    incoming: Sequence[Content], digests: list[str], repeats: list[Row], matches: dict[int, Row], id_column: str | None
) -> None:
    """Add to `matches`. Each row is matched once, and first with a row whose columns are the same."""
    taken = {row.pk for row in matches.values()}
    free = [row for row in repeats if not (id_column and row.columns.get(id_column))]
    names = list(incoming[0].columns) if incoming else []

    def pair(rows: Iterable[tuple[object, Row]], wanted: Iterable[tuple[int, object]]) -> None:
        waiting = defaultdict(list)
        for key, row in reversed(list(rows)):
            if row.pk not in taken:
                waiting[key].append(row)
        for at, key in wanted:
            if at not in matches and waiting.get(key):
                matches[at] = waiting[key].pop()
                taken.add(matches[at].pk)

    pair(
        (((row.digest, *map(row.columns.get, names)), row) for row in free),
        ((at, (digests[at], *map(content.columns.get, names))) for at, content in enumerate(incoming)),
    )
    alike = (row for row in free if len(row.text) >= DISTINCTIVE_LENGTH or row.columns.keys().isdisjoint(names))
    pair(((row.digest, row) for row in alike), enumerate(digests))


def _sides(
    project: Project,
    asked: str,
    stated: Sequence[str | None],
    incoming: Sequence[Content],
    digests: list[str],
    repeats: list[Row],
    matches: dict[int, Row],
) -> dict[str, str]:
    """The side of each text. Repeats stay together, and no upload takes a row out of test."""
    labelled = [at for at, content in enumerate(incoming) if content.split != Split.UNLABELLED]
    present = [(row.digest, row.split) for row in repeats] + [(digests[at], row.split) for at, row in matches.items()]
    sides: dict[str, str] = {key: side for key, side in present if side == Split.TRAIN}
    sides.update((key, side) for key, side in present if side == Split.TEST)
    if asked == Split.TEST:
        sides.update((digests[at], Split.TEST) for at in labelled)
    elif asked == RANDOM and labelled and (schema := project.schema):
        for at in labelled:
            if (side := stated[at]) in (Split.TRAIN, Split.TEST):
                sides.setdefault(digests[at], str(side))
        new = [Example(incoming[at].text, incoming[at].labels, row=at) for at in labelled if digests[at] not in sides]
        _, held_out = split(schema, new, TEST_SHARE, seed=0)
        sides.update((digests[example.row], Split.TEST) for example in held_out)
    return sides


def keeping_corrections(project: Project, row: Row, before: Content, now: Content) -> Content:
    """The row as it was before an upload, with the cells that a person corrected as they are now."""
    if not row.corrected:
        return before
    if "" in row.corrected:
        side = before.split if Split.UNLABELLED not in (before.split, now.split) else now.split
        return replace(before, split=side, labels=now.labels, unknown=now.unknown)
    others = askable(project) - set(row.corrected)
    corrections = replace(now, text=before.text, columns=before.columns, unknown=now.unknown | others)
    return combine(project, before, corrections, corrected=())
