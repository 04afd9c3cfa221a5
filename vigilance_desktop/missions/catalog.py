"""The missions that a campaign can start. Each is read when it is first needed."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.constants import RANKS, Rank
from vigilance_desktop.model.game import Game
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.packs.built_in import list_built_in_mission_files, load_built_in_mission

OFFER_COUNT = 3
MetTruths = Mapping[str, Sequence[str]]  # The truths that the player has read, oldest first, by mission id.


class Pitch(NamedTuple):
    """What a player may know of a mission before taking it."""

    id: str
    name: str
    text: str
    rank: Rank
    city: str
    is_played: bool
    is_ongoing: bool
    has_agents: bool
    has_date: bool


class MissionCatalog:
    """The built-in missions, and `pack_missions`, which replace those with the same id."""

    def __init__(self, pack_missions: Mapping[str, Mission]) -> None:
        self._pack_missions = pack_missions

    def list_ids(self) -> list[str]:
        return list(dict.fromkeys([*self._pack_missions, *list_built_in_mission_files()]))

    def get_mission(self, mission_id: str) -> Mission:
        if mission_id not in self.list_ids():
            raise CommandRejectedError(_("There is no mission called “{id}”.").format(id=mission_id))
        return self._load_mission(mission_id)

    def _load_mission(self, mission_id: str) -> Mission:
        return self._pack_missions.get(mission_id) or load_built_in_mission(mission_id)

    def list_pitches(self, game: Game) -> list[Pitch]:
        """Return the pitches by rank. A built-in ongoing mission is listed only after the first debrief."""
        played_ids = {case.mission_id for case in game.cases.values()}
        has_debrief = any(case.is_revealed for case in game.cases.values())
        pitches = [
            Pitch(
                key,
                mission.name,
                mission.pitch or mission.mystery,
                mission.rank,
                mission.city,
                key in played_ids,
                mission.ongoing,
                bool(mission.agents),
                bool(mission.memo.date),
            )
            for key in self.list_ids()
            if not (mission := self._load_mission(key)).ongoing or has_debrief or key in self._pack_missions
        ]
        return sorted(pitches, key=lambda pitch: (RANKS.index(pitch.rank), pitch.name))


def choose_offers(pitches: Sequence[Pitch], met_truths: MetTruths, seed: str) -> list[Pitch]:
    """Return three pitches: unplayed and new to the player if possible, and then of different ranks.

    A mission with a date of its own would move the campaign by years, so it is offered last.
    """
    candidates = [pitch for pitch in pitches if not pitch.is_ongoing]
    random.Random(seed).shuffle(candidates)
    offers: list[Pitch] = []

    def get_sort_key(pitch: Pitch) -> tuple[bool, ...]:
        has_offered_rank = any(offer.rank == pitch.rank for offer in offers)
        is_long_first_offer = not offers and pitch.rank not in RANKS[:2]  # One offer fits in an evening.
        return pitch.is_played, pitch.has_date, pitch.id in met_truths, is_long_first_offer, has_offered_rank

    while candidates and len(offers) < OFFER_COUNT:
        offers.append(min(candidates, key=get_sort_key))
        candidates.remove(offers[-1])
    return sorted(offers, key=lambda pitch: RANKS.index(pitch.rank))


def list_unmet_truths(mission_id: str, mission: Mission, game: Game, met_truths: MetTruths) -> list[str]:
    """Return the truths that the player has not met. If there is none, return the one met longest ago."""
    sealed_ids = [case.truth_id for case in game.cases.values() if case.mission_id == mission_id]
    met_ids = [key for key in (*met_truths.get(mission_id, ()), *sealed_ids) if key in mission.truths]
    return [key for key in mission.truths if key not in met_ids] or [[*dict.fromkeys(reversed(met_ids))][-1]]


def add_met_truths(met_truths: MetTruths, old: Game, new: Game) -> dict[str, tuple[str, ...]] | None:
    """Return `met_truths` with those that were revealed between `old` and `new`, or None if none was."""
    cases = new.cases.values() if new.cases is not old.cases else ()
    revealed = [
        case for case in cases if case.is_revealed and not getattr(old.cases.get(case.id), "is_revealed", False)
    ]
    if not revealed:
        return None
    updated = {key: tuple(truth_ids) for key, truth_ids in met_truths.items()}
    for case in revealed:
        earlier_ids = (key for key in updated.get(case.mission_id, ()) if key != case.truth_id)
        updated[case.mission_id] = (*earlier_ids, case.truth_id)
    return updated
