"""Finds the errors that make a mission unplayable. packs/fairness.py finds those that only make it unfair."""

from base64 import b64decode
from collections.abc import Container, Iterator
from datetime import date

from pydantic import ValidationError

from vigilance_desktop.errors import CommandRejectedError, format_validation_error
from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import Content
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.rules.recruiting import create_ready_made_agent

IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8")
MAX_YEAR = 2999  # Leaves room for the dates of later cases.


def _iterate_references(mission: Mission) -> Iterator[tuple[str, str, str]]:
    """Yield the key of each reference, the collection that it refers to, and the id."""
    yield "map", "pictures", mission.map
    for kind in ("people", "places"):
        for key, subject in getattr(mission, kind).items():
            yield f"{kind}.{key}.picture", "pictures", subject.picture
    for key, truth in mission.truths.items():
        yield f"truths.{key}.culprit", "people", truth.culprit
    for key, lead in mission.leads.items():
        yield f"leads.{key}.place", "places", lead.place
        yield f"leads.{key}.person", "people", lead.person
        for index, finding in enumerate(lead.findings):
            yield f"leads.{key}.findings.{index}.picture", "pictures", finding.picture
            for field in ("truths", "excludes", "meanings"):
                yield from ((f"leads.{key}.findings.{index}.{field}", "truths", id_) for id_ in getattr(finding, field))
    for index, step in enumerate(mission.opposition.steps):
        yield f"opposition.steps.{index}.foe", "foes", step.foe


def _is_valid_image(data: str) -> bool:
    try:
        return b64decode(data).startswith(IMAGE_SIGNATURES)
    except ValueError:
        return False


def _is_valid_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).year <= MAX_YEAR
    except ValueError:
        return False


def find_mission_errors(mission: Mission, content: Content) -> Iterator[str]:
    """Yield a message for each error. It starts with the key within the mission."""
    if not mission.truths:
        yield _("truths: a mission needs at least one truth")
    for key, kind, reference in _iterate_references(mission):
        known_ids: Container[str] = getattr(mission, kind)
        if reference and reference not in known_ids:
            yield _("{key}: there is no “{id}” in {kind}").format(key=key, id=reference, kind=kind)
    for key, data in mission.pictures.items():
        if not _is_valid_image(data):
            yield _("pictures.{id}: this is not a PNG or JPEG file in base64").format(id=key)
    if mission.memo.date and not _is_valid_date(mission.memo.date):
        yield _("memo.date: write the date as 1956-04-04, with a year up to {year}").format(year=MAX_YEAR)
    for index, agent in enumerate(mission.agents):
        try:
            create_ready_made_agent(content, agent)
        except ValidationError as error:
            yield f"agents.{index}.{format_validation_error(error, 1)}"
        except CommandRejectedError as error:
            yield f"agents.{index}.abilities: {str(error).rstrip('.')}"
