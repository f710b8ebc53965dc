"""A text with its evidence marked."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from sayso.schema import Evidence


def highlighted(text: str, evidence: Iterable[Evidence] = (), *, limit: int | None = None) -> Markup:
    """The escaped text, with a <mark> around each span. Past `limit` letters, only the part around the first span."""
    spans = [(span.start, span.end) for span in evidence]
    first, last = _excerpt(len(text), spans, limit)
    parts = [Markup("… ")] if first else []
    done = first
    for start, end in sorted(spans):
        start, end = max(start, done), min(end, last)
        if start < end:
            parts += [escape(text[done:start]), Markup("<mark>{}</mark>").format(text[start:end])]
            done = end
    parts.append(escape(text[done:last] + (" …" if last < len(text) else "")))
    return Markup('<span class="quoted">{}</span>').format(Markup().join(parts))


def _excerpt(length: int, spans: Sequence[tuple[int, int]], limit: int | None) -> tuple[int, int]:
    if limit is None or length <= limit:
        return 0, length
    start, end = spans[0] if spans else (0, 0)
    before = max(0, limit - (end - start)) // 2
    first = max(0, min(start - before, length - limit))
    return first, first + limit
