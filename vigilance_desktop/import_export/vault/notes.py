"""The text of a vault's notes."""

from collections.abc import Callable, Iterator, Mapping

from vigilance_desktop.i18n import _
from vigilance_desktop.import_export.markdown_format import (
    escape_line,
    format_facts,
    format_heading,
    format_paragraph,
    format_report,
    generate_prose,
)
from vigilance_desktop.import_export.vault.front_matter import convert_tags, format_front_matter
from vigilance_desktop.import_export.vault.names import format_wikilink, get_link_target
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.constants import STATS
from vigilance_desktop.model.game import Agent, Track
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.model.labels import LABELS
from vigilance_desktop.model.redaction import apply_redactions
from vigilance_desktop.session.view import CampaignView, list_dossier_facts
from vigilance_desktop.text.markdown import Span, find_links

# By a roll's outcome, or else by a report's kind.
_CALLOUT_TYPES = (
    dict.fromkeys(("strong", "yes", "success", "critical-success"), "success")
    | dict.fromkeys(("miss", "no", "failure", "critical-failure"), "failure")
    | {"weak": "warning", "memo": "quote", "table": "question"}
)


class NoteFormatter:
    """`paths` maps an entity's id to its note. `add_image` writes an image by its id, and returns its path."""

    def __init__(self, view: CampaignView, paths: Mapping[str, str], add_image: Callable[[str], str | None]) -> None:
        self._view, self._paths, self._add_image = view, paths, add_image

    def _format_mention(self, span: Span, is_in_table: bool) -> str:
        return format_wikilink(self._paths[span.link], span.text, is_in_table)

    def _format_image(self, image_id: str | None, caption: str = "") -> str:
        if not image_id:
            return ""
        path = self._add_image(image_id)
        image = f"!{format_wikilink(path)}" if path else escape_line(_("(a missing picture)"))
        return f"{image}\n\n{format_paragraph(caption)}"

    def generate_entry(self, entry: JournalEntry) -> Iterator[str]:
        if not (report := entry.report):
            yield from generate_prose(entry, self._view.names, self._format_mention, self._format_image)
            return
        callout_type = _CALLOUT_TYPES.get(report.roll.outcome if report.roll else report.kind, "note")
        text = format_report(apply_redactions(report), callout_type)
        dossiers = [dossier for key in report.about if (dossier := self._view.game.dossiers.get(key))]
        if dossiers and report.kind == "case":
            text += " · ".join(format_wikilink(self._paths[item.id], item.label) for item in dossiers) + "\n\n"
        yield text

    def _format_text(self, text: str, heading: str = "") -> str:
        if not text.strip():
            return ""
        body = "".join(self.generate_entry(JournalEntry(0, text, None, find_links(text, self._view.names))))
        return format_heading(heading, 2) + body if heading else body

    def _list_aliases(self, entity_id: str, *names: str) -> list[str]:
        return [name for name in names if name.strip() not in ("", get_link_target(self._paths[entity_id]))]

    def format_agent(self, agent: Agent) -> str:
        properties: dict[str, str | int | list[str]] = {
            "type": "agent",
            "aliases": self._list_aliases(agent.id, agent.name, agent.codename),
            "pronouns": agent.pronouns,
            "fate": agent.fate,
            **{name: getattr(agent, name) for name in (*STATS, "health", "spirit", "momentum")},
        }
        facts = [
            (_("Codename"), agent.codename),
            (_("Cover"), agent.cover),
            (_("Wand"), agent.wand),
            (_("Gear"), agent.gear),
            (_("Bonds"), "; ".join(agent.bonds)),
        ]
        return (
            format_front_matter(properties)
            + self._format_image(agent.portrait)
            + format_facts([fact for fact in facts if fact[1]])
            + self._format_text(agent.notes, _("Notes"))
            + self._format_text(agent.service_record, _("Service record"))
        )

    def format_dossier(self, dossier: Dossier) -> str:
        mystery_path = self._paths.get(dossier.mystery or "")
        properties: dict[str, str | list[str]] = {
            "type": dossier.kind,
            "aliases": self._list_aliases(dossier.id, dossier.name),
            "status": dossier.status,
            "tags": convert_tags(dossier.tags),
            "mystery": format_wikilink(mystery_path) if mystery_path else "",
        }
        return (
            format_front_matter(properties)
            + self._format_image(dossier.picture)
            + format_facts(list_dossier_facts(self._view.game, dossier))
            + self._format_text(dossier.notes)
        )

    def format_mystery(self, track: Track) -> str:
        properties: dict[str, str | int | list[str]] = {
            "type": "mystery",
            "aliases": self._list_aliases(track.id, track.name),
            "rank": LABELS[track.rank],
            "progress": track.boxes,
            "status": LABELS[track.ending] if track.ending else "",
        }
        dossiers = [(self._paths[item.id], item.label) for item in self._view.dossiers if item.mystery == track.id]
        return (
            format_front_matter(properties)
            + format_heading(track.name, 1)
            + self._format_text(track.notes)
            + self._format_text(track.truth, _("The truth"))
            + format_link_list(_("Dossiers"), dossiers)
        )


def format_link_list(heading: str, links: list[tuple[str, str]]) -> str:
    """Format `links`, each a path and a text, under `heading`."""
    items = "".join(f"- {format_wikilink(path, text)}\n" for path, text in links)
    return f"{format_heading(heading, 2)}{items}\n" if links else ""
