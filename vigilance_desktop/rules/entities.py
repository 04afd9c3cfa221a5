"""Adds, replaces and removes dossiers, clocks and boards."""

from collections.abc import Mapping
from typing import Literal

from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.base import FrozenModel
from vigilance_desktop.model.case_file import Board, Clock, Dossier
from vigilance_desktop.rules.context import CommandContext

CollectionName = Literal["dossiers", "clocks", "boards"]


def get_entity[Entity: FrozenModel](entities: Mapping[str, Entity], key: str) -> Entity:
    entity = entities.get(key)
    if entity is None:
        raise CommandRejectedError(_("That is no longer in this campaign."))
    return entity


def put_entity(context: CommandContext, collection_name: CollectionName, key: str, item: FrozenModel | None) -> None:
    items = {**getattr(context.game, collection_name), key: item}
    if item is None:
        del items[key]
    context.game = context.game.copy_with(**{collection_name: items})


def add_entity(context: CommandContext, item: Dossier | Clock | Board) -> str:
    collection_name: CollectionName = (
        "dossiers" if isinstance(item, Dossier) else "clocks" if isinstance(item, Clock) else "boards"
    )
    key = context.allocate_id(collection_name[0])
    put_entity(context, collection_name, key, item.copy_with(id=key))
    return key
