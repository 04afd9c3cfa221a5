"""What every text export reads from a campaign: reports as lines, sections of the journal, dossiers and images."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from vigilance_desktop.i18n import _
from vigilance_desktop.import_export.scope import JournalSelection
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.journal import CHAPTERS, JournalEntry
from vigilance_desktop.model.reports import Report
from vigilance_desktop.rules.report_text import format_roll
from vigilance_desktop.session.view import CampaignView
from vigilance_desktop.text.markdown import Span, parse_emphasis

MAX_SECTION_LENGTH = 100_000  # Characters. E-readers and Obsidian are slow with longer files.


class Section(NamedTuple):
    """A chapter, or one `part` of a long one. `number` is 0 for the text before the first chapter."""

    number: int
    title: str
    date: str
    part: int = 1
    body: str = ""
    progress: float = 0


def get_report_lines(report: Report) -> list[list[Span]]:
    texts = filter(None, [format_roll(report.roll) if report.roll else "", report.text, " · ".join(report.lines)])
    return [parse_emphasis(text) if report.kind == "memo" else [Span(text)] for text in texts]


def get_image_type(data: bytes | None) -> str | None:
    """Return the media subtype of `data`, which is also its file extension, or None if it is not an image."""
    types = (("png", b"\x89PNG"), ("jpeg", b"\xff\xd8"))
    return next((name for name, magic in types if data and data.startswith(magic)), None)


def list_appendix_dossiers(view: CampaignView, selection: JournalSelection) -> list[Dossier]:
    """Return the dossiers that follow the story. In a scope, they are those that it mentions or has on file."""
    if selection.prose_only:
        return []
    if not selection.scope:
        return view.dossiers
    topics = {
        topic
        for entry, _progress in view.iterate_entries(prose_only=False, positions=selection.positions)
        for topic in entry.get_topics()
    }
    return [item for item in view.dossiers if item.id in topics or item.mystery == selection.scope.track_id]


def split_sections(section: Section, chunks: Iterable[tuple[str | Section, float]]) -> Iterator[Section]:
    """Collect the text of `chunks` into `section`, and into each section among them, in parts of bounded length."""
    texts: list[str] = []
    length, is_required = 0, False
    for chunk, progress in chunks:
        if isinstance(chunk, Section) or length >= MAX_SECTION_LENGTH:
            if texts or is_required:
                yield section._replace(body="".join(texts), progress=progress)
            texts, length = [], 0
            section = chunk if isinstance(chunk, Section) else section._replace(part=section.part + 1)
            is_required = True
        if isinstance(chunk, str):
            texts.append(chunk)
            length += len(chunk)
    if texts or is_required:
        yield section._replace(body="".join(texts), progress=1)


def generate_sections(
    view: CampaignView, selection: JournalSelection, format_entry: Callable[[JournalEntry], Iterable[str]]
) -> Iterator[Section]:
    """Yield the selected journal by chapter. A chapter has the same number in every scope."""
    start = selection.positions.start if selection.positions else 0
    earlier_chapters = list(takewhile(lambda entry: entry.position < start, view.journal.iterate_topic(CHAPTERS)))

    def generate_chunks() -> Iterator[tuple[str | Section, float]]:
        number = len(earlier_chapters)
        for entry, progress in view.iterate_entries(prose_only=selection.prose_only, positions=selection.positions):
            if entry.report and entry.report.kind == "chapter":
                number += 1
                title = " ".join(entry.report.title.split()) or _("Chapter {number}").format(number=number)
                yield Section(number, title, entry.report.subject), progress
            else:
                yield from ((text, progress) for text in format_entry(entry))

    title = " ".join(selection.scope.name.split()) if selection.scope else ""
    return split_sections(Section(len(earlier_chapters), title or _("Opening"), ""), generate_chunks())
