"""The part of the journal that an export covers: one mission or one chapter."""

import math
from itertools import pairwise
from typing import NamedTuple

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.game import get_id_sort_key
from vigilance_desktop.model.journal import CHAPTERS, PositionRange
from vigilance_desktop.rules.report_text import format_report_heading
from vigilance_desktop.session.view import CampaignView
from vigilance_desktop.writing_systems import fold_text


class JournalScope(NamedTuple):
    """`aliases` are other names that select it in the shell. `track_id` is the mystery of a mission."""

    name: str
    positions: PositionRange
    aliases: tuple[str, ...] = ()
    track_id: str = ""


class JournalSelection(NamedTuple):
    """What to export. Without a `scope`, it is the whole journal."""

    scope: JournalScope | None = None
    prose_only: bool = False

    @property
    def positions(self) -> PositionRange | None:
        return self.scope.positions if self.scope else None

    def get_title(self, view: CampaignView) -> str:
        return f"{view.title} - {self.scope.name}" if self.scope else view.title


def list_mission_scopes(view: CampaignView) -> list[JournalScope]:
    """Return a scope for each mystery that is in the journal, named after its mission if it has one."""
    mission_names = {case.track: case.mission.name for case in view.game.cases.values()}
    return [
        JournalScope(mission_names.get(track.id) or track.name, positions, (track.name,), track.id)
        for track in sorted(view.game.tracks.values(), key=lambda track: get_id_sort_key(track.id))
        if track.kind == "mystery" and (positions := view.journal.find_mystery_range(track))
    ]


def list_chapter_scopes(view: CampaignView) -> list[JournalScope]:
    chapters = [(entry.position, entry.report) for entry in view.journal.iterate_topic(CHAPTERS)]
    return [
        JournalScope(format_report_heading(report), PositionRange(start, end), (report.title,))
        for (start, report), (end, _next_report) in pairwise([*chapters, (math.inf, None)])
        if report
    ]


def find_scope(scopes: list[JournalScope], query: str) -> JournalScope:
    """Return the scope that `query` selects: by its whole name, else by its number, else by a part of its name."""
    names = [[fold_text(name) for name in (scope.name, *scope.aliases)] for scope in scopes]
    folded_query, indexes = fold_text(query.strip()), range(len(scopes))
    matches = (
        [index for index in indexes if folded_query in names[index]]
        or [index for index in indexes if folded_query == str(index + 1)]
        or [index for index in indexes if any(folded_query in name for name in names[index])]
    )
    if len(matches) == 1:
        return scopes[matches[0]]
    if not scopes:
        raise UserFacingError(_("Nothing matches “{name}”: the journal has none to choose from.").format(name=query))
    message = (
        _("Several match “{name}”. Give the name or the number of one of these:\n{names}")
        if matches
        else _("Nothing matches “{name}”. Give the name or the number of one of these:\n{names}")
    )
    listing = "\n".join(f"  {index + 1}. {scopes[index].name}" for index in matches or indexes)
    raise UserFacingError(message.format(name=query, names=listing))
