"""A mission being edited. It is held as plain data, since a `Mission` cannot have a blank name."""

from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.base import FrozenModel
from vigilance_desktop.model.content import Foe
from vigilance_desktop.model.mission import (
    MAX_ENTRIES,
    MAX_OPPOSITION_STEPS,
    MAX_TRUTHS,
    Finding,
    Lead,
    Mission,
    OppositionStep,
    ReadyMadeAgent,
    Subject,
    Truth,
)
from vigilance_desktop.packs.schema import create_id

ItemPath = tuple[str | int, ...]
ItemData = dict[str, Any]
BLANK = "\ufffc"  # Replaces a blank required field, so that the rest of the mission can be validated.
PROVISIONAL_PREFIX = "new--"  # `create_id` never returns two consecutive hyphens.
MAX_ID_SOURCE_LENGTH = 40
EMPTY_MISSION = Mission(name=BLANK, mystery=BLANK, rank="troublesome")
KEYED_COLLECTIONS = ("people", "places", "foes", "truths", "leads")
REQUIRED_FIELDS = ("name", "mystery", "prompt")
# The collection that each reference field refers to. These names mean the same in every model of a mission.
REFERENCE_FIELDS = {
    **dict.fromkeys(("map", "picture"), "pictures"),
    **dict.fromkeys(("culprit", "person"), "people"),
    **dict.fromkeys(("truths", "excludes", "meanings"), "truths"),
    "place": "places",
    "foe": "foes",
}


class ItemType(NamedTuple):
    """`template` is a new item, in which the required fields are `BLANK`."""

    template: FrozenModel
    name_field: str = "name"
    max_count: int = MAX_ENTRIES


ITEM_TYPES = {
    "people": ItemType(Subject(name=BLANK)),
    "places": ItemType(Subject(name=BLANK)),
    "foes": ItemType(Foe(name=BLANK, rank="dangerous")),
    "truths": ItemType(Truth(name=BLANK), max_count=MAX_TRUTHS),
    "leads": ItemType(Lead(prompt=BLANK), "prompt"),
    "findings": ItemType(Finding(name=BLANK), max_count=MAX_TRUTHS),
    "steps": ItemType(OppositionStep(text=""), "text", MAX_OPPOSITION_STEPS),
    "agents": ItemType(ReadyMadeAgent(name=BLANK)),
}


def get_item_kind(path: ItemPath) -> str:
    """Return the name of the collection that holds the item at `path`, or "mission" for the root."""
    return str(path[-2]) if path else "mission"


def _iterate_items(data: ItemData) -> Iterator[tuple[ItemPath, ItemData]]:
    yield (), data
    for kind in KEYED_COLLECTIONS:
        yield from (((kind, key), item) for key, item in data[kind].items())
    for key, lead in data["leads"].items():
        yield from ((("leads", key, "findings", index), item) for index, item in enumerate(lead["findings"]))
    yield from ((("opposition", "steps", index), item) for index, item in enumerate(data["opposition"]["steps"]))
    yield from ((("agents", index), item) for index, item in enumerate(data["agents"]))


def _iterate_blank_fields(data: ItemData) -> Iterator[tuple[ItemPath, ItemData, str]]:
    for path, item in _iterate_items(data):
        template = ITEM_TYPES[get_item_kind(path)].template if path else EMPTY_MISSION
        for field in REQUIRED_FIELDS:
            if getattr(template, field, "") == BLANK and not item[field].replace(BLANK, "").strip():
                yield path, item, field


def _replace_references(data: ItemData, kind: str, new_ids: dict[str, str]) -> None:
    """Apply `new_ids` to each reference to the collection `kind`. An empty new id removes the reference."""
    fields = [field for field, target in REFERENCE_FIELDS.items() if target == kind]
    for path, item in _iterate_items(data):
        for field in fields if path else ():  # The root's `truths` is the collection itself.
            match item.get(field):
                case str(key):
                    item[field] = new_ids.get(key, key)
                case list(keys):
                    item[field] = [new_id for key in keys if (new_id := new_ids.get(key, key))]
                case dict(texts):
                    item[field] = {new_id: text for key, text in texts.items() if (new_id := new_ids.get(key, key))}


def _iterate_texts(value: object) -> Iterator[str]:
    """Yield the text that was typed into `value`, without references and choices."""
    match value:
        case str() if value.strip():
            yield value
        case list():
            for item in value:
                yield from _iterate_texts(item)
        case dict():
            for field, item in value.items():
                is_choice = field in ("rank", "abilities") or field in REFERENCE_FIELDS
                if field in (*KEYED_COLLECTIONS, "meanings") and isinstance(item, dict):  # Its keys are ids.
                    yield from _iterate_texts([*item.values()])
                elif not is_choice:
                    yield from _iterate_texts(item)


