"""The items of a mission draft in the editor's order, and its errors and warnings by item."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import Content
from vigilance_desktop.model.mission import STAGE_BOXES
from vigilance_desktop.packs.fairness import SIZES, list_fairness_warnings
from vigilance_desktop.packs.mission_draft import ITEM_TYPES, KEYED_COLLECTIONS, ItemPath, MissionDraft, get_item_kind
from vigilance_desktop.packs.mission_validation import find_mission_errors

SECTION_TITLES = {
    "people": _("People"),
    "places": _("Places"),
    "foes": _("Foes"),
    "truths": _("Truths"),
    "leads": _("Leads"),
    "steps": _("Opposition"),
    "agents": _("Ready-made agents"),
}
DEFAULT_NAMES = {
    "people": _("Unnamed person"),
    "places": _("Unnamed place"),
    "foes": _("Unnamed foe"),
    "truths": _("Unnamed truth"),
    "leads": _("Unnamed lead"),
    "findings": _("Unnamed finding"),
    "steps": _("Empty step"),
    "agents": _("Unnamed agent"),
}
BLANK_FIELD_MESSAGES = {
    "name": _("It needs a name."),
    "mystery": _("It needs a mystery: the question that the players must answer."),
    "prompt": _("It needs a prompt: what the players do to follow it."),
}
MAX_NAME_LENGTH = 70
SIGNATURE_LENGTH = 16  # Only the start of a picture is checked while typing. Saving checks all of it.
_ALIAS = re.compile(rf"(?:{'|'.join(KEYED_COLLECTIONS)})--\d+")


class OutlineNode(NamedTuple):
    """A section's `path` is its collection, and its `stage` is set if it holds leads."""

    key: str
    kind: str
    path: ItemPath
    name: str
    depth: int = 0
    is_section: bool = False
    stage: int = 0


class Problem(NamedTuple):
    """An error blocks saving, and a warning does not. `field` is the field to correct, if it is known."""

    is_error: bool
    node: OutlineNode
    field: str
    text: str


def format_path(path: ItemPath) -> str:
    return ".".join(map(str, path)) or "mission"


def get_item_name(draft: MissionDraft, path: ItemPath) -> str:
    kind = get_item_kind(path)
    name = " ".join(draft.get_value(path)[ITEM_TYPES[kind].name_field].split())
    return name[: MAX_NAME_LENGTH - 1] + "…" if len(name) > MAX_NAME_LENGTH else name or DEFAULT_NAMES[kind]


def _iterate_children(draft: MissionDraft, path: ItemPath, depth: int = 1, stage: int = 0) -> Iterator[OutlineNode]:
    items = draft.get_value(path)
    for key in range(len(items)) if isinstance(items, list) else items:
        if items[key].get("stage", 0) == stage:
            item_path = (*path, key)
            yield OutlineNode(format_path(item_path), str(path[-1]), item_path, get_item_name(draft, item_path), depth)
            if stage:
                yield from _iterate_children(draft, (*item_path, "findings"), depth + 1)


def list_outline_nodes(draft: MissionDraft) -> list[OutlineNode]:
    nodes = [OutlineNode("mission", "mission", (), _("Mission")), OutlineNode("memo", "memo", ("memo",), _("Memo"))]
    for kind, title in SECTION_TITLES.items():
        path = ("opposition", kind) if kind == "steps" else (kind,)
        for stage in STAGE_BOXES if kind == "leads" else (0,):
            key, name = (f"stage-{stage}", _("Stage {stage} leads").format(stage=stage)) if stage else (path[0], title)
            nodes.append(OutlineNode(key, kind, path, name, is_section=True, stage=stage))
            nodes += _iterate_children(draft, path, stage=stage)
    return nodes


def find_problems(draft: MissionDraft, content: Content) -> list[Problem]:
    """Return the errors and then the warnings, with each id replaced by its item's name."""
    nodes = {node.key: node for node in list_outline_nodes(draft)}
    # The checks run on aliases, since a lead and a truth may share an id, and a message does not say which it means.
    aliases = {
        kind: {key: f"{kind}--{index}" for index, key in enumerate(draft.data[kind])} for kind in KEYED_COLLECTIONS
    }
    originals = {alias: nodes[f"{kind}.{key}"] for kind, ids in aliases.items() for key, alias in ids.items()}
    pictures = {key: data[:SIGNATURE_LENGTH] for key, data in draft.get_used_pictures().items()}
    mission = draft.create_snapshot(aliases.__getitem__).copy_with(pictures=pictures)
    minimums = zip(STAGE_BOXES, SIZES[mission.rank].leads, strict=True)
    short_stages = (stage for stage, minimum in minimums if len(mission.list_lead_ids(stage)) < minimum)

    def parse_message(message: str, *, is_error: bool) -> Problem:
        key, _colon, text = (part.strip() for part in message.partition(":"))
        parts = [str(originals[part].path[-1]) if part in originals else part for part in key.split(".")]
        length = next((length for length in range(len(parts), 0, -1) if ".".join(parts[:length]) in nodes), 0)
        node = nodes[".".join(parts[:length]) or "mission"]
        if key == "leads":  # There is one such message for each stage that has too few leads.
            node = nodes[f"stage-{next(short_stages, 1)}"]
        text = _ALIAS.sub(lambda match: originals[match[0]].name if match[0] in originals else match[0], text)
        return Problem(is_error, node, "".join(parts[length : length + 1]), f"{text[:1].upper()}{text[1:]}.")

    return [
        *(
            Problem(True, nodes[format_path(path[:-1])], str(path[-1]), BLANK_FIELD_MESSAGES[str(path[-1])])
            for path in draft.list_blank_fields()
        ),
        *(parse_message(message, is_error=True) for message in find_mission_errors(mission, content)),
        *(parse_message(message, is_error=False) for message in list_fairness_warnings(mission)),
    ]
