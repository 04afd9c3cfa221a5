"""Turns a starter mission that was begun in format 1 into a case.

This is not in storage/migrations.py, because it needs the mission and dice. Format 1 dealt the findings of the
mission's first leads, and its truths, by index, and recorded each as a journal topic.
"""

from datetime import date

from vigilance_desktop.missions.dates import format_date
from vigilance_desktop.model.case import Case, seal_truth
from vigilance_desktop.model.game import Game
from vigilance_desktop.model.mission import Subject
from vigilance_desktop.packs.built_in import load_built_in_mission
from vigilance_desktop.rules.cases.briefing import add_case
from vigilance_desktop.rules.context import CommandContext
from vigilance_desktop.rules.dice import Dice, choose_one
from vigilance_desktop.session.transaction import Transaction

MISSION_KEY, MYSTERY_KEY = "mission", "mission-mystery"
STARTER_IDS = ("first", "second")  # The values that format 1 stored under `MISSION_KEY`.


def _match_dossiers(game: Game, subjects: dict[str, Subject]) -> dict[str, str]:
    ids_by_name = {dossier.name: key for key, dossier in game.dossiers.items()}
    return {key: ids_by_name[subject.name] for key, subject in subjects.items() if subject.name in ids_by_name}


def upgrade_starter(transaction: Transaction, dice: Dice) -> None:
    campaign, game = transaction.campaign, transaction.game
    mission_id, track = campaign.get_setting(MISSION_KEY), game.tracks.get(campaign.get_setting(MYSTERY_KEY))
    for key in (MISSION_KEY, MYSTERY_KEY):
        campaign.set_setting(key, "")
    if not track or mission_id not in STARTER_IDS:
        return
    mission = load_built_in_mission(mission_id)
    mission = mission.copy_with(memo=mission.memo.copy_with(date=format_date(date.fromisoformat(mission.memo.date))))

    def find_drawn_ids(pile: str, ids: list[str]) -> dict[str, str]:
        """Return the id of the dossier, if any, of each of `ids` that was drawn from `pile`."""
        return {
            key: next(iter(entry.report.named_ids), "")
            for index, key in enumerate(ids)
            for entry in campaign.journal.list_before(None, 1, f"#{pile}-{index}")
            if entry.report
        }

    read_truth_ids = list(find_drawn_ids("truths", list(mission.truths)))
    case = Case(
        mission_id=mission_id,
        mission=seal_truth(mission, choose_one(dice, read_truth_ids[:1] or list(mission.truths))),
        track=track.id,
        people=_match_dossiers(game, mission.people),
        places=_match_dossiers(game, mission.places),
        findings=find_drawn_ids("clues", list(mission.leads)),
        is_revealed=bool(read_truth_ids) and not track.is_open,
    )
    context = CommandContext(game, transaction.content, dice)
    add_case(context, case)
    transaction.game = context.game
