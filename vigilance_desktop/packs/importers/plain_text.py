"""Converts the Markdown and HTML of imported content to plain text."""

import re
from functools import cache
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_MARKUP_PATTERN = re.compile(r"[*_`<&\[\\|\n~]|^\s*[#>-]")
_BLOCK_TAGS = {
    "p",
    "br",
    "div",
    "ul",
    "ol",
    "li",
    "table",
    "tr",
    "blockquote",
    "pre",
    "hr",
    *(f"h{number}" for number in range(1, 7)),
}
_BOLD_TAGS = {"a", "b", "strong"}
_OTHER_TAGS = {"i", "em", "u", "s", "span", "code", "img", "td", "th", "thead", "tbody", "sub", "sup", "small", "font"}


class _TextExtractor(HTMLParser):
    """A tag that is not known HTML, such as `<name>`, stays as text."""

    def __init__(self, bold_marker: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._bold_marker, self._bold_depth, self._cell_count = bold_marker, 0, 0
        self._list_counters: list[int | None] = []
        self._is_at_item_start = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCK_TAGS and not (tag == "p" and self._is_at_item_start):
            self.pieces.append("\n")
            self._cell_count *= tag != "tr"
        if tag in ("ul", "ol"):
            start = dict(attrs).get("start") or "1"
            self._list_counters.append(int(start[:9]) if tag == "ol" and start.isdecimal() else None)
        elif tag == "li":
            number = self._list_counters[-1] if self._list_counters else None
            self.pieces.append("• " if number is None else f"{number}. ")
            self._is_at_item_start = True
            if number is not None:
                self._list_counters[-1] = number + 1
        elif tag in ("td", "th"):
            self.pieces.append(" · " * bool(self._cell_count))
            self._cell_count += 1
        elif tag in _BOLD_TAGS:
            self.pieces.append("" if self._bold_depth else self._bold_marker)
            self._bold_depth += 1
        elif tag == "img":
            self.pieces.append(dict(attrs).get("alt") or "")
        elif tag not in _BLOCK_TAGS | _OTHER_TAGS:
            self.pieces.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCK_TAGS:
            self.pieces.append("\n")
        if tag in ("ul", "ol") and self._list_counters:
            self._list_counters.pop()
        elif tag in _BOLD_TAGS and self._bold_depth:
            self._bold_depth -= 1
            self.pieces.append("" if self._bold_depth else self._bold_marker)

    def handle_data(self, data: str) -> None:
        if data.strip() or not self._is_at_item_start:
            self._is_at_item_start = False
            self.pieces.append(data.replace("\n", " "))


@cache
def _get_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable(["code", "reference"])


def convert_html(html: str, bold_marker: str = "") -> str:
    extractor = _TextExtractor(bold_marker)
    extractor.feed(html)
    extractor.close()
    lines = (" ".join(line.split()) for line in "".join(extractor.pieces).split("\n"))
    return "\n".join(filter(None, lines))


def convert_markdown(text: str, bold_marker: str = "", *, inline: bool = False) -> str:
    """Return `text` without markup or link addresses. Links and strong text are wrapped in `bold_marker`.

    With `inline`, the start of a line has no meaning, as in a table cell.
    """
    if not _MARKUP_PATTERN.search(text):
        return text.strip()
    return convert_html(_get_parser().renderInline(text) if inline else _get_parser().render(text), bold_marker)
