"""The journal and the dossiers as one Markdown file, and as one self-contained HTML page."""

import base64
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vigilance_desktop.file_io import Job, TextChunk, write_chunks
from vigilance_desktop.i18n import _
from vigilance_desktop.import_export import html_format, markdown_format
from vigilance_desktop.import_export.scope import JournalScope, JournalSelection
from vigilance_desktop.import_export.story import get_image_type, list_appendix_dossiers
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.model.redaction import apply_redactions
from vigilance_desktop.paths import get_resource_path
from vigilance_desktop.rules.report_text import format_report_heading
from vigilance_desktop.session.view import CampaignView, list_dossier_facts


def _create_data_url(view: CampaignView, image_id: str) -> str | None:
    data = view.get_image(image_id) or b""
    image_type = get_image_type(data)
    return image_type and f"data:image/{image_type};base64,{base64.b64encode(data).decode()}"


def generate_markdown(
    view: CampaignView, *, prose_only: bool, scope: JournalScope | None = None
) -> Iterator[TextChunk]:
    def format_image(image_id: str, caption: str) -> str:
        if url := _create_data_url(view, image_id):
            return f"![{markdown_format.escape_line(caption)}]({url})\n\n"
        return markdown_format.format_paragraph(f"{_('(a missing picture)')} {caption}")

    def generate_prose(entry: JournalEntry) -> Iterator[str]:
        return markdown_format.generate_prose(
            entry, view.names, lambda span, _is_in_table: markdown_format.escape_line(span.text), format_image
        )

    selection = JournalSelection(scope, prose_only)
    yield markdown_format.format_heading(selection.get_title(view), 1), 0
    yield markdown_format.format_paragraph(view.agent_names), 0
    for entry, progress in view.iterate_entries(prose_only=prose_only, positions=selection.positions):
        if entry.report is None:
            yield from ((text, progress) for text in generate_prose(entry))
        elif entry.report.kind == "chapter":
            yield markdown_format.format_heading(format_report_heading(entry.report), 2), progress
        else:
            yield markdown_format.format_report(apply_redactions(entry.report)), progress
    if dossiers := list_appendix_dossiers(view, selection):
        yield markdown_format.format_heading(_("Dossiers"), 2), 1
    for dossier in dossiers:
        yield markdown_format.format_heading(dossier.label, 3), 1
        if dossier.picture:
            yield format_image(dossier.picture, ""), 1
        yield markdown_format.format_facts(list_dossier_facts(view.game, dossier)), 1
        yield "".join(generate_prose(JournalEntry(0, dossier.notes, None))), 1


def generate_html(view: CampaignView, *, prose_only: bool, scope: JournalScope | None = None) -> Iterator[TextChunk]:
    selection, resolve_image = JournalSelection(scope, prose_only), partial(_create_data_url, view)
    title = selection.get_title(view)
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    style = get_resource_path("resources", "journal.css").read_text("utf-8")
    yield (
        '<!DOCTYPE html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<title>{html_format.escape_xml(title)}</title>\n<style>\n{style}</style>\n<body class="page">\n'
        + html_format.format_element("header", _("Central Divination Agency · Case File"))
        + html_format.format_element("h1", title)
        + html_format.format_element("p", view.agent_names),
        0,
    )
    for entry, progress in view.iterate_entries(prose_only=prose_only, positions=selection.positions):
        yield from ((text, progress) for text in html_format.generate_entry(entry, view.names, resolve_image))
    if dossiers := list_appendix_dossiers(view, selection):
        yield html_format.format_element("h2", _("Dossiers")), 1
    for dossier in dossiers:
        yield html_format.format_dossier(view.game, dossier, resolve_image), 1


def write_journal(path: Path, suffix: str, view: CampaignView, selection: JournalSelection) -> Job:
    generate = {".md": generate_markdown, ".html": generate_html}[suffix]
    return write_chunks(path, generate(view, prose_only=selection.prose_only, scope=selection.scope))
