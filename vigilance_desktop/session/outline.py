"""The journal's outline: its chapters, missions and headings."""

from typing import NamedTuple

from vigilance_desktop.model.journal import CHAPTERS, HEADING_LINE, HEADINGS, MEMOS, JournalEntry
from vigilance_desktop.model.redaction import apply_redactions
from vigilance_desktop.rules.report_text import format_report_heading
from vigilance_desktop.storage.journal import JournalReader

MAX_OUTLINE_ITEMS = 300


class OutlineItem(NamedTuple):
    """`offset` is the index of a heading within the text of `entry`."""

    entry: JournalEntry
    title: str
    depth: int
    offset: int = 0


def list_outline(journal: JournalReader) -> list[OutlineItem]:
    """Return the newest items of each kind, in the order of the journal."""
    topics = (CHAPTERS, MEMOS, HEADINGS)
    entries = [entry for topic in topics for entry in journal.list_before(None, MAX_OUTLINE_ITEMS, topic)]
    items = []
    for entry in sorted(entries, key=lambda entry: entry.position):
        if entry.report and entry.report.kind == "chapter":
            items.append(OutlineItem(entry, format_report_heading(entry.report), 0))
        elif entry.report:
            items.append(OutlineItem(entry, apply_redactions(entry.report).title, 1))
        for match in HEADING_LINE.finditer(entry.text):
            items.append(OutlineItem(entry, match[2].replace("*", ""), len(match[1]), match.start()))
    return items
