"""Typing as undo steps. A step stores only the splice that reverses it, and adjacent keystrokes share one step."""

import re
import zlib

from vigilance_desktop.i18n import _
from vigilance_desktop.model.journal import Links
from vigilance_desktop.model.splices import Splice, apply_splices, find_splice
from vigilance_desktop.model.text_fields import DRAFTS, JOURNAL, FieldPath, get_entry_path
from vigilance_desktop.session.transaction import Transaction
from vigilance_desktop.storage.undo_stack import TextEdit, UndoRecord

MAX_BURST_LENGTH = 200
MAX_CORRECTION_LENGTH = 4
_SENTENCE_END = re.compile(r"[.!?]\s|[\n。！？]")
_STEP_NAMES = {
    DRAFTS: _("Typing"),
    JOURNAL: _("Typing"),
    "agents": _("Typing on a Sheet"),
    "tracks": _("Typing on a Mystery or Foe"),
    "dossiers": _("Typing in a Dossier"),
    "boards": _("Typing on a Board"),
}


def get_typing_step_name(path: FieldPath) -> str:
    return _STEP_NAMES.get(path[0], _("Typing"))


def _compute_checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def can_apply_text_edit(transaction: Transaction, edit: TextEdit) -> bool:
    """Return False once the field is gone, or has been changed by something that is not above `edit` on its stack."""
    text = transaction.get_text(edit.path)
    return text is not None and _compute_checksum(text) == edit.checksum


def replace_text(transaction: Transaction, path: FieldPath, text: str, links: Links) -> TextEdit:
    """Store `text`, with `links` if the field is a prose entry. Returns the edit that reverses the change."""
    old_text, entry = transaction.get_text(path) or "", transaction.get_entry(path)
    if entry and not entry.report:
        transaction.replace_entry(entry.id, entry._replace(text=text, links=links))
    else:
        transaction.set_text(path, text)
    stored_text = transaction.get_text(path) or ""  # A list field normalizes its text.
    return TextEdit(
        path, find_splice(stored_text, old_text), _compute_checksum(stored_text), entry.links if entry else ()
    )


def apply_text_edit(transaction: Transaction, edit: TextEdit) -> TextEdit:
    """Apply `edit`, and return its inverse."""
    text = apply_splices(transaction.get_text(edit.path) or "", [edit.splice])
    return replace_text(transaction, edit.path, text, edit.links)


def merge_text_edits(earlier: TextEdit, later: TextEdit, intermediate_text: str) -> TextEdit | None:
    """Return one edit that reverses both, if `later` continues the same sentence or the same run of deletions."""
    first, second = earlier.splice, later.splice
    replaced_end = second.start + len(second.text)  # In `intermediate_text`, which `first` indexes too.
    if earlier.path != later.path or replaced_end != first.end:
        return None
    if first.start == first.end and second.start == second.end:
        return earlier._replace(
            splice=Splice(second.start, second.end, second.text + first.text), checksum=later.checksum
        )
    inserted = intermediate_text[first.start : first.end]
    is_continuation = second.start >= first.start and len(second.text) <= MAX_CORRECTION_LENGTH
    if inserted and is_continuation and len(inserted) < MAX_BURST_LENGTH and not _SENTENCE_END.search(inserted):
        return earlier._replace(splice=first._replace(end=second.end), checksum=later.checksum)
    return None


def continues_new_entry(record: UndoRecord, edit: TextEdit, old_text: str) -> bool:
    """Return whether `edit` goes on with the first sentence of the entry that `record` only created."""
    is_creation = list(record.entries.values()) == [None] and get_entry_path(*record.entries) == edit.path
    is_appended = edit.splice.start + len(edit.splice.text) == len(old_text)
    is_first_sentence = len(old_text) < MAX_BURST_LENGTH and not _SENTENCE_END.search(old_text)
    is_small = len(edit.splice.text) <= MAX_CORRECTION_LENGTH
    return is_creation and record.name == _("Typing") and is_appended and is_first_sentence and is_small
