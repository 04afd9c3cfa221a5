"""Prepares the commands that start a case or file a bare memorandum."""

from base64 import b64decode
from collections.abc import Callable

from vigilance_desktop.commands.cases import OpenCase
from vigilance_desktop.commands.tracks import OpenMission
from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.missions.catalog import MetTruths, MissionCatalog, list_unmet_truths
from vigilance_desktop.missions.dates import choose_next_date, format_date
from vigilance_desktop.missions.definitions import load_generators
from vigilance_desktop.missions.generators import ContentGenerator
from vigilance_desktop.model.game import Game
from vigilance_desktop.model.journal import MEMOS
from vigilance_desktop.rules.dice import Dice, choose_one
from vigilance_desktop.session.commands import StartCase
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.embedded_packs import read_embedded_missions


def load_catalog(campaign: Campaign) -> MissionCatalog:
    return MissionCatalog(read_embedded_missions(campaign.get_settings()))


def _choose_date(campaign: Campaign, dice: Dice, fixed_date: str = "") -> str:
    memo_dates = [entry.report.subject for entry in campaign.journal.iterate_topic(MEMOS) if entry.report]
    return format_date(choose_next_date(memo_dates, dice, fixed_date))


def prepare_case(
    campaign: Campaign,
    game: Game,
    dice: Dice,
    command: StartCase,
    met_truths: MetTruths,
    add_image: Callable[[bytes], str],
) -> OpenCase:
    mission = load_catalog(campaign).get_mission(command.mission)
    if command.truth and command.truth not in mission.truths:
        raise CommandRejectedError(
            _("The mission “{mission}” has no truth “{truth}”.").format(mission=command.mission, truth=command.truth)
        )
    return OpenCase(
        agent=command.agent,
        mission_id=command.mission,
        mission=mission.copy_with(
            mystery=command.mystery_name or mission.mystery,
            memo=mission.memo.copy_with(date=_choose_date(campaign, dice, mission.memo.date)),
            agents=mission.agents if command.recruits_agents else (),
        ),
        truth=command.truth or choose_one(dice, list_unmet_truths(command.mission, mission, game, met_truths)),
        images={key: add_image(b64decode(data)) for key, data in mission.pictures.items()},
    )


def prepare_bare_memo(campaign: Campaign, game: Game, generator: ContentGenerator, agent_id: str) -> OpenMission:
    """Return a mission's threat and stakes with generated orders. None is repeated until all have been used."""
    catalog, used_names = MissionCatalog({}), {track.name for track in game.tracks.values()}
    missions = [catalog.get_mission(key) for key in catalog.list_ids()]
    missions = [mission for mission in missions if not (mission.ongoing or mission.agents)]
    mission = choose_one(generator.dice, [item for item in missions if item.mystery not in used_names] or missions)
    memo, mystery, contact = generator.generate_memo(
        load_generators().memo, mission, _choose_date(campaign, generator.dice)
    )
    return OpenMission(agent=agent_id, memo=memo, mystery=mystery, contact=contact)
