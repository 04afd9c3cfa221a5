"""Which cases and leads are open. These queries also work on a player's view."""

from typing import NamedTuple

from vigilance_desktop.model.case import Case
from vigilance_desktop.model.content import Move
from vigilance_desktop.model.game import Agent, Game, get_id_sort_key
from vigilance_desktop.model.mission import STAGE_BOXES, Lead

MAX_OFFERED_LEADS = 3


class OpenLead(NamedTuple):
    case: Case
    id: str
    lead: Lead

    @property
    def key(self) -> str:
        """The value of `Setup.lead`."""
        return f"{self.case.id}:{self.id}"


def is_case_open(game: Game, case: Case) -> bool:
    return not case.is_revealed and case.track in game.tracks and game.tracks[case.track].is_open


def list_cases(game: Game) -> list[Case]:
    """Return all cases, newest first."""
    return sorted(game.cases.values(), key=lambda case: get_id_sort_key(case.id), reverse=True)


def list_open_cases(game: Game, agent: Agent) -> list[Case]:
    """Return the open cases of the team of `agent`, newest first, and ongoing ones last."""
    track_ids = {track.id for track in game.list_open_tracks(agent, "mystery", teammates=True)} if game.cases else ()
    cases = [case for case in list_cases(game) if case.track in track_ids and not case.is_revealed]
    return sorted(cases, key=lambda case: case.mission.ongoing)


def find_case(game: Game, track_id: str | None) -> Case | None:
    """Return the case of the mystery `track_id`, if its truth is still sealed."""
    return next((case for case in game.cases.values() if case.track == track_id and not case.is_revealed), None)


def get_ongoing_track_ids(game: Game) -> set[str]:
    return {case.track for case in game.cases.values() if case.mission.ongoing}


def list_open_leads(case: Case, boxes: int) -> list[OpenLead]:
    """Return the unfollowed leads that are open at `boxes` of progress, newest stage first."""
    leads = [
        OpenLead(case, key, lead)
        for key, lead in case.mission.leads.items()
        if STAGE_BOXES[lead.stage] <= boxes and key not in case.findings
    ]
    return sorted(leads, key=lambda open_lead: -open_lead.lead.stage)


def list_move_leads(game: Game, move: Move, agent: Agent, track_id: str | None) -> list[OpenLead]:
    """Return the leads that `move` can follow: those of its mystery, or of every open case if it takes none."""
    cases = list_open_cases(game, agent) if move.discovers else []
    return [
        open_lead
        for case in cases
        if not move.track or case.track == track_id
        for open_lead in list_open_leads(case, game.tracks[case.track].boxes)
    ]


def find_accusation_case(game: Game, move: Move, track_id: str | None) -> Case | None:
    """Return the case in which `move` can name a culprit."""
    return find_case(game, track_id) if move.roll == "progress" and move.track == "mystery" else None
