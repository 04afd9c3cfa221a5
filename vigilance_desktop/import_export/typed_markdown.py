"""Exports the Markdown that a user typed. Only mentions, raw HTML and links that the app does not follow change."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from vigilance_desktop.text.markdown import Span, split_mentions

# Takes a mention, and whether it is in a table.
MentionFormatter = Callable[[Span, bool], str]

_WEB_SCHEME = r"(?i:https?://|mailto:)"
_CODE_SPAN = r"(?<![`\\])(?P<ticks>`++).{1,1000}?(?<!`)(?P=ticks)(?!`)"
_HTML_START = rf"<(?=[A-Za-z/!?])(?!{_WEB_SCHEME}[^\s<>]*+>)"
_LITERAL = re.compile(rf"{_CODE_SPAN}|\[\[[^\[\]]++\]\]|https?://[^\s|)]++")
_UNSAFE = re.compile(
    rf"{_CODE_SPAN}|\\.|(?P<unsafe>{_HTML_START}|(?<=\])\((?!<?{_WEB_SCHEME}))"
    rf"|(?P<label>^[ >]*+\[(?!\^)[^\[\]<]++\])(?=:(?! *+{_WEB_SCHEME}))"
)
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)")
_TABLE_DELIMITER = re.compile(r"^(?=.*\|)(?=.*-)[-:|> \t]++$", re.MULTILINE)


def _escape_match(match: re.Match[str]) -> str:
    if match["label"]:  # A link reference definition would be invisible.
        return match[0] + "\\"
    return "\\" + match[0] if match["unsafe"] else match[0]


def _replace_mentions(line: str, split_span: Callable[[Span], Iterator[Span]], convert: Callable[[Span], str]) -> str:
    pieces: list[str] = []
    start = 0
    for literal in [*_LITERAL.finditer(line), None]:
        for span in split_span(Span(line[start : literal.start() if literal else None])):
            if span.link and pieces and pieces[-1].endswith("!"):  # `![[Name]]` would embed the note.
                pieces[-1] = pieces[-1].removesuffix("!").removesuffix("\\") + "\\!"
            pieces.append(convert(span) if span.link else span.text)
        if literal:
            pieces.append(literal[0])
            start = literal.end()
    return "".join(pieces)


def _escape_remaining_html(text: str) -> str:
    """Escape HTML even in code, if a CommonMark parser does not take that code for code."""
    if not any(match[0] == "<" for match in re.finditer(rf"\\.|{_HTML_START}", text)):
        return text
    from vigilance_desktop.text.markdown_parser import contains_html

    if not contains_html(text):
        return text
    return re.sub(rf"\\.|{_HTML_START}", lambda match: "\\<" if match[0] == "<" else match[0], text)


def format_typed_text(
    text: str, links: Mapping[str, str], names: Mapping[str, str], format_mention: MentionFormatter
) -> str:
    """Return `text` as Markdown blocks, followed by a blank line. `links` maps each mention to its target's id."""
    lines, fence = [], ""
    has_table = "|" in text and bool(_TABLE_DELIMITER.search(text))
    split_span = partial(split_mentions, links=links, names=names)
    for line in re.split(r"\r\n?|\n", text.strip("\r\n")):
        if fence:
            fence = "" if re.fullmatch(rf" {{0,3}}{fence}{fence[0]}*+[ \t]*", line) else fence
            lines.append(line)
        elif opening := _FENCE.match(line):
            fence, indent = opening[1], line[: opening.start(1)]
            lines.append(line)
        else:
            is_in_table = has_table and "|" in line
            convert = partial(lambda flag, span: format_mention(span, flag), is_in_table)
            linked_line = _replace_mentions(line, split_span, convert) if links and "@" in line else line
            lines.append(_UNSAFE.sub(_escape_match, linked_line))
    if fence:  # An unclosed code block would contain all the following entries.
        lines.append(indent + fence)
    return _escape_remaining_html("\n".join(lines)) + "\n\n" if text.strip() else ""
