"""The packs in the user data directory."""

import shutil
from contextlib import suppress
from pathlib import Path

from vigilance_desktop.file_io import create_directory, read_text, write_atomically
from vigilance_desktop.packs.schema import Pack, read_pack, serialize_pack
from vigilance_desktop.paths import get_data_directory


def get_pack_directory() -> Path:
    return get_data_directory() / "packs"


def list_installed_packs() -> dict[str, Path]:
    """Return the path of each installed pack by its file name, without reading the files."""
    return {path.stem: path for path in sorted(get_pack_directory().glob("*.toml"))}


def save_pack(path: Path, pack: Pack) -> None:
    """Write `pack`. A file with comments is edited so that they survive, and is first copied to `.toml.bak`."""
    from vigilance_desktop.packs.toml_editing import has_comments, update_pack_text

    with suppress(OSError):  # The write then fails, and names the cause.
        create_directory(path.parent)
    with write_atomically(path) as temporary_path:
        if path.exists() and has_comments(text := read_text(path)):
            shutil.copyfile(path, path.with_suffix(".toml.bak"))
            temporary_path.write_text(update_pack_text(text, read_pack(path), pack), "utf-8", newline="")
        else:
            temporary_path.write_text(serialize_pack(pack), "utf-8")
