"""What a link in the window can lead to."""

from typing import NamedTuple


class EntityTarget(NamedTuple):
    """A dossier, a board, an agent or a track."""

    id: str


class EntryTarget(NamedTuple):
    entry_id: int


class TopicTarget(NamedTuple):
    """The journal, filtered by `topic`."""

    topic: str


class PinTarget(NamedTuple):
    """A card on the current board."""

    key: str


class PageTarget(NamedTuple):
    """A tab in the centre of the window."""

    key: str


BRIEFING = "briefing"


class MissionTarget(NamedTuple):
    """The Mission tab, showing the case with the id `key`, or the briefing."""

    key: str = BRIEFING


class RecruitTarget(NamedTuple):
    """The dialog that recruits an agent."""


Target = EntityTarget | EntryTarget | TopicTarget | PinTarget | PageTarget | MissionTarget | RecruitTarget
