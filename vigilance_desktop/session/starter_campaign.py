"""Creates a campaign from a starter mission."""

from contextlib import closing
from pathlib import Path

from vigilance_desktop.missions.catalog import MetTruths
from vigilance_desktop.missions.definitions import load_tutorial
from vigilance_desktop.model.content import Content
from vigilance_desktop.packs.built_in import load_built_in_mission
from vigilance_desktop.session.commands import StartCase
from vigilance_desktop.session.session import Session
from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.campaign import Campaign


def create_starter_campaign(mission_id: str, content: Content, met_truths: MetTruths) -> Path:
    title = load_built_in_mission(mission_id).name
    with closing(Campaign.create_in_memory(title)) as campaign:
        session = Session(campaign, content)
        session.met_truths = met_truths
        session.execute_command(StartCase(mission=mission_id, recruits_agents=True))
        session.empty_trash()  # Also empties the undo history, so that the briefing cannot be undone.
        for key in ("hints", "short-list") if mission_id == load_tutorial().starters[0] else ():
            session.set_setting(key, "on")
        campaign.copy_to(path := catalog.find_unused_path(title))
    return path
