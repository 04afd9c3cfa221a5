"""Formats prose, reports and facts as Markdown, for the single file and for the vault."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from vigilance_desktop.import_export.story import get_report_lines
from vigilance_desktop.import_export.typed_markdown import MentionFormatter, format_typed_text
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.model.reports import Report
from vigilance_desktop.rules.report_text import format_report_heading
from vigilance_desktop.text.markdown import IMAGE_REFERENCE, Span

# Takes an image's id and its caption.
ImageFormatter = Callable[[str, str], str]


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$]|%(?=%)|=(?==)", r"\\\g<0>", text)


def escape_line(text: str) -> str:
    return escape_markdown(" ".join(text.split()))


def format_lines(escaped: str, prefix: str) -> str:
    """Return `escaped` with hard line breaks, and with any Markdown syntax at the start of a line escaped."""

    def escape_line_start(line: str) -> str:
        line = re.sub(r"^[-+=]", r"\\\g<0>", re.sub(r"^(\d+)([.)])", r"\1\\\2", line.rstrip()))
        return re.sub(r"^[ \t]+", lambda indent: "&nbsp;" * len(indent[0]), line)

    return f"  \n{prefix}".join(map(escape_line_start, escaped.splitlines()))


def format_heading(text: str, level: int) -> str:
    return f"{'#' * level} {escape_line(text)}\n\n"


def format_paragraph(text: str) -> str:
    return format_lines(escape_markdown(text), "") + "\n\n" if text.strip() else ""


def format_facts(facts: list[tuple[str, str]]) -> str:
    items = (f"- **{escape_line(label)}:** {format_lines(escape_markdown(value), '  ')}\n" for label, value in facts)
    return "".join(items) + "\n" if facts else ""


def _format_spans(spans: list[Span]) -> Iterator[str]:
    for styles, run in groupby(spans, lambda span: span.styles):
        text = "".join(span.text for span in run)
        marks = "**" * ("strong" in styles) + "*" * ("em" in styles)
        body = text.strip()
        yield text.replace(body, marks + escape_markdown(body) + marks, 1) if body else text


def format_report(report: Report, callout_type: str = "") -> str:
    """Format `report` as a quotation, or as an Obsidian callout. A case's text is story, so it is not quoted."""
    heading = escape_line(format_report_heading(report))
    texts = ["".join(_format_spans(spans)) for spans in get_report_lines(report)]
    if report.kind == "case":
        return "".join(f"{text}\n\n" for text in [f"**{heading}**", *(format_lines(text, "") for text in texts)])
    first_line = f"> [!{callout_type}] {heading}\n" if callout_type else f"> **{heading}**  \n"
    return (first_line + "  \n".join("> " + format_lines(text, "> ") for text in texts)).rstrip() + "\n\n"


def generate_prose(
    entry: JournalEntry, names: Mapping[str, str], format_mention: MentionFormatter, format_image: ImageFormatter
) -> Iterator[str]:
    """Yield the text of `entry` as typed, and each of its images as a separate chunk."""
    pieces, links = IMAGE_REFERENCE.split(entry.text), dict(entry.links)
    for start in range(0, len(pieces), 3):
        yield format_typed_text(pieces[start], links, names, format_mention)
        if start + 1 < len(pieces):
            yield format_image(pieces[start + 2], pieces[start + 1])
