"""Applies a change to the text of a pack, keeping the comments and the layout of whatever did not change."""

import re
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import rtoml
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable

from vigilance_desktop.packs.schema import Pack, parse_pack, serialize_pack

# Strings are matched too, so that a "#" inside one is skipped.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'{3}.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#[^\r\n]*)''', re.DOTALL
)


def _find_comments(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


def has_comments(text: str) -> bool:
    return bool(_find_comments(text))


def _convert_value(value: Any, parent: object) -> Any:
    """Return `value` in a form that `parent` can hold: within an array or an inline table, tables are inline."""
    if not isinstance(parent, Array | InlineTable):
        return value
    array = tomlkit.array()
    array.append(value)
    return array[0]


def _update_list(node: Any, old: list[Any], new: list[Any]) -> None:
    matcher = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)])
    for _tag, old_start, old_end, new_start, new_end in reversed(matcher.get_opcodes()):
        shared_count = min(old_end - old_start, new_end - new_start)
        for offset in range(shared_count):
            _update_item(node, old_start + offset, old[old_start + offset], new[new_start + offset])
        for index in reversed(range(old_start + shared_count, old_end)):
            del node[index]
        for offset in range(shared_count, new_end - new_start):
            node.insert(old_start + offset, new[new_start + offset])


def _update_table(node: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        node.pop(key, None)
    for key, value in new.items():
        if key in node:
            _update_item(node, key, old.get(key), value)
        elif value != old.get(key):
            node[key] = _convert_value(value, node)


def _update_item(parent: Any, key: str | int, old: Any, new: Any) -> None:
    node = parent[key]
    if old == new:
        return
    if all(isinstance(value, dict) for value in (node, old, new)):
        _update_table(node, old, new)
    elif all(isinstance(value, list) for value in (node, old, new)):
        _update_list(node, old, new)
    else:
        parent[key] = _convert_value(new, parent)


def _dump_pack(pack: Pack, document: Any) -> dict[str, Any]:
    """Return `pack` as data, with rows as plain strings where `document` has them so and the odds allow it."""
    data = pack.model_dump(mode="json", exclude_defaults=True)
    for key, table in pack.tables.items():
        source, texts = document.get("tables", {}).get(key, {}), [row.text for row in table.rows]
        if source and isinstance(source["rows"][0], str) and "dice" not in source:
            plain = {name: value for name, value in data["tables"][key].items() if name != "dice"} | {"rows": texts}
            if type(table).model_validate(plain) == table:
                data["tables"][key] = plain
    return data


def update_pack_text(text: str, old: Pack, new: Pack) -> str:
    """Return `text`, which holds `old`, edited to hold `new`. Comments of removed values move to the end."""
    result = serialize_pack(new)
    with suppress(TOMLKitError, ValueError, LookupError):  # Some short forms cannot be edited in place.
        document = tomlkit.parse(text)
        _update_table(document, _dump_pack(old, document), _dump_pack(new, document))
        parsed = parse_pack(rtoml.loads((edited := document.as_string()).replace("\r\n", "\n")))
        # Equality ignores the order of keys, which decides the order of a mission's leads.
        if parsed == new and all(repr(parsed.missions[key]) == repr(item) for key, item in new.missions.items()):
            result = edited
    retained = set(_find_comments(result))
    removed = [comment for comment in _find_comments(text) if comment not in retained]
    return "\n".join([result.rstrip(), "", *removed, ""]) if removed else result
