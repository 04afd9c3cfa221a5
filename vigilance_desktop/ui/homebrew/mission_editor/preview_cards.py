"""What the preview shows of a mission under one truth."""

from collections.abc import Iterator, Mapping

from PySide6.QtGui import QImage

from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import Foe
from vigilance_desktop.model.labels import LABELS
from vigilance_desktop.model.mission import STAGE_BOXES, Lead, Mission, Subject, Truth
from vigilance_desktop.packs.mission_draft import BLANK
from vigilance_desktop.packs.mission_outline import SECTION_TITLES
from vigilance_desktop.ui.homebrew.mission_editor.blocks import PICTURE_SIDE, Card
from vigilance_desktop.ui.homebrew.mission_editor.picture_field import decode_picture


def format_name(name: str) -> str:
    return _("Unnamed") if name == BLANK else name


def _get_name(items: Mapping[str, Subject | Foe | Truth], key: str) -> str:
    return format_name(items[key].name) if key in items else ""


def _load_picture(mission: Mission, key: str) -> QImage | None:
    return decode_picture(mission.pictures.get(key, ""), 2 * PICTURE_SIDE)


def _create_subject_cards(mission: Mission, subjects: Mapping[str, Subject]) -> list[Card]:
    return [
        Card(format_name(subject.name), text=subject.text, image=_load_picture(mission, subject.picture))
        for subject in subjects.values()
    ]


def _create_lead_card(mission: Mission, lead: Lead, truth_id: str) -> Card:
    parts = (format_name(lead.prompt), _get_name(mission.places, lead.place), _get_name(mission.people, lead.person))
    caption = " · ".join(filter(None, parts))
    if not (finding := lead.get_finding(truth_id)):
        return Card(_("No finding under this truth"), caption)
    excluded = ", ".join(_get_name(mission.truths, key) or key for key in finding.excludes)
    notes = ((_("Rules out"), excluded or _("Nothing")),)
    return Card(format_name(finding.name), caption, finding.text, notes, _load_picture(mission, finding.picture))


def _iterate_debrief_cards(mission: Mission, truth_id: str) -> Iterator[Card]:
    if truth := mission.truths.get(truth_id):
        notes = (
            (_("Culprit"), _get_name(mission.people, truth.culprit)),
            (_("If caught"), truth.caught),
            (_("If they escape"), truth.escaped),
            (_("Comeback"), truth.comeback),
            (_("Loose end"), truth.loose_end),
        )
        yield Card(format_name(truth.name), text=truth.text, notes=notes)
    findings = filter(None, (lead.get_finding(truth_id) for lead in mission.leads.values()))
    subjects = (*mission.people.values(), *mission.places.values())
    for title, pairs in (
        (_("What the findings meant"), [(finding.name, finding.get_meaning(truth_id)) for finding in findings]),
        (_("Secrets"), [(subject.name, subject.secret) for subject in subjects]),
    ):
        if lines := tuple((format_name(name), text) for name, text in pairs if text):
            yield Card(title, notes=lines)


def create_pitch_card(mission: Mission) -> Card:
    caption = " · ".join(filter(None, [LABELS[mission.rank], mission.city]))
    return Card(format_name(mission.name), caption, mission.pitch, ((_("Mystery"), format_name(mission.mystery)),))


def iterate_sections(mission: Mission, truth_id: str) -> Iterator[tuple[str, list[Card]]]:
    """Yield the heading and the cards of each section that follows the briefing."""
    yield SECTION_TITLES["people"], _create_subject_cards(mission, mission.people)
    yield SECTION_TITLES["places"], _create_subject_cards(mission, mission.places)
    for stage in STAGE_BOXES:
        cards = [_create_lead_card(mission, mission.leads[key], truth_id) for key in mission.list_lead_ids(stage)]
        yield _("Stage {stage} leads").format(stage=stage), cards
    steps = [
        Card(
            _("Step {number}").format(number=number),
            mission.opposition.name,
            step.text,
            ((_("Foe"), _get_name(mission.foes, step.foe)),),
        )
        for number, step in enumerate(mission.opposition.steps, 1)
    ]
    yield SECTION_TITLES["steps"], steps
    foes = [Card(format_name(foe.name), LABELS[foe.rank], foe.notes) for foe in mission.foes.values()]
    yield SECTION_TITLES["foes"], foes
    yield _("Debrief"), list(_iterate_debrief_cards(mission, truth_id))
