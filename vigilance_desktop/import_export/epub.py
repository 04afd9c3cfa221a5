"""The journal and the dossiers as an EPUB 3 book."""

import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from vigilance_desktop.file_io import Job, write_atomically
from vigilance_desktop.i18n import _
from vigilance_desktop.import_export.html_format import escape_xml, format_dossier, format_element, generate_entry
from vigilance_desktop.import_export.scope import JournalSelection
from vigilance_desktop.import_export.story import (
    Section,
    generate_sections,
    get_image_type,
    list_appendix_dossiers,
    split_sections,
)
from vigilance_desktop.paths import get_resource_path
from vigilance_desktop.session.view import CampaignView

_XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTAINER = (
    '<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>\n'
)
_XHTML_TYPE = "application/xhtml+xml"


def _format_document(title: str, body: str) -> str:
    return (
        f"{_XML_DECLARATION}<!DOCTYPE html>\n"
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">\n'
        f'<head><title>{escape_xml(title)}</title><link rel="stylesheet" href="style.css"/></head>\n'
        f"<body>\n{body}</body></html>\n"
    )


class _Book:
    """Writes each file to `archive` at once, and keeps only the entries of the package document."""

    def __init__(self, archive: ZipFile, view: CampaignView) -> None:
        self._archive, self._view = archive, view
        self._items: list[str] = []
        self._spine: list[str] = []
        self._contents: list[str] = []
        self._image_urls: dict[str, str | None] = {}
        archive.writestr("mimetype", "application/epub+zip", ZIP_STORED)  # Must be first, and not compressed.
        archive.writestr("META-INF/container.xml", _XML_DECLARATION + _CONTAINER)
        self._add_file("style.css", "text/css", get_resource_path("resources", "journal.css").read_bytes())

    def _add_file(self, name: str, media_type: str, data: str | bytes, attributes: str = "") -> None:
        self._archive.writestr(f"book/{name}", data, ZIP_STORED if media_type.startswith("image") else ZIP_DEFLATED)
        self._items.append(f'<item id="{name}" href="{name}" media-type="{media_type}"{attributes}/>\n')

    def add_image(self, image_id: str) -> str | None:
        """Return the URL of the image, which is added on first use."""
        if image_id not in self._image_urls:
            data, name = self._view.get_image(image_id), None
            if data and (image_type := get_image_type(data)):
                name = f"picture-{len(self._image_urls)}.{image_type}"
                self._add_file(name, f"image/{image_type}", data)
            self._image_urls[image_id] = name
        return self._image_urls[image_id]

    def add_document(self, title: str, body: str, *, is_listed: bool) -> None:
        name = f"text-{len(self._spine)}.xhtml"
        self._add_file(name, _XHTML_TYPE, _format_document(title, body))
        self._spine.append(f'<itemref idref="{name}"/>\n')
        if is_listed:
            self._contents.append(f'<li><a href="{name}">{escape_xml(title)}</a></li>\n')

    def write_package(self, title: str) -> None:
        contents = (
            f'<nav epub:type="toc">{format_element("h2", _("Contents"))}<ol>\n{"".join(self._contents)}</ol></nav>'
        )
        self._add_file("contents.xhtml", _XHTML_TYPE, _format_document(title, contents), ' properties="nav"')
        agents = self._view.game.list_agents()
        creators = "".join(f"<dc:creator>{escape_xml(agent.label)}</dc:creator>\n" for agent in agents)
        # A stable identifier lets a library replace the earlier export of the same book.
        identifier = uuid.uuid5(uuid.NAMESPACE_URL, f"vigilance:{title}:{agents[0].label if agents else ''}").urn
        # Translators: the BCP 47 tag of your language, for exported books.
        language = _("en-US")
        self._archive.writestr(
            "book/package.opf",
            f'{_XML_DECLARATION}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">\n'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
            f'<dc:identifier id="id">{identifier}</dc:identifier>\n<dc:title>{escape_xml(title)}</dc:title>\n'
            f"<dc:language>{language}</dc:language>\n{creators}"
            f'<meta property="dcterms:modified">{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}</meta>\n</metadata>\n'
            f"<manifest>\n{''.join(self._items)}</manifest>\n<spine>\n{''.join(self._spine)}</spine>\n</package>\n",
        )


def _generate_appendix(book: _Book, view: CampaignView, selection: JournalSelection) -> Iterator[Section]:
    chunks = ((format_dossier(view.game, item, book.add_image), 1) for item in list_appendix_dossiers(view, selection))
    yield from split_sections(Section(0, _("Dossiers"), ""), chunks)


def write_epub(path: Path, view: CampaignView, selection: JournalSelection) -> Job:
    title = selection.get_title(view).strip() or _("Journal")
    with write_atomically(path) as temporary_path, ZipFile(temporary_path, "w", ZIP_DEFLATED) as archive:
        book = _Book(archive, view)
        header = format_element("header", _("Central Divination Agency · Case File"))
        title_page = header + format_element("h1", title) + format_element("p", view.agent_names)
        book.add_document(title, title_page, is_listed=True)
        chapters = generate_sections(
            view, selection, partial(generate_entry, names=view.names, resolve_image=book.add_image)
        )
        for section in chain(chapters, _generate_appendix(book, view, selection)):
            heading = " · ".join(filter(None, [section.title, section.date]))
            is_first_part = section.part == 1
            body = format_element("h2", heading) + section.body if is_first_part else section.body
            book.add_document(heading, body, is_listed=is_first_part)
            yield section.progress
        book.write_package(title)
