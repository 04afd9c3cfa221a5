"""The markdown-it parser for the journal's dialect. It is slow to import, so import this module on first use."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline

_BLOCK_RULES = ["heading", "list", "blockquote", "hr", "table"]
_INLINE_RULES = ["emphasis", "strikethrough", "backticks", "escape", "newline", "link"]
_WIKILINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_MAX_PENDING_LENGTH = 1000


class _JournalParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


def _parse_wikilink(state: StateInline, silent: bool) -> bool:
    """Keep a `[[wikilink]]` as literal text, with any style markers in it."""
    if match := _WIKILINK.match(state.src, state.pos, state.posMax):
        if not silent:
            state.pending += match[0]
        state.pos = match.end()
    return bool(match)


def _flush_pending_text(state: StateInline, silent: bool) -> bool:
    """Bound `state.pending`, which markdown-it copies for each punctuation character that it appends."""
    if not silent and len(state.pending) > _MAX_PENDING_LENGTH and not state.pending.endswith(" "):
        state.pushPending()
    return False


def _parse_table(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Parse a table, and append a row's excess cells to its last cell. GFM would drop their text."""
    first_index = len(state.tokens)
    if not table(state, start_line, end_line, silent):
        return False
    cells: list[str] = []
    column_count = 0
    for index, token in enumerate(state.tokens[first_index:], first_index):
        if token.type == "tr_open" and token.map:
            cells, column_count = escapedSplit(getLine(state, token.map[0]).strip().removeprefix("|")), 0
        elif token.type == "inline":
            column_count += 1
        elif token.type == "tr_close" and "".join(cells[column_count:]).strip():
            state.tokens[index - 2].content = "|".join(cells[column_count - 1 :]).removesuffix("|").strip()
    return True


@cache
def get_parser() -> MarkdownIt:
    parser = _JournalParser("zero").enable([*_BLOCK_RULES, *_INLINE_RULES])
    parser.block.ruler.at("table", _parse_table, {"alt": ["paragraph"]})
    parser.inline.ruler.before("link", "wikilink", _parse_wikilink)
    parser.inline.ruler.before("text", "flush_pending", _flush_pending_text)
    return parser


@cache
def _get_commonmark_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    parser.inline.ruler.before("text", "flush_pending", _flush_pending_text)
    return parser


def contains_html(text: str) -> bool:
    """Return whether another program, which parses `text` as CommonMark with tables, finds raw HTML in it."""
    tokens = _get_commonmark_parser().parse(text)
    return any(item.type.startswith("html") for token in tokens for item in (token, *(token.children or ())))


@cache
def get_emphasis_parser() -> MarkdownIt:
    parser = MarkdownIt("zero").enable("emphasis")
    parser.inline.ruler.before("text", "flush_pending", _flush_pending_text)
    return parser
