"""What to change in a text so that it reads as a browser would show it."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser

Edit = tuple[int, int, str]  # a span, and what takes its place

_PARAGRAPHS = "p|h[1-6]|blockquote|table|ul|ol|hr|pre"
_LINES = "br|div|li|tr|td|th|dd|dt|section|article|header|footer|center"
_UNSEEN = "head|style|script|title|xml"
_OTHERS = (
    "html|body|meta|link|a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|code|mark|del|ins|strike|wbr|tbody|thead"
    r"|tfoot|col|colgroup|caption|dl|figure|label|abbr|cite|[ovw]:\w+"
)
_ATTRIBUTES = r"(?:\s[^<>=]*=[^<>]*|\s*/?)"
# People write "<3", "<sigh>" and "Ann <ann@example.com>" too.
_TAG = rf"(?:/?(?:{_PARAGRAPHS}|{_LINES}|{_UNSEEN}|{_OTHERS}){_ATTRIBUTES}>|!--|!doctype[^<>]*>|\?xml[^<>]*>)"
_ANY_TAG = re.compile(f"<{_TAG}", re.IGNORECASE)
_NOT_MARKUP = re.compile(rf"<(?!{_TAG})|[&\n]", re.IGNORECASE)
_LAID_OUT = re.compile(r"<(p|div|td)\b", re.IGNORECASE)
_NOT_THE_WRITERS = re.compile(r"^blockquote .*(cite|quote)|(gmail_|moz-|ms-outlook-mobile-)signature|display: ?none")
_ENTITY = re.compile(r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32};)")


def tag_edits(text: str) -> list[Edit]:
    if "<" not in text or not _ANY_TAG.search(text):
        return []
    parser = _Shown()
    # With nothing to decode and a single line, the parser's column is an offset into the text.
    flat = _NOT_MARKUP.sub(" ", text)
    # A comment that never ends would swallow the words after it, and takes the parser long.
    closed = max(0, flat.rfind("-->"))
    parser.feed(flat[:closed] + flat[closed:].replace("<!--", "    "))
    parser.close()
    edits, done = [], 0
    is_laid_out = _LAID_OUT.search(text)
    for start, end, breaks in parser.runs:
        if text[start:end].strip() or not breaks:
            edits.append((done, start, "\n" * min(breaks, 2) if done else ""))
            if is_laid_out:
                edits += [(*gap.span(), " ") for gap in re.compile(r"[\r\n]\s*").finditer(text, start, end)]
            done = end
    return [*edits, (done, len(text), "")]


def entity_edits(text: str) -> list[Edit]:
    found = _ENTITY.finditer(text) if "&" in text else ()
    known = (entity for entity in found if entity[1][0] == "#" or entity[1] in html5)
    return [(*entity.span(), unescape(f"&{entity[1]}").replace("\xa0", " ")) for entity in known]


class _Shown(HTMLParser):
    """Finds the runs of text that are shown, each with the number of line breaks since the last words."""

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[tuple[int, int, int]] = []
        self._breaks = 0
        self._hiding, self._depth = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        described = " ".join([tag, *(value or "" for name, value in attrs if name in ("class", "type", "style"))])
        can_hide = tag in ("div", "span", "blockquote") and _NOT_THE_WRITERS.search(described)
        if not self._depth and (can_hide or re.fullmatch(_UNSEEN, tag)):
            self._hiding = tag
        elif not self._depth:
            self._hiding = ""
        self._depth += tag == self._hiding
        self._breaks += tag == "br"
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._depth -= bool(self._depth) and tag == self._hiding
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._depth:
            start = self.getpos()[1]
            self.runs.append((start, start + len(data), self._breaks))
            self._breaks = 0 if data.strip() else self._breaks

    def _break_at(self, tag: str) -> None:
        self._breaks = max(self._breaks, 2 if re.fullmatch(_PARAGRAPHS, tag) else int(bool(re.fullmatch(_LINES, tag))))
