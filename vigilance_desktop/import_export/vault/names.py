"""File names that are unique in a vault, valid on every system, and usable in a wikilink."""

import re
from itertools import count
from pathlib import PurePosixPath
from unicodedata import normalize

from vigilance_desktop.i18n import _
from vigilance_desktop.paths import to_file_stem

_UNSAFE_IN_LINK = re.compile(r"[#^\[\]|`$\x7f-\x9f]|%(?=%)|\.(?=(md|canvas|png|jpeg)[ .]*$)", re.IGNORECASE)
_ALIAS_REPLACEMENTS = str.maketrans("[]|<>`\\$", "()/‹›'/＄")


def fold_path(path: str) -> str:
    """Return a key that is equal for paths that Windows or macOS takes for the same file."""
    return normalize("NFC", path.upper().casefold())


class PathAllocator:
    """Stems are unique across directories, since a wikilink has no directory."""

    def __init__(self) -> None:
        self._used_stems: set[str] = set()
        self._counters: dict[str, count[int]] = {}

    def allocate_path(self, directory: str, name: str, suffix: str = ".md") -> str:
        name = normalize("NFC", " ".join(name.split()))
        base = stem = _UNSAFE_IN_LINK.sub("_", to_file_stem(name if name.strip(" .") else _("Unnamed")))
        while fold_path(stem) in self._used_stems:
            stem = f"{base} ({next(self._counters.setdefault(fold_path(base), count(2)))})"
        self._used_stems.add(fold_path(stem))
        return f"{to_file_stem(directory)}/{stem}{suffix}" if directory else stem + suffix


def get_link_target(path: str) -> str:
    return PurePosixPath(path).name.removesuffix(".md")


def format_wikilink(path: str, text: str = "", is_in_table: bool = False) -> str:
    target, text = get_link_target(path), " ".join(text.split())
    if text in ("", target):
        return f"[[{target}]]"
    separator = "\\|" if is_in_table else "|"
    return f"[[{target}{separator}{text.translate(_ALIAS_REPLACEMENTS).replace('%%', '% %')}]]"
