"""Repairs the table names that format 1's Datasworn import filled with Python data."""

import re
from typing import Any

_DATA_DUMP = re.compile(r"(?:^|(?<= › ))\{'.*?\}(?: › |$)")


def remove_data_dumps(name: str) -> str:
    return _DATA_DUMP.sub("", name).removesuffix(" › ")


def repair_table_names(pack: dict[str, Any]) -> dict[str, Any]:
    """Return `pack` without the Python data that format 1's Datasworn import put in the names of tables and groups."""
    if not isinstance(tables := pack.get("tables"), dict):
        return pack
    repaired = {}
    for key, table in tables.items():
        name, group = (table.get("name"), table.get("group")) if isinstance(table, dict) else (None, None)
        if isinstance(name, str) and isinstance(group, str) and "{'" in name + group:
            name = remove_data_dumps(name)
            title, separator, collection = group.partition(" · {'")
            if separator and collection.endswith("}"):  # The true collection was pushed to the start of the name.
                collection, separator, rest = name.partition(" › ")
                name, group = (rest, f"{title} · {collection}") if separator else (name, title)
            repaired[key] = table | {"name": name or key, "group": group}
    return pack | {"tables": tables | repaired} if repaired else pack
