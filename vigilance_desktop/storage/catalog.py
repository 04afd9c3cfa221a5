"""The directory of the user's campaigns."""

from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.file_io import rename_file
from vigilance_desktop.i18n import _
from vigilance_desktop.paths import CAMPAIGN_SUFFIX, get_data_directory, to_file_stem
from vigilance_desktop.storage import database
from vigilance_desktop.storage.backups import get_backup_directory, list_directory_backups, move_backups
from vigilance_desktop.storage.campaign import Campaign


class CampaignSummary(NamedTuple):
    path: Path
    title: str
    agents: tuple[str, ...]
    modified: float
    error: str = ""


def get_campaign_directory() -> Path:
    return get_data_directory() / "campaigns"


def find_unused_path(title: str, parent_directory: Path | None = None) -> Path:
    parent_directory, stem = parent_directory or get_campaign_directory(), to_file_stem(title)
    used_names = {path.name.casefold() for path in parent_directory.glob("*")}
    names = (f"{stem}{CAMPAIGN_SUFFIX}" if number == 1 else f"{stem} {number}{CAMPAIGN_SUFFIX}" for number in count(1))
    # A deleted campaign's backups reserve its name, so that a new campaign does not prune them.
    return next(
        parent_directory / name
        for name in names
        if name.casefold() not in used_names
        and not list_directory_backups(get_backup_directory(parent_directory / name))
    )


def _read_summary(path: Path) -> CampaignSummary:
    modified = path.stat().st_mtime
    try:
        with closing(Campaign.open_read_only(path, game_only=True)) as campaign:
            return CampaignSummary(
                path, campaign.title, tuple(agent.label for agent in campaign.load_game().list_agents()), modified
            )
    except UserFacingError as error:
        return CampaignSummary(path, path.stem, (), modified, str(error))


def list_campaigns() -> list[CampaignSummary]:
    """Return a summary of each campaign, most recently modified first."""
    summaries = [_read_summary(path) for path in get_campaign_directory().glob(f"*{CAMPAIGN_SUFFIX}") if path.is_file()]
    return sorted(summaries, key=lambda summary: -summary.modified)


def find_campaign(name: str) -> Path:
    """Return the path for `name`, which is a file or the title of a campaign in the campaign directory."""
    path = Path(name)
    if path.is_file():
        return path.absolute()
    matching_paths = [
        campaign_summary.path
        for campaign_summary in list_campaigns()
        if name in (campaign_summary.title, campaign_summary.path.stem, campaign_summary.path.name)
    ]
    if len(matching_paths) > 1:
        raise UserFacingError(_("Several campaigns are called “{name}”. Give the file instead.").format(name=name))
    return matching_paths[0] if matching_paths else path.absolute()


def create_campaign(title: str) -> Path:
    path = find_unused_path(title)
    Campaign.create_file(path, title).close()
    return path


def _set_title(path: Path, title: str) -> None:
    with closing(Campaign.open_file(path)) as campaign, campaign.open_transaction():
        campaign.set_setting("title", title)


def rename_campaign(path: Path, title: str, second_backup_directory: Path | None = None) -> Path:
    _set_title(path, title)
    if to_file_stem(title).casefold() == path.stem.casefold():
        return path
    renamed = find_unused_path(title, path.parent)
    try:
        database.remove_sidecar_files(renamed)
        rename_file(path, renamed)
    except OSError as error:
        raise UserFacingError(
            _("{file} cannot be renamed: {cause}.").format(file=path.name, cause=error.strerror)
        ) from error
    move_backups(path, renamed, second_backup_directory)
    return renamed


def duplicate_campaign(path: Path, title_template: str = "") -> Path:
    with closing(Campaign.open_read_only(path)) as campaign:
        title = (title_template or _("{title} (copy)")).format(title=campaign.title)
        copy = find_unused_path(title)
        campaign.copy_to(copy)
    _set_title(copy, title)
    return copy
