"""Reading and writing users' files, with user-facing error messages."""

import os
import stat
import sys
import time
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import rtoml  # Parses the content ten times as fast as tomllib.
from pydantic_core import from_json

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _

MAX_MEGABYTES = 50
RENAME_RETRY_DELAYS_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5)

# A long task yields its progress, from 0 to 1. Closing the generator cancels it.
Job = Generator[float]
TextChunk = tuple[str, float]


def read_bytes(path: Path, max_megabytes: int = MAX_MEGABYTES) -> bytes:
    try:
        if path.stat().st_size > max_megabytes * 1_000_000:
            raise UserFacingError(
                _("{file} is larger than the limit of {maximum} MB.").format(file=path, maximum=max_megabytes)
            )
        return path.read_bytes()
    except OSError as error:
        raise UserFacingError(_("{file} cannot be read: {cause}.").format(file=path, cause=error.strerror)) from error


class NotUnicodeError(UserFacingError):
    pass


def read_text(path: Path, max_megabytes: int = MAX_MEGABYTES, encoding: str | None = None) -> str:
    """Read `path` as `encoding`, or else as UTF-8, or as UTF-16 if it has a byte-order mark."""
    data = read_bytes(path, max_megabytes)
    message = _(
        "{file} is not {encoding} text. Save it as UTF-8, or for a table name its encoding, as in --encoding cp1252."
    )
    try:
        text = data.decode(encoding or ("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"))
    except LookupError as error:
        raise UserFacingError(_("There is no encoding called “{encoding}”.").format(encoding=encoding)) from error
    except UnicodeError as error:
        raise NotUnicodeError(message.format(file=path, encoding=encoding or "UTF-8")) from error
    if "\0" in text:
        raise NotUnicodeError(message.format(file=path, encoding=encoding or "UTF-8"))
    return text.removeprefix("\ufeff")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return rtoml.loads(read_text(path).replace("\r\n", "\n"))
    except ValueError as error:
        raise UserFacingError(_("{file} is not valid TOML: {cause}.").format(file=path, cause=error)) from error


def read_json_document(
    path: Path, file_format: str, max_version: int, description: str, max_megabytes: int = MAX_MEGABYTES
) -> dict[str, Any]:
    """Parse one of the app's JSON files, and check that its `format` and `version` keys are supported."""
    try:
        data = from_json(read_text(path, max_megabytes))
    except ValueError as error:
        raise UserFacingError(_("{file} is not valid JSON: {cause}.").format(file=path, cause=error)) from error
    if not isinstance(data, dict) or data.get("format") != file_format:
        raise UserFacingError(_("{file} is not {what} from Vigilance.").format(file=path, what=description))
    if isinstance(data.get("version"), int) and data["version"] > max_version:
        raise UserFacingError(_("{file} was saved by a newer Vigilance. Update the app to read it.").format(file=path))
    return data


def _sync_descriptor(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # On macOS, fsync leaves the data in the drive's cache.
        import fcntl

        with suppress(OSError):  # Network volumes do not support F_FULLFSYNC.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def sync_directory(directory: Path) -> None:
    """Make changes to the entries of `directory` durable. Like SQLite, ignore systems that cannot sync one."""
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            _sync_descriptor(descriptor)
        finally:
            os.close(descriptor)


def create_directory(directory: Path) -> None:
    """Create `directory` and its missing parents durably."""
    if not directory.is_dir():
        create_directory(directory.parent)
        directory.mkdir(exist_ok=True)
        sync_directory(directory.parent)


def rename_file(source: Path, target: Path) -> None:
    """Rename durably, replacing `target`. Retries, because antivirus and sync clients lock files briefly on Windows."""
    for delay in RENAME_RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            break
        time.sleep(delay)
    else:
        source.replace(target)
    sync_directory(target.parent)


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` once it is complete and synced.

    An existing file keeps its permissions, and a read-only one is refused. A symbolic link is followed.
    """
    target = Path(os.path.realpath(path))
    temporary_path = target.with_name(f".vigilance-{os.urandom(4).hex()}.part")
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        if mode is not None and not (mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise UserFacingError(_("{file} is read-only, so it was not replaced.").format(file=path))
        temporary_path.touch(0o666 if mode is None else 0o600, exist_ok=False)
        try:
            yield temporary_path
            with temporary_path.open("r+b") as file:
                if mode is not None:
                    with suppress(OSError):  # FAT volumes have no permissions.
                        temporary_path.chmod(mode)
                _sync_descriptor(file.fileno())
            rename_file(temporary_path, target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise UserFacingError(
            _("{file} cannot be written: {cause}.").format(file=path, cause=error.strerror)
        ) from error


def write_chunks(path: Path, chunks: Iterable[TextChunk]) -> Job:
    with write_atomically(path) as temporary_path, temporary_path.open("w", encoding="utf-8", newline="") as file:
        for text, progress in chunks:
            file.write(text)
            yield progress