class MissionDraft:
    """`pictures` is separate from `data`, which is copied and saved far more often."""

    def __init__(self, mission: Mission = EMPTY_MISSION) -> None:
        self.data: ItemData = mission.copy_with(pictures={}).model_dump(mode="json")
        self.pictures = dict(mission.pictures)
        for _path, item, field in _iterate_blank_fields(self.data):
            item[field] = ""

    def get_value(self, path: ItemPath) -> Any:
        value: Any = self.data
        for part in path:
            value = value[part]
        return value

    def set_value(self, path: ItemPath, value: object) -> None:
        self.get_value(path[:-1])[path[-1]] = value

    def list_blank_fields(self) -> list[ItemPath]:
        return [(*path, field) for path, _item, field in _iterate_blank_fields(self.data)]

    def list_texts(self) -> list[str]:
        return list(_iterate_texts(self.data))

    def list_texts_missing_from(self, other: MissionDraft) -> list[str]:
        return list(Counter(self.list_texts()) - Counter(other.list_texts()))

    def can_add_item(self, collection: ItemPath) -> bool:
        return len(self.get_value(collection)) < ITEM_TYPES[str(collection[-1])].max_count

    def add_item(self, collection: ItemPath, **values: object) -> ItemPath:
        """Append a blank item to `collection`, and return its path. Its id is provisional until `build_mission`."""
        template = ITEM_TYPES[str(collection[-1])].template.model_dump(mode="json")
        item = {field: "" if value == BLANK else value for field, value in template.items()} | values
        items = self.get_value(collection)
        if isinstance(items, list):
            items.append(item)
            return (*collection, len(items) - 1)
        key = next(key for number in count(1) if (key := f"{PROVISIONAL_PREFIX}{number}") not in items)
        items[key] = item
        return (*collection, key)

    def remove_item(self, path: ItemPath) -> None:
        """Remove the item and the references to it. A truth's exclusive findings are removed with it."""
        kind, key = get_item_kind(path), path[-1]
        del self.get_value(path[:-1])[key]
        for lead in self.data["leads"].values() if kind == "truths" else ():
            # A finding with no truths left would be shown under all of them.
            lead["findings"] = [finding for finding in lead["findings"] if set(finding["truths"]) != {key}]
        _replace_references(self.data, kind, {str(key): ""})

    def find_neighbor(self, path: ItemPath, offset: int) -> str | int | None:
        """Return the key of the sibling at `offset` from `path`. A lead's siblings are the leads of its stage."""
        items = self.get_value(path[:-1])
        keys = list(range(len(items)) if isinstance(items, list) else items)
        siblings: list[str | int] = [key for key in keys if items[key].get("stage") == items[path[-1]].get("stage")]
        index = siblings.index(path[-1]) + offset
        return siblings[index] if 0 <= index < len(siblings) else None

    def move_item(self, path: ItemPath, offset: int) -> ItemPath:
        """Swap the item with the sibling at `offset`, if there is one, and return the item's new path."""
        items, key, neighbor = self.get_value(path[:-1]), path[-1], self.find_neighbor(path, offset)
        if neighbor is None:
            return path
        if isinstance(key, int):
            items[key], items[neighbor] = items[neighbor], items[key]
            return (*path[:-1], neighbor)
        order = [{key: neighbor, neighbor: key}.get(item_id, item_id) for item_id in items]
        self.set_value(path[:-1], {item_id: items[item_id] for item_id in order})
        return path

    def get_used_pictures(self) -> dict[str, str]:
        used_ids = {item.get("picture") for _path, item in _iterate_items(self.data)} | {self.data["map"]}
        return {key: data for key, data in self.pictures.items() if key in used_ids}

    def set_picture(self, path: ItemPath, base64_data: str) -> None:
        key = f"picture-{sha256(base64_data.encode()).hexdigest()[:12]}"
        previous_key = self.get_value(path)
        self.set_value(path, key)
        if len(pictures := self.get_used_pictures() | {key: base64_data}) > MAX_ENTRIES:
            self.set_value(path, previous_key)
            raise UserFacingError(_("A mission holds at most {count} pictures.").format(count=MAX_ENTRIES))
        self.pictures = pictures

    def create_snapshot(self, get_new_ids: Callable[[str], dict[str, str]] = lambda kind: {}) -> Mission:
        """Return the mission without its pictures. `get_new_ids` returns the ids to replace in a collection."""
        data = from_json(to_json(self.data))
        for _path, item, field in _iterate_blank_fields(data):
            item[field] = BLANK
        for kind in KEYED_COLLECTIONS:
            if new_ids := get_new_ids(kind):
                data[kind] = {new_ids.get(key, key): item for key, item in data[kind].items()}
                _replace_references(data, kind, new_ids)
        return Mission.model_validate(data)

    def _create_final_ids(self, kind: str) -> dict[str, str]:
        new_ids: dict[str, str] = {}
        for key, item in self.data[kind].items():
            if key.startswith(PROVISIONAL_PREFIX):
                name = item[ITEM_TYPES[kind].name_field][:MAX_ID_SOURCE_LENGTH]
                new_ids[key] = create_id(name, {*self.data[kind], *new_ids.values()})
        return new_ids

    def build_mission(self) -> Mission:
        """Return the mission to save: new items get ids from their names, and unused pictures are dropped."""
        return self.create_snapshot(self._create_final_ids).copy_with(pictures=self.get_used_pictures())
