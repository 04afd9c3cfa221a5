"""The YAML properties at the top of a note."""

import json
import re
from collections.abc import Iterable, Mapping

_UNPRINTABLE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def format_front_matter(properties: Mapping[str, str | int | list[str]]) -> str:
    """Format each value that is not empty as JSON, which is valid YAML and needs no rules for quoting."""
    lines = "".join(
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in properties.items()
        if value not in ("", [])
    )
    return "---\n" + _UNPRINTABLE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", lines) + "---\n\n"


def convert_tags(tags: Iterable[str]) -> list[str]:
    """Return `tags` as Obsidian accepts them: without spaces or punctuation, and not only of digits."""
    names = (re.sub(r"(?:\s|(?![_/-])[!-/:-@\[-`{-~])+", "-", tag).strip("-/") for tag in tags)
    return list(dict.fromkeys(f"_{name}" if name.isdigit() else name for name in names if name))
