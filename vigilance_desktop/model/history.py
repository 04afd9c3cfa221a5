"""Items in the trash, and earlier versions of text fields."""

from typing import Any, NamedTuple

from vigilance_desktop.model.text_fields import FieldPath

# Text that belongs to no field, such as that of a cancelled dialog, has the path (LOOSE_TEXT, title).
LOOSE_TEXT = "text"
SECRET_LOOSE_TEXT = "secret-text"


class TrashItem(NamedTuple):
    """`value` was removed from `path` at `time`, in seconds since the epoch."""

    id: int
    path: FieldPath
    time: int
    value: Any


class Version(NamedTuple):
    """`time` is when `text` was replaced, in seconds since the epoch."""

    path: FieldPath
    text: str
    secret: bool
    time: int
