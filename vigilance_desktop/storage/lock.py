"""The lock that allows only one writer for each campaign."""

import hashlib
import os
import sqlite3
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.paths import get_data_directory


class CampaignLockedError(UserFacingError):
    pass


def get_lock_path(campaign: Path) -> Path:
    """Return one path for every spelling of `campaign`. macOS ignores both Unicode composition and case."""
    name = unicodedata.normalize("NFC", os.path.normcase(campaign.resolve()))
    if sys.platform == "darwin":
        name = name.casefold()
    return get_data_directory() / "locks" / hashlib.sha256(os.fsencode(name)).hexdigest()[:20]


class WriterLock:
    """An exclusive transaction on a separate, empty database.

    SQLite takes an operating system lock, which is released when the process ends, even after a crash. Locking the
    campaign itself would block exports.
    """

    def __init__(self, campaign: Path) -> None:
        path = get_lock_path(campaign)
        self._signature_path = path.with_suffix(".sound")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=0, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise UserFacingError(_("{file} cannot be written: {cause}.").format(file=path, cause=error)) from error
        try:
            self._connection.execute("PRAGMA journal_mode = OFF")
            self._connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            self._connection.close()
            raise CampaignLockedError(
                _("{file} is already open in another window.").format(file=campaign.name)
            ) from error

    def matches_signature(self, signature: str) -> bool:
        """Return whether `signature` was recorded at the last close, so that the integrity check can be skipped."""
        with suppress(OSError):
            return self._signature_path.read_bytes() == signature.encode()
        return False

    def release_lock(self, verified_signature: str = "") -> None:
        with suppress(OSError):
            if verified_signature and not self.matches_signature(verified_signature):
                self._signature_path.write_text(verified_signature)
        self._connection.close()
