"""The paths of the app's resources and of the user's data."""

import os
import re
from pathlib import Path


def get_resource_path(*parts: str) -> Path:
    """Return a path in `content/` or `resources/`, which are in the installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_data"
    return (installed if installed.is_dir() else package.parent).joinpath(*parts)


def get_data_directory() -> Path:
    if override := os.environ.get("VIGILANCE_HOME"):
        return Path(override).absolute()
    from platformdirs import user_data_path

    return user_data_path("Vigilance", appauthor=False)


CAMPAIGN_SUFFIX = ".vigil"
MAX_NAME_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


def to_file_stem(title: str) -> str:
    """Return a file name for `title` that is valid on every operating system."""
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", title).encode(errors="ignore")[:MAX_NAME_BYTES].decode(errors="ignore")
    stem = stem.strip(" .") or "Campaign"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
